// Small helpers for the page. Text from a level reaches the page only through these, as text.

/**
 * Returns an element of viewer.html.
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  /** @type {Element | null} */
  const found = document.querySelector(`#${id}`);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no such element: ${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
export function button(className, action, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 */
export function svgElement(tag) {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/**
 * Returns the element for a shape's markup, in which Latch has escaped all text.
 * @param {string} markup
 */
export function drawing(markup) {
  const holder = svgElement("g");
  holder.innerHTML = markup;
  return /** @type {SVGGElement} */ (holder.firstElementChild);
}

/**
 * @param {string} className
 * @param {string[]} [lines]
 */
export function list(className, lines = []) {
  return element("ul", className, ...lines.filter(Boolean).map((line) => element("li", "", line)));
}

/**
 * Returns one of Latch's messages with what it has in backquotes as code.
 * @param {string} message
 */
export function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? element("code", "", part) : part));
}

/**
 * Shows a reason. Its first line is the cause, and the others are indented, with "- " before those that stand side by side.
 * @param {string[]} [lines]
 */
export function reasonList(lines = []) {
  const items = lines.filter(Boolean).map((line) => {
    const [, indent, dash, text] = line.match(/^( *)(- )?(.*)$/s) ?? [];
    const item = element("li", `${indent ? "faint" : ""} ${dash ? "branch" : ""}`, ...withCode(text));
    item.style.marginLeft = `${6 * (indent.length + (dash?.length ?? 0))}px`;
    return item;
  });
  return element("ul", "reasons", ...items);
}

/**
 * Returns such as "1 step" or "1,200 steps".
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * Shows a floating element beside a point of its parent, and wholly inside that.
 * @param {HTMLElement} floating
 * @param {number} x
 * @param {number} y
 */
export function showAt(floating, x, y) {
  const gap = 14;
  Object.assign(floating.style, { left: "0", top: "0" });
  floating.hidden = false;
  const { clientWidth, clientHeight } = /** @type {HTMLElement} */ (floating.parentElement);
  const top = y + gap + floating.offsetHeight < clientHeight ? y + gap : y - gap - floating.offsetHeight;
  floating.style.left = `${clamp(x + gap, 4, clientWidth - floating.offsetWidth - 4)}px`;
  floating.style.top = `${Math.max(4, top)}px`;
}

/**
 * Binds keys for the whole page, but for fields in which they are typed. Letters work in either case.
 * Any other key can be bound with Shift, as in "Shift+ArrowLeft".
 * @param {Record<string, () => void>} actions
 */
export function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : `${event.shiftKey ? "Shift+" : ""}${event.key}`];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
    const isTyping = event.target.closest("input:not([type=range], [type=checkbox]), textarea, .cm-editor, dialog");
    const isPressing = event.key === " " && event.target.closest("button, select, summary, [type=checkbox]");
    if (isTyping || isPressing) return;
    event.preventDefault();
    action();
  });
}

let toastTimer = 0;

/**
 * Says something for a moment.
 * @param {string} text
 */
export function toast(text) {
  const box = byId("toast");
  box.textContent = text;
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.toggleAttribute("hidden", true), 4000);
}

/**
 * Copies a text, and says whether that has worked.
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    toast(`This browser did not let the page copy ${what}. Select it, and copy it yourself.`);
  }
}

/**
 * @param {string} text
 * @param {string} name
 */
export function download(text, name) {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Opens a dialog, which is removed when it is closed.
 * @param {string} title
 * @param {...(Node | string)} children
 */
export function openDialog(title, ...children) {
  const dialog = element("dialog", "");
  const close = button("", () => dialog.close(), "Close");
  dialog.append(element("div", "heading", element("h2", "", title), close), ...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Returns the text of anything that was thrown.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Makes a sentence of one of Latch's messages.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/([^.?!])$/, "$1.");
}
