// The page that "latch run --html" writes. Its runs are in the page, and its address follows the step and the scenario.

/** @import { Replay } from "./protocol.js" */
import { byId } from "./dom.js";
import { Listing } from "./listing.js";
import { formatAddress, parseAddress, placeOf, rowOf } from "./run.js";
import { Viewer } from "./viewer.js";

/** @type {Replay} */
const { level, sheet, runs } = JSON.parse(byId("data").textContent);

const viewer = new Viewer(new Listing(), {
  runOf: async (index) => runs[index],
  choose: (index, row) => viewer.setRun(index, runs[index], row),
});

/** @param {string} address */
function openAddress(address) {
  const { scenario, place } = parseAddress(new URL(address).hash);
  const index = runs[scenario] ? scenario : 0;
  viewer.setRun(index, runs[index], rowOf(runs[index], place));
}

// Browsers ignore a page that changes its address too often, as it would when a key is held down.
let addressTimer = 0;
function followWithAddress() {
  if (addressTimer) return;
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    history.replaceState(null, "", formatAddress(runs.indexOf(viewer.run), placeOf(viewer.run, viewer.at)));
  }, 120);
}

viewer.setLevel(level, sheet, level.scenarios);
openAddress(location.href);
viewer.onRow = followWithAddress;
// By the time of this event, the timer above may have put the old place back in the location.
addEventListener("hashchange", ({ newURL }) => openAddress(newURL));
