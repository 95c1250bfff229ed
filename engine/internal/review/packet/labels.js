const items = data.Items;
// work is the present reviewer's: their name, their place, and a label and a note for each code, each with its time.
let work = null;
// history lists the labels given since the page was opened, with what they replaced.
let history = [];

const workName = name => "by " + name.normalize("NFC").toLowerCase();
const valueOf = (kind, item) => work[kind][item.Code]?.value ?? "";
const unlabelled = () => items.filter(item => !valueOf("labels", item));
const keep = () => remember(workName(work.name), work);

// An answer that is taken back keeps its time, so that it also takes back what was sent before.
function answer(kind, item, value) {
  const after = Date.parse(work[kind][item.Code]?.time ?? "") + 1 || 0;
  work[kind][item.Code] = { value, time: new Date(Math.max(Date.now(), after)).toISOString() };
  keep();
}

function rows() {
  const answered = items.filter(item => work.labels[item.Code] || work.notes[item.Code]);
  return [["item", "reviewer", "label", "note", "labelled_at", "noted_at"], ...answered.map(item => [
    item.Code, work.name, valueOf("labels", item), valueOf("notes", item),
    work.labels[item.Code]?.time ?? "", work.notes[item.Code]?.time ?? "",
  ])];
}

function labelButton(item, label, i) {
  const button = document.createElement("button");
  button.append(i < 9 ? element("kbd", i + 1) : "", element("b", label.Name), element("span", label.Meaning));
  button.setAttribute("aria-pressed", valueOf("labels", item) === label.Label);
  button.onclick = () => {
    history.push({ at: work.at, name: label.Name, before: valueOf("labels", item) });
    answer("labels", item, label.Label);
    go(work.at + 1);
  };
  return button;
}

function drawItem(item) {
  const rubric = data.Rubrics[item.Rubric];
  $("heading").textContent = item.Heading;
  $("place").textContent = "#" + (work.at + 1);
  $("background").replaceChildren(...(item.Background || []).flatMap(line => [element("dt", line.Label), element("dd", line.Text)]));
  $("text").replaceChildren(...item.Text.split(/\n+/).map(paragraph => element("p", paragraph)));
  $("text").className = item.Text.length > 600 ? "long" : "";
  $("question").textContent = rubric.Question;
  $("labels").replaceChildren(...rubric.Labels.map((label, i) => labelButton(item, label, i)));
  $("note").value = valueOf("notes", item);
  $("back").disabled = work.at === 0;
  show("work");
}

function drawLast() {
  const last = history.at(-1);
  $("last").hidden = !last;
  $("last-note").hidden = true;
  if (last) $("last-label").replaceChildren(element("bdi", "#" + (last.at + 1)), " ", element("b", last.name), " ", element("bdi", items[last.at].Text));
}

function drawSend() {
  $("left").hidden = unlabelled().length === 0;
  $("left-count").textContent = unlabelled().length;
  offer(work.name, rows());
}

function draw() {
  const done = items.length - unlabelled().length;
  $("header").hidden = false;
  $("who").textContent = work.name;
  Object.assign($("progress"), { max: items.length, value: done });
  $("count").textContent = done + " / " + items.length;
  $("finish").disabled = done === 0;
  drawLast();
  if (work.at < items.length) drawItem(items[work.at]);
  else drawSend();
}

function go(at) {
  work.at = Math.max(0, Math.min(at, items.length));
  keep();
  draw();
}

function begin(name) {
  work = recall(workName(name)) ?? { name, at: 0, labels: {}, notes: {} };
  setAtWork(name);
  go(work.at);
}

function welcome() {
  work = null;
  history = [];
  setAtWork(null);
  $("header").hidden = $("last").hidden = true;
  $("name").value = recall(workName(data.Reviewer)) ? "" : data.Reviewer;
  show("welcome");
}

function undo() {
  const last = history.pop();
  if (!last) return;
  answer("labels", items[last.at], last.before);
  go(last.at);
}

function writeOnLast() {
  $("last-note").value = valueOf("notes", items[history.at(-1).at]);
  $("last-note").hidden = false;
  $("last-note").focus();
}

// Some mail apps let no form be submitted, so the button does the work.
$("start").onclick = event => {
  event.preventDefault();
  if (!$("welcome").reportValidity()) return;
  $("name").blur();
  begin($("name").value.trim());
};
$("finish").onclick = drawSend;
$("back").onclick = () => go(work.at - 1);
$("next").onclick = () => go(work.at + 1);
$("again").onclick = () => go(work.at < items.length ? work.at : items.indexOf(unlabelled()[0] ?? items.at(-1)));
$("leave").onclick = welcome;
$("undo").onclick = undo;
$("last-write").onclick = writeOnLast;
$("note").oninput = () => answer("notes", items[work.at], $("note").value.trim());
$("last-note").oninput = () => {
  const at = history.at(-1).at;
  answer("notes", items[at], $("last-note").value.trim());
  if (at === work.at) $("note").value = $("last-note").value;
  if (!$("send").hidden) drawSend();
};

document.onkeydown = event => {
  if (!work || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const forward = getComputedStyle(document.body).direction === "rtl" ? "ArrowLeft" : "ArrowRight";
  if (event.key === "ArrowLeft" || event.key === "ArrowRight") go(work.at + (event.key === forward ? 1 : -1));
  if (event.key === "u") undo();
  if ($("work").hidden) return;
  if (event.key === "n") {
    event.preventDefault();
    $("note").focus();
  }
  if (/^[1-9]$/.test(event.key)) $("labels").children[event.key - 1]?.click();
};

// A second tab of the same reviewer must not overwrite this one's work.
onstorage = () => {
  const theirs = work && recall(workName(work.name));
  if (theirs && JSON.stringify(theirs) !== JSON.stringify(work)) {
    work = theirs;
    draw();
  }
};

whenStorageIsReady(() => {
  const atWork = resumed();
  if (atWork && recall(workName(atWork))?.at < items.length) begin(atWork);
  else welcome();
});
