// A file that is dropped on the page opens in the editor: a script, or the JSON of an ink story.

/** @import { Script } from "./workers.js" */
import { messageOf, sentence, toast } from "../viewer/dom.js";

/** @param {(script: Script) => void} open */
export function acceptDrops(open) {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  /** @param {DragEvent} event */
  const onDrop = async (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation(); // or the editor would paste the text
    if (/\.ink$/i.test(file.name)) {
      toast('That is a story\'s source. In Inky choose File, "Export to JSON", and drop that file here.');
      return;
    }
    try {
      open({ name: file.name.replace(/(\.ink)?\.(json|latch)$/i, ""), text: await file.text() });
    } catch (error) {
      toast(sentence(messageOf(error)));
    }
  };
  addEventListener("drop", onDrop, { capture: true });
}
