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
/** @type {Reply} */
const STOPPED = { id: 0, isDone: true, error: "the server has stopped" };

/** @type {Backend} */
const backend = {
  ask(request, onReply) {
    if (socket.readyState !== WebSocket.OPEN) return onReply(STOPPED);
    lastID++;
    waiting.set(lastID, onReply);
    socket.send(JSON.stringify({ ...request, id: lastID }));
  },
};

const title = document.title.replace(/ · Latch$/, "");
const live = new Live(backend, new Listing(), { slot: { key: "served", level: () => title } });

socket.onmessage = (event) => {
  /** @type {Reply} */
  const reply = JSON.parse(event.data);
  if (reply.hasChanged) live.open();
  waiting.get(reply.id)?.(reply);
  if (reply.isDone) waiting.delete(reply.id);
};
socket.onclose = () => {
  live.outdate(); // no save is heard of any more
  for (const onReply of waiting.values()) onReply(STOPPED);
  const advice = "“Save play” still gives your commands. To go on, start it again, and open the new address that it prints.";
  showNotice("latch serve has stopped.", element("p", "", advice));
};
socket.onopen = () => live.openAfresh(title);
