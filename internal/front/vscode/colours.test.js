// Colours scripts with the same engine as VS Code's.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function loadGrammar() {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(readFileSync(require.resolve("./latch.tmLanguage.json"), "utf8")),
  });
  const loaded = await registry.loadGrammar("source.latch");
  assert.ok(loaded);
  return loaded;
}

const grammar = loadGrammar();

/**
 * Returns a script with each coloured run written as [kind:text].
 * @param {string} script
 */
async function marked(script) {
  let stack = textmate.INITIAL;
  let text = "";
  for (const line of script.split("\n")) {
    const { tokens, ruleStack } = (await grammar).tokenizeLine(line, stack);
    stack = ruleStack;
    const runs = tokens.map(({ startIndex, endIndex, scopes }) => ({
      kind: scopes[1]?.split(".")[0],
      text: line.slice(startIndex, endIndex),
    }));
    for (const [i, run] of runs.entries()) {
      const opens = run.kind && run.kind !== runs[i - 1]?.kind;
      const closes = run.kind && run.kind !== runs[i + 1]?.kind;
      text += `${opens ? `[${run.kind}:` : ""}${run.text}${closes ? "]" : ""}`;
    }
    text += "\n";
  }
  return text.trimEnd();
}

for (const [script, want] of [
  ["capacity 10 # small", "[keyword:capacity] [constant:10] [comment:# small]"],
  ["door a <-> b IF has key", "[keyword:door] a [keyword:<->] b [keyword:IF] [keyword:has] key"],
  ["take door; go hall-2", "[keyword:take] door; [keyword:go] hall-2"],
  ["room not-here: sand 2nd café", "[keyword:room] not-here: sand 2nd café"],
  ["repeat $n { mint }", "[keyword:repeat] [variable:$n] { [keyword:mint] }"],
  ['take "a \\" # b" x', '[keyword:take] [string:"a \\" # b"] x'],
  ["take “old key” x", "[keyword:take] [string:“old key”] x"],
  ['take "open\ngo a', '[keyword:take] [string:"open]\n[keyword:go] a'],
  ["program ``a ` #\nb`` x", "[keyword:program] [string:``a ` #]\n[string:b``] x"],
]) {
  test(JSON.stringify(script), async () => assert.equal(await marked(script), want));
}
