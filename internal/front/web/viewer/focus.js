// A pane's controls come and go as it is filled anew. The keyboard must not lose its place with them.

import { byId } from "./dom.js";

/** Gives the focus to a pane when the control that had it is taken away: to the control's own, or else to the Step pane. */
export function keepFocus() {
  /** @type {{control: Element, pane: HTMLElement} | undefined} */
  let last;
  document.addEventListener("focusin", ({ target: control }) => {
    const pane = control instanceof Element && control.closest(".pane");
    last = pane instanceof HTMLElement ? { control: /** @type {Element} */ (control), pane } : undefined;
  });
  const watcher = new MutationObserver(() => {
    if (!last || last.control.checkVisibility()) return;
    [last.pane, byId("dock")].find((pane) => pane.checkVisibility())?.focus({ preventScroll: true });
  });
  for (const id of ["dock", "proofs"]) watcher.observe(byId(id), { childList: true, subtree: true });
  watcher.observe(/** @type {Element} */ (byId("dock").parentElement), { attributeFilter: ["data-pane"] });
}
