// The dialog that hands a level to someone else.

/** @import { Script } from "./workers.js" */
import { button, copy, download, element, messageOf, openDialog, sentence } from "../viewer/dom.js";
import { pack } from "./link.js";

/** Many chat and mail programs cut a longer link. */
const LONG = 8000;

/**
 * @param {Script} script
 * @param {boolean} isPlayable
 */
export async function share(script, isPlayable) {
  const links = await Promise.all([
    linkBox(script, false, "To read and edit", "It opens with the script and the proofs."),
    isPlayable
      ? linkBox(script, true, "To play only", "It shows only what the player has seen. That is for fair play, and no secret.")
      : element("p", "bad", "The script cannot be played as it is. Mend it, and there will also be a link to play only."),
  ]).catch((error) => [element("p", "bad", sentence(messageOf(error)))]);
  const save = button("", () => download(script.text, `${script.name}.latch`), "Download the script");
  const notices = Object.assign(element("a", "link", "Licence notices"), { href: "NOTICES.txt", target: "_blank" });
  openDialog("Share this level", ...links, element("div", "heading", save, notices));
}

/**
 * @param {Script} script
 * @param {boolean} isPlayOnly
 * @param {string} title
 * @param {string} note
 */
async function linkBox(script, isPlayOnly, title, note) {
  const { href } = new URL(`#${await pack({ ...script, isPlayOnly })}`, location.href);
  const field = Object.assign(element("input", ""), { value: href, readOnly: true, ariaLabel: title, onfocus: () => field.select() });
  const copyButton = button("primary", () => copy(href, "the link"), "Copy");
  const warning = href.length > LONG ? " It is long, and some programs will cut it." : "";
  return element(
    "div",
    "share",
    element("h3", "", title),
    element("div", "actions", field, copyButton),
    element("p", "faint", note + warning),
  );
}
