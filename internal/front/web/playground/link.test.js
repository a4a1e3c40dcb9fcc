import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { LARGEST, pack, unpack } from "./link.js";

/** LINKS=100000 in the environment tries more. */
const CASES = Number(process.env.LINKS ?? 500);

/**
 * Returns a source of whole numbers below a limit, which gives the same ones in every run.
 * @returns {(limit: number) => number}
 */
function seeded() {
  let state = 1;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

const level = { name: "a&b=c #1", text: 'room "</script>": Ключ 🗝\ngoal has Ключ\n', isPlayOnly: false };

test("a link gives back what was put in", async () => {
  for (const shared of [level, { ...level, isPlayOnly: true }, { ...level, text: "" }, { ...level, text: "x".repeat(LARGEST) }]) {
    assert.deepEqual(await unpack(await pack(shared)), shared);
  }
});

test("a link that was handed out keeps working", async () => {
  assert.deepEqual(await unpack("name=hall&play=eJwrys_PVchIzMmxUshOreRKz0_MUchILAZzAJDMCZ4"), {
    name: "hall",
    text: "room hall: key\ngoal has key\n",
    isPlayOnly: true,
  });
});

test("an oversized level is refused both ways", async () => {
  await assert.rejects(pack({ ...level, text: "x".repeat(LARGEST + 1) }), /at most 1 MiB/);
  await assert.rejects(unpack(`level=${deflateSync(Buffer.alloc(50 * LARGEST)).toString("base64url")}`), /at most 1 MiB/);
});

test("a damaged link gives its own level or says that it is damaged", async () => {
  const below = seeded();
  const whole = await pack(level);
  const letters = "AZaz09-_=&%+/#. é";
  for (let i = 0; i < CASES; i++) {
    const at = below(whole.length);
    const rest = below(4) === 0 ? "" : whole.slice(at + below(3));
    const damaged = whole.slice(0, at) + letters[below(letters.length)].repeat(below(3)) + rest;
    await unpack(damaged).then(
      ({ text }) => assert.equal(text, level.text, damaged),
      (error) => assert.match(error.message, /damaged/, damaged),
    );
  }
});
