// The page that "latch run --html" writes. Its runs are in the page, and its address follows the step and the scenario.

/** @import { Replay } from "./protocol.js" */
import { byId, toast } from "./dom.js";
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
  const { hash } = new URL(address);
  const wanted = parseAddress(hash || "#0");
  const { scenario, place } = wanted && runs[wanted.scenario] ? wanted : { scenario: 0, place: { step: 0, after: 0 } };
  const run = runs[scenario];
  viewer.setRun(scenario, run, rowOf(run, place));
  const shown = placeOf(run, viewer.at);
  if (hash && !(wanted?.scenario === scenario && wanted.place.step === shown.step && wanted.place.after === shown.after)) {
    toast(`This replay has no ${hash.slice(0, 40)}, so it shows step ${shown.step} of ${level.scenarios[scenario]}.`);
  }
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

viewer.setLevel(level, sheet);
viewer.setChoices(level.scenarios);
openAddress(location.href);
viewer.onRow = followWithAddress;
// By the time of this event, the timer above may have put the old place back in the location.
addEventListener("hashchange", ({ newURL }) => openAddress(newURL));
