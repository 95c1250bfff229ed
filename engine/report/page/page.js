"use strict";
const byId = id => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);

// Text from the study only ever enters the page as a text node.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Searching

// fold takes away what a searcher would not type: capitals, Latin accents and curly quotation marks.
const fold = text => text.normalize("NFD").toLowerCase()
  .replace(/[\u0300-\u036f]/g, "").replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');
const sought = () => fold(byId("reader-search").value).split(/\s+/).filter(Boolean);

// placesOf finds folded words in a text, and gives their ranges in the text as it is written.
function placesOf(words, text, atWordStart) {
  let folded = "", at = 0;
  const origins = [], places = [];
  for (const letter of text) {
    folded += fold(letter);
    while (origins.length < folded.length) origins.push(at);
    at += letter.length;
  }
  origins.push(at);
  for (const word of words.filter(Boolean)) {
    for (let i = folded.indexOf(word); i >= 0; i = folded.indexOf(word, i + word.length)) {
      if (!atWordStart || !/[a-z]/.test(folded[i - 1] ?? "")) places.push([origins[i], origins[i + word.length]]);
    }
  }
  return places.sort((a, b) => a[0] - b[0] || b[1] - a[1]);
}

// passage marks the words that are sought or, if none are, those for which the samples were chosen.
function passage(tag, text, chosenFor = []) {
  const words = sought(), parts = [];
  let done = 0;
  for (const [start, end] of words.length ? placesOf(words, text, false) : placesOf(chosenFor, text, true)) {
    if (start < done) continue;
    parts.push(text.slice(done, start), element("mark", "", text.slice(start, end)));
    done = end;
  }
  return Object.assign(element(tag, "", ...parts, text.slice(done)), { dir: "auto" });
}

// The reader

const pageSize = 100, shortestSentence = 25;
const reader = { samples: [], found: [], marked: [], shown: 0, varying: [], promptsVary: false };
const groupOf = sample => data.groups[sample.g];
const wordsOf = sample => sample.t || sample.r || "";

function linkOf(number) {
  if (number >= 0) return data.links[number];
  return { title: Object.values(groupOf(data.samples[~number]).facets).filter(Boolean).join(" × "), samples: [~number] };
}

function samplesOf(link) {
  if (link.samples) return link.samples.map(place => data.samples[place]);
  const wanted = Object.entries(link.where ?? {});
  const chosen = data.groups.map(group => wanted.every(([name, values]) => values.includes(group.facets[name] ?? "")));
  return data.samples.filter(sample => chosen[sample.g]);
}

function openReader(link) {
  reader.samples = samplesOf(link);
  reader.marked = (link.marked ?? []).map(fold);
  const groups = [...new Set(reader.samples.map(groupOf))];
  const names = new Set(groups.flatMap(group => Object.keys(group.facets)));
  reader.varying = [...names].filter(name => groups.some(group => group.facets[name] !== groups[0].facets[name]));
  reader.promptsVary = groups.some(group => group.prompt !== groups[0].prompt);
  byId("reader-title").textContent = link.title ?? "Samples";
  byId("reader-detail").textContent = link.detail ?? "";
  byId("reader-search").value = "";
  byId("tip").hidden = true;
  search();
  byId("reader").showModal();
  byId("reader").scrollTop = 0;
  history.pushState("reader", ""); // so that Back closes the reader, and does not leave the page
}

function search() {
  const words = sought();
  const textOf = sample => sample.folded ??= fold(`${sample.t ?? ""}\n${sample.r ?? ""}`);
  reader.found = reader.samples.filter(sample => words.every(word => textOf(sample).includes(word)));
  const counts = new Map();
  for (const { s: status } of reader.found) if (status) counts.set(status, (counts.get(status) ?? 0) + 1);
  const number = n => n.toLocaleString("en");
  const total = reader.samples.length;
  const lead = `${words.length ? `${number(reader.found.length)} of ` : ""}${number(total)} sample${total === 1 ? "" : "s"}`;
  const statuses = [...counts].map(([status, n]) => `${number(n)} ${status}`).join(", ");
  byId("reader-count").textContent = [statuses ? `${lead}, with ${statuses}.` : `${lead}.`, ...(data.notes ?? [])].join(" ");
  byId("reader-samples").replaceChildren();
  reader.shown = 0;
  showMore();
}

function showMore() {
  byId("reader-samples").append(...reader.found.slice(reader.shown, reader.shown += pageSize).map(sampleItem));
  byId("reader-more").hidden = reader.shown >= reader.found.length;
}

function sampleItem(sample) {
  const group = groupOf(sample);
  const place = reader.varying.map(name => group.facets[name]).filter(Boolean).join(" × ");
  const flags = [sample.s, sample.c && "corrected"].filter(Boolean).map(flag => element("span", "flag", flag));
  const sources = [["Prompt", group.prompt], ["Whole reply", sample.t && sample.r]].filter(([, text]) => text);
  const item = element("li", sample.s ? "uncounted" : "", passage("p", wordsOf(sample) || "(no text)", reader.marked));
  if (sample.l) item.append(element("p", "tags", ...sample.l.map(tag => element("span", "", tag))));
  if (sources.length === 0) {
    item.append(element("p", "notes", ...flags, place));
    return item;
  }
  const summary = element("summary", "", ...flags, place && `${place} · `, sources.map(([name]) => name.toLowerCase()).join(" and "));
  const shown = sources.flatMap(([name, text]) => [element("span", "label", name), passage("pre", text)]);
  const details = element("details", "", summary, ...shown);
  // An answer as short as "B" says nothing without its question.
  details.open = reader.samples.length === 1 || reader.promptsVary && wordsOf(sample).length < shortestSentence;
  item.append(details);
  return item;
}

// Sorting

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const direction = header.ariaSort === "ascending" ? -1 : 1;
  const textOf = row => row.cells[header.cellIndex].textContent;
  const numberOf = row => textOf(row).startsWith("<") ? 0 : parseFloat(textOf(row).replace("−", "-").replaceAll(",", ""));
  const rows = [...body.rows];
  if (header.classList.contains("text") || rows.every(row => isNaN(numberOf(row)))) {
    rows.sort((a, b) => direction * textOf(a).localeCompare(textOf(b), undefined, { numeric: true }));
  } else {
    rows.sort((a, b) => isNaN(numberOf(a)) - isNaN(numberOf(b)) || direction * (numberOf(a) - numberOf(b)));
  }
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = direction > 0 ? "ascending" : "descending";
  body.append(...rows);
}

// Keys

// Tab stops once in each of these, and the arrows move among their marks.
const markHolders = "svg, thead, tbody";
const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function moveFocus(from, step) {
  const marks = all("[tabindex]", from.closest(markHolders));
  const next = marks[marks.indexOf(from) + step];
  if (!next) return;
  from.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}

function pressKey(event) {
  if (!event.target.matches("[data-link], th") || event.altKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") act(event.target);
  else if (steps[event.key] && event.target.closest(markHolders)) moveFocus(event.target, steps[event.key]);
  else return;
  event.preventDefault();
}

// Events

function act(target) {
  const linked = target.closest("[data-link]"), header = target.closest("th");
  if (linked) openReader(linkOf(Number(linked.dataset.link)));
  else if (header) sortBy(header);
}

function showTip(event) {
  const mark = event.target.closest?.("svg [data-link], svg g[aria-label]"), tip = byId("tip");
  tip.hidden = !mark || byId("reader").open;
  if (tip.hidden) return;
  const number = Number(mark.dataset.link);
  tip.textContent = mark.getAttribute("aria-label") ?? (number < 0 ? wordsOf(data.samples[~number]).slice(0, 300) : "Read these samples");
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${event.clientY + (event.clientY > innerHeight - tip.offsetHeight - 30 ? -tip.offsetHeight - 12 : 18)}px`;
}

for (const title of all("svg g > title")) {
  title.parentNode.setAttribute("aria-label", title.textContent);
  title.remove();
}
for (const header of all("th")) header.tabIndex = 0;
for (const holder of all(markHolders)) for (const mark of all("[tabindex]", holder).slice(1)) mark.tabIndex = -1;
for (const control of all("main [hidden], nav [hidden]")) control.hidden = false;

// A table that is wider than its box says so.
const tableBoxes = new ResizeObserver(changes => {
  for (const { target } of changes) target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1;
});
for (const box of all(".rows")) {
  box.before(Object.assign(element("p", "notes sideways", "Scroll sideways for more columns →"), { hidden: true }));
  tableBoxes.observe(box);
}

const roomForContents = matchMedia("(min-width: 1120px)");
const placeContents = () => { byId("contents").open = roomForContents.matches; };
roomForContents.addEventListener("change", placeContents);
placeContents();

document.addEventListener("click", event => {
  if (event.target === byId("reader") && event.offsetX < 0) byId("reader").close();
  else if (getSelection().isCollapsed || event.target.closest("svg")) act(event.target);
});
document.addEventListener("keydown", pressKey);
document.addEventListener("mousemove", showTip);
document.addEventListener("scroll", () => { byId("tip").hidden = true; });
addEventListener("popstate", () => { if (history.state !== "reader") byId("reader").close(); });
byId("reader").addEventListener("close", () => { if (history.state === "reader") history.back(); });
byId("reader-search").addEventListener("input", search);
byId("reader-more").addEventListener("click", showMore);
byId("everything")?.addEventListener("click", () => openReader({ title: "All samples" }));
byId("scheme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.scheme ? root.dataset.scheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.scheme = dark ? "light" : "dark";
});

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("main details:not([open])");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
