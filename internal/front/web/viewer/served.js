// The page of "latch serve". It talks to the server over a WebSocket, and opens the script again whenever that has been saved.

/** @import { Backend } from "./live.js" */
/** @import { Reply } from "./protocol.js" */
import { element } from "./dom.js";
import { Listing } from "./listing.js";
import { Live } from "./live.js";
import { showNotice } from "./notices.js";

const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
/** @type {Map<number, (reply: Reply) => void>} */
const waiting = new Map();
let lastID = 0;

/** @type {Backend} */
const backend = {
  ask(request, onReply) {
    lastID++;
    waiting.set(lastID, onReply);
    socket.send(JSON.stringify({ ...request, id: lastID }));
  },
};

const live = new Live(backend, new Listing());

socket.onmessage = (event) => {
  /** @type {Reply} */
  const reply = JSON.parse(event.data);
  if (reply.hasChanged) live.open();
  waiting.get(reply.id)?.(reply);
  if (reply.isDone) waiting.delete(reply.id);
};
socket.onclose = () => {
  live.outdate(); // no save is heard of any more
  showNotice("latch serve has stopped.", element("p", "", "Start it again, and open the new address that it prints."));
};

// The place outlives a reload of the page.
const placeKey = `place ${location.search}`;
socket.onopen = () => live.open(JSON.parse(sessionStorage.getItem(placeKey) ?? "{}"));
addEventListener("pagehide", () => sessionStorage.setItem(placeKey, JSON.stringify({ play: live.play, row: live.viewer.at })));
