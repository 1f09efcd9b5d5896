// The rows of the result, and how to put them into words.
"use strict";

const data = readJson(byId("data"));
const isTimeline = "year" in data.table;
const rows = unpack(data.table);
const rowOf = new Map(rows.map((row) => [row.word, row]));
const viewOf = new Map(data.views.map((view, number) => [view.word, { ...view, number }]));
const marks = new Map(data.marks.map(({ word, ...mark }) => [word, mark]));
rows.forEach((row, rank) => {
  row.rank = rank;
  row.uses ??= row.count_1 + row.count_2;
});

const FLAGS = {
  name: "it looks like a name",
  numeral: "it is a number, or mostly stands beside one",
  abbreviation: "it looks like an abbreviation",
  debris: "it looks like a scrap of a word or a misreading",
  boilerplate: "it mostly occurs in a repeated formula",
  "one document": "most of its uses in a period come from one document",
  "one author": "most of its uses in a period come from one author",
};

const wholeNumbers = new Intl.NumberFormat("en");
const whole = (number) => wholeNumbers.format(number);
const plural = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const decimal = (x) => (x && Math.abs(x) < 0.01 ? x.toPrecision(2) : x.toFixed(2));
// The smallest values are read from a fitted curve and not counted, so they get a bound.
const probability = (x) => (x < 0.001 ? "< 0.001" : x.toFixed(3));
const otherKind = (row) => Boolean(row.kind) && row.kind !== "sense";
const year = (number) => (number < 0 ? `${-number} BCE` : String(number));
const years = (row) => `${year(row.year_low)}–${year(row.year_high)}`;
const otherYears = (row) => row.other_years.split(",").map(Number).map(year).join(", ");
const linkTo = (word) => `#word=${encodeURIComponent(word)}`;
const wordLink = (word) => make("a", { href: linkTo(word) }, make("bdi", {}, word));

function badge(row) {
  const text = row.score === null ? row.status : row.changed ? (row.kind ?? "changed") : row.flag;
  return text ? make("span", { className: `badge${row.changed && !otherKind(row) ? " changed" : ""}` }, text) : "";
}

function verdictBadge(word) {
  const verdict = marks.get(word)?.verdict;
  return verdict ? make("span", { className: `badge ${verdict}` }, verdict) : "";
}

const fold = (text) => text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
let unlisted;

// Why a word has no row, as far as the result knows.
function absence(word) {
  unlisted ??= new Map(data.unlisted ? unpack(data.unlisted).reverse().map((row) => [fold(row.word), row]) : []);
  const row = unlisted.get(fold(word));
  if (row) return `“${row.word}” has no score: ${row.status}. ${frequency(row)}`;
  if (data.targeted) return `“${word}” was not among the words that were asked about.`;
  if (!data.unlisted) return `“${word}” has no score. It is new, gone, rare, or not in the texts.`;
  const lemma = data.lemmas ? " Words are listed under their dictionary forms." : "";
  const rare = data.rarest > 1 ? `, or has no more than ${plural(data.rarest, "use")}` : "";
  return `“${word}” is not in the corpus${rare}.${lemma}`;
}

function nextStep(word) {
  if (data.served) return make("a", { href: linkTo(word) }, "Look it up in the texts");
  if (data.unlisted && data.rarest <= 1 && !unlisted.has(fold(word)) && !/\s/.test(word)) return "Check its spelling.";
  return readOn();
}

const readOn = () =>
  make("span", {}, "To read its uses, run ", make("code", {}, "semasia serve"), " with the result’s folder.");

function frequency(row) {
  if (isTimeline) return `It is used ${plural(row.uses, "time")}.`;
  const [then, now] = data.periods;
  return `It is used ${plural(row.count_1, "time")} in ${then} and ${whole(row.count_2)} in ${now}.`;
}
