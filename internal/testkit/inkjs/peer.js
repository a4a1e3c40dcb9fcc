// Compiles or plays stories with inkjs. It reads one request as JSON, and writes the answer as JSON.
const { Compiler, CompilerOptions } = require("inkjs/full");
const { Story } = require("inkjs/engine/Story"); // first, since the modules of inkjs import each other
const { ControlCommand } = require("inkjs/engine/ControlCommand");
const { InkList } = require("inkjs/engine/InkList");
const { IntValue, ListValue } = require("inkjs/engine/Value");

/** @typedef {{choices: number[], rolls: number[]}} Game */

/**
 * @param {string} source
 * @param {boolean} countsAll
 * @returns {{json?: string, error?: string}}
 */
function compile(source, countsAll) {
  const compiler = new Compiler(source, new CompilerOptions(null, [], countsAll, () => {}));
  try {
    return { json: compiler.Compile().ToJson() };
  } catch (error) {
    return { error: compiler.errors.join("\n") || String(error) };
  }
}

/**
 * Has a story take its random results from a list. The place in the list is part of the story's state, since inkjs reads ahead and goes back.
 * @param {Story} story
 * @param {() => number[]} rolls
 */
function feed(story, rolls) {
  const { Random, ListRandom, SequenceShuffleIndex, SeedRandom } = ControlCommand.CommandType;
  const perform = story.PerformLogicAndFlowControl.bind(story);
  story.PerformLogicAndFlowControl = (content) => {
    const state = story.state;
    const roll = () => rolls()[state.previousRandom++] ?? 1;
    const kind = content?.commandType;
    if (kind === Random || kind === SequenceShuffleIndex) {
      state.PopEvaluationStack(2);
      state.PushEvaluationStack(new IntValue(kind === Random ? roll() : roll() - 1));
    } else if (kind === ListRandom && state.PeekEvaluationStack().value.Count > 0) {
      const item = state.PopEvaluationStack().value.orderedItems[roll() - 1];
      state.PushEvaluationStack(new ListValue(new InkList(item)));
    } else if (kind === SeedRandom) {
      const used = state.previousRandom;
      perform(content);
      state.previousRandom = used;
    } else {
      return perform(content);
    }
    return true;
  };
}

/**
 * @param {string} json
 * @param {Game[]} games
 * @returns {{transcripts: string[], seconds: number}} with the processor's time for playing, but not for loading
 */
function play(json, games) {
  const story = new Story(json.replace(/^\uFEFF/, ""));
  let rolls = [];
  let hasFailed = false;
  if (games.some((game) => game.rolls?.length)) feed(story, () => rolls);
  story.allowExternalFunctionFallbacks = true;
  story.onError = (_, kind) => {
    hasFailed ||= kind === 2;
  };
  const began = process.cpuUsage();
  const transcripts = games.map((game) => {
    let text = "";
    [rolls, hasFailed] = [game.rolls ?? [], false];
    story.ResetState();
    for (const choice of [0, ...(game.choices ?? [])]) {
      if (choice > story.currentChoices.length) return `${text}no such choice\n`;
      if (choice > 0) story.ChooseChoiceIndex(choice - 1);
      while (story.canContinue) {
        const line = [story.Continue().trim(), ...story.currentTags].join(" # ").trim();
        if (line) text += `${line}\n`;
      }
      for (const [i, offered] of story.currentChoices.entries()) {
        text += `${i + 1}: ${[offered.text, ...(offered.tags ?? [])].join(" # ").trim()}\n`;
      }
    }
    return text + (hasFailed ? "Error\n" : story.currentChoices.length === 0 ? "The end.\n" : "");
  });
  const { user, system } = process.cpuUsage(began);
  return { transcripts, seconds: (user + system) / 1e6 };
}

const request = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const answer = request.sources
  ? request.sources.map((source, i) => compile(source, request.countsAll[i]))
  : request.plays.map(({ story, games }) => play(story, games));
process.stdout.write(JSON.stringify(answer));
