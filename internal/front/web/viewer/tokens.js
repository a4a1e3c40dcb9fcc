// Just enough of the language's syntax to colour a script, and to tell its statements apart.

/** @typedef {"space" | "comment" | "string" | "delimiter" | "sign" | "number" | "keyword" | "name"} TokenKind */

/** @type {[TokenKind, RegExp][]} */
const PATTERNS = [
  ["space", /^\s+/],
  ["comment", /^#.*/],
  ["string", /^(?:"(?:[^"\\]|\\.)*"?|“[^”]*”?|(`+).*?(?:\1|$))/],
  ["delimiter", /^[;{}]/],
  ["number", /^\d+(?![\p{L}\p{N}_.])/u],
  ["name", /^[\p{L}\p{N}\p{M}_$](?:[\p{L}\p{N}\p{M}_.']|-(?!>))*/u],
];

/** The words that join the parts of a statement. */
const JOINTS = new Set(
  "after and as at clears costs else fair from gives goes has if in moves not of once or puts removes says sets spends toggles with".split(
    " ",
  ),
);

/**
 * Returns the token that the rest of a line starts with.
 * @param {string} rest
 * @param {boolean} opensStatement
 * @returns {{kind: TokenKind, text: string}}
 */
export function firstToken(rest, opensStatement) {
  for (const [kind, pattern] of PATTERNS) {
    const text = rest.match(pattern)?.[0];
    if (!text) continue;
    const isKeyword = kind === "name" && (opensStatement || JOINTS.has(text.toLowerCase()));
    return { kind: isKeyword ? "keyword" : kind, text };
  }
  return { kind: "sign", text: String.fromCodePoint(rest.codePointAt(0) ?? 0) };
}
