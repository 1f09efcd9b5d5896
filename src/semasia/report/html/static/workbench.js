// What the corpus adds to a word's page: any word, every use, and corrections.
"use strict";

const narrow = byId("narrow");
const NARROWING = ["sense", "period", "field", "value", "near", "row", "sort", "page"];
let current = null; // the server's answer for the word on show
let lines = [];
let latestRequest = 0;

const address = () => new URLSearchParams(location.hash.slice(1));
const query = () => ({
  word: current.row.word,
  ...Object.fromEntries([...address()].filter(([name]) => NARROWING.includes(name))),
});

function narrowTo(changes, keepOthers = true) {
  const wanted = { ...(keepOthers ? query() : { word: current.row.word }), page: "", row: "", ...changes };
  const filled = Object.entries(wanted).filter(([, value]) => value !== "" && value !== "date");
  history[keepOthers ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(filled)}`);
  return showUses().catch(complain);
}

async function leadTo(changes) {
  if (!current?.periods) return;
  await narrowTo(changes, false);
  byId("concordance").querySelector("h2").focus({ preventScroll: true });
  byId("concordance").scrollIntoView();
}

async function openWord(word) {
  const request = ++latestRequest;
  current = null;
  say("");
  byId("concordance").hidden = byId("marking").hidden = true;
  showWord(word, rowOf.get(word), "", "Reading its uses…");
  try {
    const answer = await ask("word", { word });
    if (request === latestRequest) await showAnswer(answer);
  } catch (error) {
    if (request === latestRequest) showWord(word, rowOf.get(word), "", error.message);
  }
}

async function showAnswer(answer) {
  current = answer;
  const { row, verdict, note, periods, senses, fields } = answer;
  marks.set(row.word, { verdict, note });
  showWord(row.word, row, parsed(answer.html), answer.trouble);
  drawFigures();
  list();
  byId("marking").hidden = false;
  byId("mark").hidden = true;
  for (const button of byId("marking").querySelectorAll("[data-verdict]")) {
    button.ariaPressed = String(button.dataset.verdict === verdict);
  }
  if (document.activeElement !== byId("note")) byId("note").value = note;
  byId("undo").disabled = !answer.undo;
  byId("concordance").hidden = byId("to-uses").hidden = !periods;
  if (!periods) return;
  addLeads();
  const named = senses.map(({ id, number, title }) => [id, `${number}. ${title}`]);
  fill(narrow.sense, "All senses", [...named, ["?", "Unclear"]]);
  fill(narrow.period, "All periods", periods.map((name, n) => [name, data.periods[n]]));
  fill(narrow.field, "None", Object.keys(fields).map((name) => [name, name]));
  narrow.field.parentNode.hidden = !Object.keys(fields).length;
  byId("targets").replaceChildren(
    ...senses.map(({ id, number, title }) => button(`${number}. ${title}`, () => move(id))),
    button("Unclear", () => move("?")),
    button("A new sense…", split),
  );
  await showUses();
}

function fill(select, blank, options) {
  select.replaceChildren(new Option(blank, ""), ...options.map(([value, text]) => new Option(text, value)));
}

function addLeads() {
  for (const card of byId("evidence").querySelectorAll("[data-sense]")) {
    const sense = current.senses.find(({ id }) => id === card.dataset.sense);
    const actions = [quiet("Its uses", () => leadTo({ sense: sense.id })), quiet("Rename", () => rename(sense))];
    if (current.senses.length > 1) actions.push(quiet("Merge", () => merge(sense)));
    card.querySelector("h3").after(make("p", { className: "actions" }, ...actions));
  }
  for (const list of byId("evidence").querySelectorAll(".chips[data-near]")) {
    const side = Number(list.dataset.near);
    for (const chip of list.querySelectorAll("li:not(.none)")) {
      const near = chip.textContent;
      const period = current.periods.length === 2 ? current.periods[side] : "";
      chip.replaceChildren(quiet(make("bdi", {}, near), () => leadTo({ near, period })));
    }
  }
}

async function showUses() {
  const [asked, request] = [query(), ++latestRequest];
  fill(narrow.value, "All", (current.fields[asked.field] ?? []).map((value) => [value, value]));
  narrow.value.parentNode.hidden = !asked.field;
  for (const name of NARROWING) {
    const wanted = asked[name] ?? (name === "sort" ? "date" : "");
    if (narrow[name] && narrow[name].value.trim() !== wanted) narrow[name].value = wanted;
  }
  const found = await ask("uses", asked);
  if (request !== latestRequest) return;
  const focused = boxes().indexOf(document.activeElement);
  lines = found.lines;
  byId("lines").tBodies[0].replaceChildren(...lines.map(lineRow));
  if (focused >= 0) (boxes()[focused] ?? boxes().at(-1) ?? narrow.sense).focus({ preventScroll: true });
  const last = found.first + lines.length;
  byId("range").textContent = lines.length
    ? `${whole(found.first + 1)}–${whole(last)} of ${plural(found.total, "use")}`
    : "No use matches.";
  byId("all-uses").hidden = !["sense", "period", "value", "near", "row"].some((name) => asked[name]);
  for (const [id, step, possible] of [["earlier", -1, found.page], ["later", 1, last < found.total]]) {
    byId(id).hidden = !possible;
    byId(id).onclick = () => narrowTo({ page: found.page + step }).then(() => boxes()[0]?.focus());
  }
  showPicked();
}

function lineRow(line) {
  const place = current.senses.findIndex(({ id }) => id === line.sense);
  const sense = current.senses[place];
  const box = make("input", { type: "checkbox", ariaLabel: `${line.date}: ${line.left}${line.keyword}${line.right}` });
  const side = (className, text) => make("span", { className }, make("span", {}, text));
  const keyword = quiet(make("mark", {}, line.keyword), () => openDocument(line.row));
  Object.assign(keyword, { title: `Open ${line.source}`, tabIndex: -1 });
  const label = make("span", { className: "tag" }, sense ? sense.number : "?", line.people ? " ✓" : "");
  label.style.borderColor = sense ? data.colours[place % data.colours.length] : "transparent";
  const who = line.people ? "labelled by people" : `confidence ${decimal(line.confidence)}`;
  label.title = `${sense?.title ?? "Unclear"} (${who})`;
  return make(
    "tr",
    {},
    make("td", {}, box),
    make("td", { className: "date", title: line.source }, line.date),
    make("td", {}, make("div", { className: "line", dir: line.dir }, side("before", line.left), keyword, side("after", line.right))),
    make("td", {}, label),
  );
}

const boxes = () => [...byId("lines").querySelectorAll("input")];

// The ticked uses, or else the one in focus.
function picked() {
  const ticked = boxes().filter((box) => box.checked);
  const chosen = ticked.length ? ticked : [document.activeElement];
  return lines.filter((_, n) => chosen.includes(boxes()[n])).map(({ row }) => row);
}

function showPicked() {
  const size = boxes().filter((box) => box.checked).length;
  byId("assign").hidden = !size;
  byId("picked").textContent = `Give ${plural(size, "use")} the sense`;
}

async function openDocument(row, reach = 300) {
  const found = await ask("document", { word: current.row.word, row, reach }).catch(complain);
  if (!found) return;
  const mark = make("mark", {}, found.keyword);
  byId("cited").textContent = found.citation;
  byId("about").textContent = Object.entries(found.fields).map((pair) => pair.join(": ")).join(" · ");
  byId("passage").dir = found.dir;
  byId("passage").replaceChildren(found.left, mark, found.right);
  byId("wider").hidden = !found.more;
  byId("wider").onclick = () => openDocument(row, 8 * reach);
  byId("copy-use").onclick = ({ target }) => copy(target, found.sentence, found.citation);
  if (!byId("document").open) byId("document").showModal();
  mark.scrollIntoView({ block: "center" });
}

// Edits go one after another, each on top of the answer to the last.
let edits = Promise.resolve();

function edit(action, values = () => ({})) {
  const page = { word: current.row.word, answer: current };
  edits = edits.then(async () => {
    const { word } = page;
    const base = lastAnswers.get(word) ?? page.answer;
    const known = current?.row.word === word ? current : base;
    try {
      say("");
      lastAnswers.set(word, await ask("edit", { word, version: known.version, action, ...values(known) }, "POST"));
    } catch (error) {
      complain(error);
      if (error.status !== 409) return;
      lastAnswers.set(word, await ask("word", { word }));
    }
    const { verdict, note } = lastAnswers.get(word);
    marks.set(word, { verdict, note });
    if (current?.row.word === word) await showAnswer(lastAnswers.get(word));
    else list();
  }).catch(complain);
}
const lastAnswers = new Map();

// Resolves to what was typed or chosen, or to null.
function question(text, value, options) {
  const [dialog, typed, chosen] = ["question", "typed", "chosen"].map(byId);
  byId("asked").textContent = text;
  [typed.hidden, chosen.hidden, typed.value, dialog.returnValue] = [Boolean(options), !options, value, ""];
  chosen.replaceChildren(...(options ?? []).map(({ id, number, title }) => new Option(`${number}. ${title}`, id)));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? (options ? chosen : typed).value : null);
  });
}

async function rename({ id, number, name }) {
  const other = await question(`A name for sense ${number}`, name);
  if (other !== null) edit("name", () => ({ sense: id, other }));
}

async function merge({ id, number }) {
  const other = await question(`Merge sense ${number} into`, "", current.senses.filter((s) => s.id !== id));
  if (other !== null) edit("merge", () => ({ sense: id, other }));
}

function move(sense) {
  const rows = picked();
  if (rows.length) edit("move", () => ({ sense, rows }));
}

async function split() {
  const rows = picked();
  const sense = rows.length && (await question(`A name for the new sense of ${plural(rows.length, "use")}`, ""));
  if (sense?.trim?.()) edit("split", () => ({ sense, rows }));
}

narrow.onsubmit = (event) => event.preventDefault();
narrow.onchange = ({ target: { name, value } }) =>
  narrowTo({ [name]: value.trim(), ...(name === "field" ? { value: "" } : {}) });
byId("all-uses").onclick = () => narrowTo({ sense: "", period: "", value: "", near: "" });
byId("lines").onchange = showPicked;
byId("lines").onkeydown = (event) => {
  const place = boxes().indexOf(event.target);
  if (place < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = {
    arrowdown: () => boxes()[place + 1]?.focus(),
    arrowup: () => boxes()[place - 1]?.focus(),
    enter: () => openDocument(lines[place].row),
    0: () => move("?"),
    n: split,
    u: () => edit("undo"),
    ...Object.fromEntries(current.senses.map(({ id, number }) => [number, () => move(id)])),
  };
  if (!Object.hasOwn(keys, event.key.toLowerCase())) return;
  event.preventDefault();
  keys[event.key.toLowerCase()]();
};
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])");
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isTyping && !byId("word").hidden && current?.undo) {
    edit("undo");
  }
});

byId("to-uses").onclick = () => leadTo({});
byId("undo").onclick = () => edit("undo");
byId("note").onchange = ({ target: { value: note } }) => edit("mark", ({ verdict }) => ({ verdict, note }));
for (const choice of byId("marking").querySelectorAll("[data-verdict]")) {
  const own = choice.dataset.verdict;
  choice.onclick = () => edit("mark", ({ verdict, note }) => ({ verdict: verdict === own ? "" : own, note }));
}
for (const saver of document.querySelectorAll("[data-file]")) {
  const { file } = saver.dataset;
  const isWords = file !== "report.html";
  saver.onclick = () =>
    ask(file, isWords ? query() : {}).then((blob) => download(isWords ? `${current.row.word}-${file}` : file, blob.type, blob), complain);
}
document.addEventListener("pick", ({ detail: { id, use, period, word } }) => {
  if (word !== undefined || !current?.periods) return;
  const name = current.periods[data.periods.indexOf(period)] ?? "";
  if (use !== undefined) leadTo({ row: use });
  else if (name) leadTo({ sense: id ?? "", period: name });
});
ask("corpus").then(({ trouble }) => {
  byId("no-corpus").hidden = !trouble;
  byId("no-corpus").textContent = `${trouble} Until then, this page shows what the result holds.`;
}, complain);
