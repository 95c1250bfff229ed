"use strict";
const $ = id => document.getElementById(id);
const packet = JSON.parse($("packet").textContent), items = packet.Items, key = "troposcope " + document.body.dataset.key;
let state = { name: packet.Reviewer, started: false, at: 0, labels: {}, notes: {} };

function withStorage(use) {
  try { use(localStorage); } catch { $("forgetful").hidden = false; }
}
const recall = () => withStorage(storage => { state = JSON.parse(storage.getItem(key)) || state; });
const remember = () => withStorage(storage => storage.setItem(key, JSON.stringify(state)));

// Text enters the page only here and through textContent, so none of it is ever read as HTML.
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text, dir: "auto" });
}

const unlabelled = () => items.findIndex(item => !state.labels[item.Code]);

function answers() {
  // As in the program's own CSV files, an apostrophe keeps a spreadsheet from running a cell.
  const cell = text => '"' + text.replace(/^(?=['\s]*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""') + '"';
  const rows = items.map(item => [item.Code, state.name, state.labels[item.Code] || "", state.notes[item.Code] || ""]).filter(row => row[2] || row[3]);
  return "item,reviewer,label,note\n" + rows.map(row => row.map(cell).join(",") + "\n").join("");
}

function save() {
  const file = new Blob(["\ufeff", answers()], { type: "text/csv" });
  const download = "answers-" + state.name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-") + ".csv";
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
  Object.assign($("status"), { hidden: false, textContent: "Look for " + download + " among your downloads, and send it back." });
}

function drawItem(item) {
  const rubric = packet.Rubrics[item.Rubric];
  $("heading").textContent = item.Heading;
  $("place").textContent = "no. " + (state.at + 1);
  $("background").replaceChildren(...(item.Background || []).flatMap(line => [element("dt", line.Label), element("dd", line.Text)]));
  $("text").replaceChildren(...item.Text.split(/\n+/).map(paragraph => element("p", paragraph)));
  $("text").className = item.Text.length > 600 ? "long" : "";
  $("question").textContent = rubric.Question;
  $("last-key").textContent = Math.min(rubric.Labels.length, 9);
  $("labels").replaceChildren(...rubric.Labels.map((label, i) => {
    const button = document.createElement("button");
    button.append(i < 9 ? element("kbd", i + 1) : "", element("b", label.Label), element("span", label.Meaning));
    button.setAttribute("aria-pressed", state.labels[item.Code] === label.Label);
    button.onclick = () => { state.labels[item.Code] = label.Label; go(state.at + 1); };
    return button;
  }));
  $("note").value = state.notes[item.Code] || "";
  $("back").disabled = state.at === 0;
}

function draw() {
  const done = Object.keys(state.labels).length, item = items[state.at];
  Object.assign($("progress"), { max: items.length, value: done });
  $("count").textContent = done + " of " + items.length;
  $("save").disabled = done === 0;
  $("status").hidden = true;
  $("name").value = state.name;
  $("welcome").hidden = state.started;
  $("work").hidden = !state.started || !item;
  $("end").hidden = !state.started || Boolean(item);
  if (item) return drawItem(item);
  $("outcome").textContent = done === items.length ? "That was all. Thank you!" : "That was the last. You skipped " + (items.length - done) + ".";
  $("again").textContent = done === items.length ? "← Look again" : "Label those";
  $("answers").value = answers();
}

function go(at) {
  state.at = Math.max(0, Math.min(at, items.length));
  remember();
  draw();
  scrollTo(0, 0);
}

$("welcome").onsubmit = event => {
  event.preventDefault();
  Object.assign(state, { name: $("name").value.trim(), started: true });
  $("name").blur();
  go(state.at);
};
$("save").onclick = $("finish").onclick = save;
$("back").onclick = () => go(state.at - 1);
$("next").onclick = () => go(state.at + 1);
$("again").onclick = () => go(unlabelled() < 0 ? items.length - 1 : unlabelled());
$("note").oninput = () => { state.notes[items[state.at].Code] = $("note").value.trim(); remember(); };
document.onkeydown = event => {
  if (event.key === "Escape") event.target.blur();
  if (!state.started || event.target.matches("input, textarea") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.key === "ArrowLeft") go(state.at - 1);
  if (event.key === "ArrowRight") go(state.at + 1);
  if ($("work").hidden) return;
  if (event.key === "n") { event.preventDefault(); $("note").focus(); }
  if (/^[1-9]$/.test(event.key)) $("labels").children[event.key - 1]?.click();
};
// A second tab of the same packet must not overwrite this one's work.
onstorage = event => { if (event.key === key) { recall(); draw(); } };

recall();
remember();
draw();
