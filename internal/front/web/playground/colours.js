// Colours a script in the editor, with the listing's tokens and classes.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { Tag } from "@lezer/highlight";
import { firstToken } from "../viewer/tokens.js";

const KINDS = ["comment", "string", "delimiter", "sign", "number", "keyword"];
const tags = Object.fromEntries(KINDS.map((kind) => [kind, Tag.define()]));

const language = StreamLanguage.define({
  startState: () => ({ opensStatement: true }),
  token(line, state) {
    const { kind, text } = firstToken(line.string.slice(line.pos), state.opensStatement);
    line.pos += text.length;
    if (kind !== "space") state.opensStatement = kind === "delimiter";
    state.opensStatement ||= line.eol();
    return kind in tags ? kind : null;
  },
  tokenTable: tags,
  languageData: { commentTokens: { line: "#" } },
});

export const colours = [
  language,
  syntaxHighlighting(HighlightStyle.define(KINDS.map((kind) => ({ tag: tags[kind], class: `token-${kind}` })))),
];
