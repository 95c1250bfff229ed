"use strict";
const $ = id => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const storageKey = "troposcope " + document.body.dataset.key;

// Text enters the page only here and through textContent, so none of it is ever read as HTML.
function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text, dir: "auto" });
}

// A mail app's browser may deny storage. The answers then last as long as the page.
const unstored = new Map();

function recall(name) {
  try {
    return JSON.parse(unstored.get(name) ?? localStorage.getItem(storageKey + " " + name));
  } catch {
    $("forgetful").hidden = false;
    return null;
  }
}

function remember(name, value) {
  keepCopy(storageKey + " " + name, JSON.stringify(value));
  try {
    localStorage.setItem(storageKey + " " + name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, JSON.stringify(value));
    $("forgetful").hidden = false;
  }
}

// On a busy machine, Chromium now and then gives a page from a file a localStorage that is empty and is never saved.
// So each answer has a copy in IndexedDB, with its time.
let copies = null;

function answerOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function keepCopy(key, text) {
  const time = Date.now();
  try {
    copies?.transaction("answers", "readwrite").objectStore("answers").put({ key, text, time });
    localStorage.setItem("time of " + key, time);
  } catch {
    // The first copy may still hold, and remember says so if it does not.
  }
}

async function restoreCopies() {
  const opening = indexedDB.open(storageKey);
  opening.onupgradeneeded = () => opening.result.createObjectStore("answers", { keyPath: "key" });
  copies = await answerOf(opening);
  for (const { key, text, time } of await answerOf(copies.transaction("answers").objectStore("answers").getAll())) {
    if (time > Number(localStorage.getItem("time of " + key))) {
      localStorage.setItem(key, text);
      localStorage.setItem("time of " + key, time);
    }
  }
}

async function whenStorageIsReady(start) {
  document.body.setAttribute("aria-busy", "true");
  const patience = new Promise(resolve => setTimeout(resolve, 3000));
  await Promise.race([restoreCopies(), patience]).catch(() => {});
  start();
  document.body.removeAttribute("aria-busy");
}

// The tab knows who is at work only so that a reload can go on. Whoever opens the page starts afresh.
function setAtWork(who) {
  try {
    window.history.replaceState(who, "");
  } catch {
    // After a reload, they are asked again.
  }
}

function resumed() {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  return reloaded && window.history.state;
}

// Nobody reads a new screen this quickly, so what comes sooner is the second half of a double tap.
const settlingMs = 400;
let shownAt = Infinity;
const isSettled = () => performance.now() - shownAt >= settlingMs;

document.addEventListener("click", event => {
  if (!isSettled()) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

function show(id) {
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== id;
  shownAt = performance.now();
  scrollTo(0, 0);
}

// As in the program's own CSV files, an apostrophe keeps a spreadsheet from running a cell.
function csv(rows) {
  const cell = text => '"' + text.replace(/^(?=['\s]*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""') + '"';
  return rows.map(row => row.map(cell).join(",") + "\n").join("");
}

// Mail programs wrap lines, curl quotes and add signs, so a message holds the table in base64.
function asMessage(table) {
  const bytes = Array.from(new TextEncoder().encode(table), byte => String.fromCharCode(byte)).join("");
  const lines = btoa(bytes).replaceAll("=", "").match(/.{1,60}/g);
  return [document.body.dataset.begin, ...lines, document.body.dataset.end].join("\n") + "\n";
}

// offer shows the ways to send some rows, of which the first names the columns.
function offer(name, rows) {
  const table = csv(rows);
  const download = "answers-" + name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-") + ".csv";
  $("saved").textContent = "";
  $("copied").hidden = true;
  $("message").value = asMessage(table);
  $("mail").href = "mailto:?subject=" + encodeURIComponent(document.title) + "&body=" + encodeURIComponent($("message").value);
  $("save").onclick = () => {
    const href = URL.createObjectURL(new Blob(["\ufeff", table], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download }).click();
    $("saved").textContent = download;
  };
  show("send");
}

// The older command works where the clipboard is denied. If both fail, the text stays selected.
$("copy").onclick = async () => {
  $("message").select();
  try {
    if (!document.execCommand("copy")) await navigator.clipboard.writeText($("message").value);
    $("copied").hidden = false;
  } catch {
    $("message").focus();
  }
};
