"use strict";
const $ = id => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const marks = ["start", "done", "refused", "held", "failed", "fatal"];
const badges = { start: "start", refused: "refused", held: "expectation", failed: "failed expectation", fatal: "no win is left after this" };
const [MARK, FILE, LINE, NUMBER, COMMAND, SAID, STATUS, SHAPES] = [0, 1, 2, 3, 4, 5, 6, 7];
const lines = data.files.map(file => file.text.replace(/\n$/, "").split("\n"));
const isTrouble = row => ["refused", "failed", "fatal"].includes(marks[row[MARK]]);

let scenario, rows, at, shown, byLine, listed, timer;

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function open(index) {
  pause();
  scenario = data.scenarios[index];
  ({ rows } = scenario);
  [at, shown, byLine, listed] = [-1, new Set(), new Map(), null];
  const ticks = new Map();
  rows.forEach((row, i) => {
    const key = `${row[FILE]}:${row[LINE]}`;
    if (!byLine.has(key)) byLine.set(key, { rows: [], mark: 0 });
    const line = byLine.get(key);
    line.rows.push(i);
    if (!isTrouble(row)) return;
    line.mark = Math.max(line.mark, row[MARK]);
    const place = Math.round(400 * i / (rows.length - 1)) / 4;
    ticks.set(place, Math.max(ticks.get(place) ?? 0, row[MARK]));
  });
  $("marks").replaceChildren(...[...ticks].map(([place, mark]) => {
    const tick = element("i", marks[mark]);
    tick.style.left = `${place}%`;
    return tick;
  }));
  $("trouble").disabled = ticks.size === 0;
  $("verdict").className = scenario.passed ? "passed" : "failed";
  $("verdict").textContent = `${scenario.outcome} · ${scenario.passed ? "passed" : "failed"}${scenario.cut ? " · only the first steps are shown" : ""}`;
  $("picture").setAttribute("viewBox", scenario.viewBox);
  $("scrub").max = rows.length - 1;
  go(0);
}

// Each row lists the shapes that come or go with it, so it serves in both directions.
function toggle(row) {
  for (let i = SHAPES; i < row.length; i++) {
    if (!shown.delete(row[i])) shown.add(row[i]);
  }
}

function go(to) {
  to = Math.max(0, Math.min(rows.length - 1, to));
  while (at < to) toggle(rows[++at]);
  while (at > to) toggle(rows[at--]);
  const row = rows[at], mark = marks[row[MARK]];
  $("picture").innerHTML = [...shown].sort((a, b) => data.layers[a] - data.layers[b] || a - b).map(id => data.shapes[id]).join("");
  $("badge").className = mark;
  $("badge").textContent = badges[mark] ?? `step ${row[NUMBER]}`;
  $("command").textContent = at > 0 ? data.texts[row[COMMAND]] : "";
  $("said").textContent = at > 0 ? data.texts[row[SAID]] : "← and → step, Space plays, and a line of the script can be clicked.";
  $("status").textContent = data.texts[row[STATUS]];
  $("count").textContent = `${at} / ${rows.length - 1}`;
  $("scrub").value = at;
  $("back").disabled = at === 0;
  $("forward").disabled = at === rows.length - 1;
  showLine(row[FILE], row[LINE]);
}

// A long script is listed only around the line in hand.
function showLine(file, line) {
  const box = $("lines");
  if (listed?.file !== file || line && (line <= listed.from || line > listed.to)) {
    listed = { file, from: Math.max(0, line - 500), to: line + 500 };
    $("file").textContent = data.files[file].name;
    box.replaceChildren(...lines[file].slice(listed.from, listed.to).map((text, i) => listLine(text, file, listed.from + i + 1)));
  }
  box.querySelector(".current")?.classList.remove("current");
  const current = box.children[line - listed.from - 1];
  if (!current) return;
  current.classList.add("current");
  if (current.offsetTop < box.scrollTop || current.offsetTop > box.scrollTop + box.clientHeight - 60) {
    box.scrollTop = current.offsetTop - box.clientHeight / 3;
  }
}

function listLine(text, file, number) {
  const played = byLine.get(`${file}:${number}`);
  const [, code, comment] = text.slice(0, 2000).match(/^((?:"[^"]*"|`[^`]*`|[^#])*)(.*)$/s);
  const line = element("div", played ? `played ${played.mark ? marks[played.mark] : ""}` : "", code);
  line.append(element("span", "comment", comment));
  line.dataset.line = number;
  if (played) line.onclick = () => jump(played.rows.find(i => i > at) ?? played.rows[0]);
  return line;
}

function pause() {
  timer = clearInterval(timer);
  $("play").textContent = "Play";
}

function jump(to) {
  pause();
  go(to);
}

function play() {
  if (timer) return pause();
  if (at === rows.length - 1) go(0);
  $("play").textContent = "Pause";
  timer = setInterval(() => at < rows.length - 1 ? go(at + 1) : pause(), Math.max(30, Math.min(650, 40000 / rows.length)));
}

function nextTrouble() {
  const later = rows.findIndex((row, i) => i > at && isTrouble(row));
  const next = later < 0 ? rows.findIndex(isTrouble) : later;
  if (next >= 0) jump(next);
}

const keys = {
  ArrowLeft: () => jump(at - 1), ArrowRight: () => jump(at + 1),
  PageUp: () => jump(at - 10), PageDown: () => jump(at + 10),
  Home: () => jump(0), End: () => jump(rows.length - 1),
  " ": play, n: nextTrouble,
};
document.onkeydown = event => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey || event.target === $("scenario")) return;
  event.preventDefault();
  keys[event.key]();
};
$("back").onclick = keys.ArrowLeft;
$("forward").onclick = keys.ArrowRight;
$("play").onclick = play;
$("trouble").onclick = nextTrouble;
$("scrub").oninput = event => jump(Number(event.target.value));
$("scenario").onchange = event => open(event.target.selectedIndex);
$("scenario").append(...data.scenarios.map(s => element("option", "", s.name)));
$("game").textContent = data.game;

// An address that ends in #12 opens at that step, and #2.12 at that of the second scenario.
const [step, index = 1] = location.hash.slice(1).split(".").map(Number).reverse();
$("scenario").selectedIndex = data.scenarios[index - 1] ? index - 1 : 0;
open($("scenario").selectedIndex);
go(step || 0);
