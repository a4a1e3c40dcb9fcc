// A share link holds a whole level after its "#", which a browser sends to no server.
// That part is "name=NAME&level=DATA", or "name=NAME&play=DATA" for play only. DATA is UTF-8, in zlib, in base64url.

/** @typedef {{name: string, text: string, isPlayOnly: boolean}} Shared */

/** The most bytes that a link may unpack to. */
export const LARGEST = 1 << 20;
const TOO_LARGE = "a link holds a level of at most 1 MiB, and this one is larger";
const DAMAGED = "this link is damaged, or was cut short when it was copied; ask for it again";

/**
 * Returns the part of a link after its "#".
 * @param {Shared} shared
 */
export async function pack({ name, text, isPlayOnly }) {
  const plain = new Blob([text]);
  if (plain.size > LARGEST) throw new Error(TOO_LARGE);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URLSearchParams({ name, [isPlayOnly ? "play" : "level"]: data }).toString();
}

/**
 * Returns the level in the part of a link after its "#", or fails with a message for the person who has opened it.
 * @param {string} fragment
 * @returns {Promise<Shared>}
 */
export async function unpack(fragment) {
  const fields = new URLSearchParams(fragment);
  const data = fields.get("play") ?? fields.get("level") ?? "";
  let size = 0;
  try {
    const packed = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    const limit = new TransformStream({
      transform(/** @type {Uint8Array} */ chunk, out) {
        size += chunk.length;
        if (size > LARGEST) throw new Error(TOO_LARGE);
        out.enqueue(chunk);
      },
    });
    const text = await new Response(inPieces(packed).pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
    return { name: fields.get("name")?.slice(0, 60) || "shared", text, isPlayOnly: fields.has("play") };
  } catch {
    throw new Error(size > LARGEST ? TOO_LARGE : DAMAGED);
  }
}

/**
 * A browser unpacks each piece whole, and one may grow a thousand times. Small pieces let the limit act in time.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {ReadableStream<BufferSource>}
 */
function inPieces(bytes) {
  const piece = 1024;
  return new ReadableStream({
    start(out) {
      for (let at = 0; at < bytes.length; at += piece) out.enqueue(bytes.subarray(at, at + piece));
      out.close();
    },
  });
}
