// Builds the playground into the folder that is named. .ci/playground calls this, and adds the licence notices.

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { buildSync } from "esbuild";

const out = resolve(process.argv[2]);
process.chdir(import.meta.dirname);
mkdirSync(out, { recursive: true });

/** @type {(...path: string[]) => string} */
const read = (...path) => readFileSync(join(...path), "utf8");
/** @type {(...args: string[]) => string} */
const go = (...args) => execFileSync("go", args, { env: { ...process.env, GOOS: "js", GOARCH: "wasm" }, encoding: "utf8" }).trim();

go("build", "-trimpath", "-ldflags=-s -w", "-o", join(out, "latch.wasm"), ".");
writeFileSync(join(out, "worker.js"), read(go("env", "GOROOT"), "lib/wasm/wasm_exec.js") + read("worker.js"));
buildSync({ absWorkingDir: process.cwd(), entryPoints: ["playground.js", "playground.css"], outdir: out, bundle: true, minify: true });

const folder = "../../../../examples";
const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".latch"));
const examples = files.sort().map((file) => ({ game: dirname(file), name: basename(file, ".latch"), text: read(folder, file) }));
writeFileSync(join(out, "examples.json"), JSON.stringify(examples));
writeFileSync(join(out, "index.html"), read("index.html").split("<!-- the viewer -->").join(read("../viewer/viewer.html")));
