// people lists all who have answered in this browser, so that one phone can go round and one file holds them all.
let people = [];
// person is the one who is answering now. Nobody is shown another's answers.
let person = null;

const randomID = () => Array.from(crypto.getRandomValues(new Uint8Array(8)), byte => byte.toString(16).padStart(2, "0")).join("");

function keep() {
  const others = (recall("people") ?? []).filter(other => other.id !== person.id);
  people = [...others, person];
  remember("people", people);
}

// Each person has the stems in an order of their own, since one answer suggests the next.
function shuffled(list) {
  return list.map(item => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map(pair => pair[1]);
}

// sentence is the whole of what a person said, unless they wrote it out themselves.
function sentence(stem, answer) {
  const repeats = part => answer.toLowerCase().includes(part.trim().toLowerCase());
  if (repeats(stem.Before) && repeats(stem.After)) return answer;
  const gap = (left, right) => /^$|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。]/u.test(left + right) ? "" : " ";
  return (stem.Before + gap(stem.Before.slice(-1), "") + answer + gap("", stem.After.slice(0, 1)) + stem.After).trim();
}

function rows() {
  const answers = people.flatMap(one => data.Stems.filter(stem => one.answers[stem.Concept]).map(stem =>
    [data.Collection, one.id, one.culture, data.Language, stem.Concept, sentence(stem, one.answers[stem.Concept])]));
  return [["people", "respondent", "culture", "language", "concept", "text"], ...answers];
}

function question(concept) {
  const stem = data.Stems.find(stem => stem.Concept === concept);
  const input = Object.assign(document.createElement("input"), {
    dir: "auto", maxLength: 400, autocomplete: "off", enterKeyHint: "next", value: person.answers[concept] ?? "",
  });
  input.dataset.concept = concept;
  input.oninput = () => {
    person.answers[concept] = input.value.trim();
    $("done").disabled = !Object.values(person.answers).some(Boolean);
    keep();
  };
  input.onkeydown = event => {
    if (event.key === "Enter" && !event.isComposing) (label.nextSibling?.querySelector("input") ?? $("done")).focus();
  };
  const label = Object.assign(document.createElement("label"), { className: "stem" });
  label.append(element("span", stem.Before + " …"), input, element("span", stem.After));
  return label;
}

function ask() {
  $("stems").replaceChildren(...person.order.map(question));
  $("done").disabled = !Object.values(person.answers).some(Boolean);
  show("work");
}

function welcome() {
  person = null;
  setAtWork(null);
  $("welcome").reset();
  $("culture").onchange();
  show("welcome");
}

$("culture").onchange = () => {
  $("other").required = $("another").selected;
  $("other").hidden = !$("another").selected;
};
$("start").onclick = event => {
  event.preventDefault();
  if (!$("welcome").reportValidity()) return;
  const culture = $("another").selected ? $("other").value.trim() : $("culture").value;
  person = { id: randomID(), culture, order: shuffled(data.Stems.map(stem => stem.Concept)), answers: {} };
  setAtWork(person.id);
  ask();
};
$("done").onclick = () => {
  keep();
  offer(person.id.slice(0, 6), rows());
};
$("again").onclick = ask;
$("leave").onclick = welcome;

whenStorageIsReady(() => {
  people = recall("people") ?? [];
  person = people.find(one => one.id === resumed());
  if (person) ask();
  else welcome();
});
