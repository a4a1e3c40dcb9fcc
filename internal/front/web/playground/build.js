// Builds the playground into the folder that is named. .ci/playground calls this, and adds the licence notices.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { marked } from "marked";

const out = resolve(process.argv[2]);
process.chdir(import.meta.dirname);
mkdirSync(out, { recursive: true });

/** @type {(...path: string[]) => string} */
const read = (...path) => readFileSync(join(...path), "utf8");
/** @type {(...args: string[]) => string} */
const go = (...args) => execFileSync("go", args, { env: { ...process.env, GOOS: "js", GOARCH: "wasm" }, encoding: "utf8" }).trim();

// Inlining adds to the download, so it is kept to the packages in which a proof spends its time.
const own = ["engine", "internal/plan", "internal/base"].map((folder) => `${go("list", "-m")}/${folder}/...`);
const inlined = ["runtime", "internal/runtime/...", "math/bits", "slices", "cmp", "maps", ...own];
const compilerFlags = ["-gcflags=all=-l", ...inlined.map((packages) => `-gcflags=${packages}=`)];
go("build", "-trimpath", "-ldflags=-s -w", ...compilerFlags, "-o", join(out, "latch.wasm"), ".");
writeFileSync(join(out, "worker.js"), read(go("env", "GOROOT"), "lib/wasm/wasm_exec.js") + read("worker.js"));
buildSync({ absWorkingDir: process.cwd(), entryPoints: ["playground.js", "playground.css"], outdir: out, bundle: true, minify: true });

const folder = "../../../../examples";
// A stonecutter's programs cannot run in a browser.
const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
  (f) => f.endsWith(".latch") && dirname(f) !== "stonecutter",
);
const examples = files.sort().map((file) => ({ game: dirname(file), name: basename(file, ".latch"), text: read(folder, file) }));
writeFileSync(join(out, "examples.json"), JSON.stringify(examples));
writeFileSync(join(out, "index.html"), read("index.html").split("<!-- the viewer -->").join(read("../viewer/viewer.html")));

// The manual goes along, so that the link to the tutorial needs no other site.
const docs = "../../../../docs";
mkdirSync(join(out, "docs"), { recursive: true });
for (const file of readdirSync(docs)) {
  if (file.endsWith(".md")) {
    const body = marked.parse(read(docs, file), { async: false }).replaceAll(/href="([\w-]+)\.md/g, 'href="$1.html');
    writeFileSync(join(out, "docs", `${basename(file, ".md")}.html`), read("manual.html").split("<!-- the page -->").join(body));
  } else {
    copyFileSync(join(docs, file), join(out, "docs", file));
  }
}
