// The playground: the live viewer, with an editor for its script and workers for its backend.

/** @import { Shared } from "./link.js" */
/** @import { Example } from "./shelf.js" */
import { button, byId, element, messageOf, openDialog, sentence } from "../viewer/dom.js";
import { Listing } from "../viewer/listing.js";
import { Live } from "../viewer/live.js";
import { showNotice } from "../viewer/notices.js";
import { freeName } from "./drafts.js";
import { acceptDrops } from "./drop.js";
import { Editor } from "./editor.js";
import { unpack } from "./link.js";
import { share } from "./share.js";
import { Shelf } from "./shelf.js";
import { Workers } from "./workers.js";

/** An edit is played once the typing has paused for so many milliseconds. */
const PAUSE = 250;

/** @param {string} name */
async function load(name) {
  if (location.protocol === "file:") throw new Error("a browser runs it only from a web server, not from a folder");
  const response = await fetch(name);
  if (!response.ok) throw new Error(`the server has answered ${response.status} for ${name}`);
  return response;
}

/** Returns the level in the address, if there is one and it can be read. */
async function sharedLevel() {
  if (location.hash.length < 2) return undefined;
  try {
    return await unpack(location.hash.slice(1));
  } catch (error) {
    openDialog("The link cannot be opened", element("p", "", sentence(messageOf(error))));
  }
}

/**
 * @param {WebAssembly.Module} program
 * @param {Shared} shared
 */
function startPlaying(program, { name, text }) {
  byId("script").hidden = true;
  const slot = { key: "played", level: () => text };
  new Live(new Workers(program, () => ({ name, text })), new Listing(), { slot, isFoggy: true }).openAfresh(name);
}

/**
 * @param {WebAssembly.Module} program
 * @param {Example[]} examples
 * @param {Shared | undefined} shared
 */
function startEditing(program, examples, shared) {
  const editor = new Editor();
  const shelf = new Shelf(examples, (text) => {
    editor.load(text);
    live.openAfresh(`${shelf.name}.latch`);
  });
  let opened = "";
  const workers = new Workers(program, () => {
    opened = editor.text;
    return { name: `${shelf.name}.latch`, text: opened };
  });
  const live = new Live(workers, editor, {
    slot: { key: "edited", level: () => `${shelf.name}\n${editor.text}` },
    mend: (fix) => editor.mend(fix),
  });
  live.onMistakes = (mistakes) => editor.setMistakes(mistakes, opened);
  editor.complete = (text) =>
    new Promise((resolve) => workers.ask({ kind: "complete", play: live.play, at: -1, text }, (reply) => resolve(reply.completions ?? [])));

  let pauseTimer = 0;
  editor.onEdit = () => {
    if (location.hash) history.replaceState(null, "", location.pathname + location.search); // a reload now opens the draft
    shelf.keep(editor.text);
    live.outdate();
    clearTimeout(pauseTimer);
    pauseTimer = setTimeout(() => live.open(), PAUSE);
  };
  acceptDrops((script) => {
    shelf.open({ ...script, name: freeName(script.name) });
    editor.onEdit();
  });
  const shareLatest = async () => {
    clearTimeout(pauseTimer);
    if (!live.isCurrent) await live.open();
    share({ name: shelf.name, text: editor.text }, live.isCurrent);
  };
  const tutorial = Object.assign(element("a", "link", "Tutorial"), { href: "docs/tutorial.html", target: "_blank" });
  byId("tools").prepend(tutorial);
  byId("tools").append(button("primary", shareLatest, "Share"));
  if (shared) shelf.open(shared);
  else shelf.openLast();
}

async function start() {
  showNotice("Loading Latch…");
  const compiled = load("latch.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
  const [program, examples, shared] = await Promise.all([compiled, load("examples.json").then((r) => r.json()), sharedLevel()]);
  if (shared?.isPlayOnly) startPlaying(program, shared);
  else startEditing(program, examples, shared);
}

addEventListener("hashchange", () => location.reload());
start().catch((error) => showNotice("The playground cannot start.", element("p", "", sentence(messageOf(error)))));
