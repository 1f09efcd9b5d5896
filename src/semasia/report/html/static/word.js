// The view of one word.
"use strict";

const COLUMNS = {
  score: "How much its use changed; higher is more",
  low: "Lower end of the score's 95% interval",
  high: "Upper end of that interval",
  p: "How often chance alone would give so large a difference",
  q: "The false discovery rate: p adjusted for the number of words tested",
  shift: "The distance between its mean uses, before any discount",
  standing: "Robust standard deviations above words that occur in about as many documents",
  noise_floor: "The score that chance alone seldom exceeds",
  detectable: "The smallest share of later uses at which a new sense would likely be found",
  set_aside: "Uses that were not judged, being in copies or names",
  other_years: "When it changed again",
  shuffled_score: "Its score with the dates shuffled",
  confirm_score: "Its score by a language model",
  year: "When the change was half done",
  duration: "Years that the change took",
};

function finding(row) {
  if (row.score === null) return `It has no score: ${row.status}.`;
  const rank = 1 + rows.filter((other) => other.score > row.score).length;
  const scored = rows.filter((other) => other.score !== null).length;
  const place = `Its score of ${decimal(row.score)} is number ${whole(rank)} of ${whole(scored)}.`;
  if (row.q === null || !("standing" in row)) return place;
  if (row.changed) return `Its use changed well beyond chance and the general drift. ${place}`;
  if (row.q >= data.level) return `Chance could explain the difference in its use. ${place}`;
  const doubt = FLAGS[row.flag] ?? row.flag;
  const reason = doubt ? `it is set aside, as ${doubt}` : "no more than that of most words";
  return `Its use differs beyond chance, but ${reason}. ${place}`;
}

function kind(row) {
  if (row.kind) return `Kind of change, ${row.kind_reason}.`;
  if (row.changed !== 0 || !row.detectable) return "";
  if (row.detectable >= 1) return "These texts could hardly have shown even a wholly new sense of it.";
  return `A new sense with under about ${Math.round(100 * row.detectable)}% of the later uses would likely be missed.`;
}

function dating(row) {
  if (!row.year) return "";
  const range = `likely range ${years(row)}`;
  if (row.pace === "gradual") {
    const length = plural(Number(row.duration.toPrecision(2)), "year");
    return `The change was gradual, over some ${length}, and half done by ${year(row.year)} (${range}).`;
  }
  const pace = row.pace === "sudden" ? "came within one period," : "came";
  return `The change ${pace} around ${year(row.year)} (${range}).`;
}

function frequency(row) {
  if (isTimeline) return `It is used ${plural(row.uses, "time")}.`;
  const [then, now] = data.periods;
  return `It is used ${plural(row.count_1, "time")} in ${then} and ${whole(row.count_2)} in ${now}.`;
}

function showWord(word) {
  const [row, view] = [rowOf.get(word), viewOf.get(word)];
  const again = row?.other_years ? `It also changed around ${otherYears(row)}.` : "";
  byId("name").textContent = word;
  byId("verdict").replaceChildren(row ? badge(row) : "");
  byId("story").textContent = row
    ? [finding(row), kind(row), dating(row), again, frequency(row)].join(" ")
    : "This word was not scored.";
  const content = view ? byId(`view-${view.number}`).content.cloneNode(true) : "";
  byId("evidence").replaceChildren(content);
  for (const chip of byId("evidence").querySelectorAll(".chips li")) {
    if (viewOf.has(chip.textContent)) chip.replaceChildren(wordLink(chip.textContent));
  }
  byId("no-evidence").hidden = Boolean(view);
  byId("numbers").hidden = !row;
  const names = row ? Object.keys(data.table).filter((name) => row[name] !== null) : [];
  const written = (x) => String(Number.isInteger(x) ? x : (x.toPrecision?.(3) ?? x));
  const cells = (name) => [
    make("th", { scope: "row" }, name),
    make("td", {}, ["p", "q"].includes(name) ? probability(row[name]) : written(row[name])),
    make("td", { className: "aside" }, COLUMNS[name] ?? ""),
  ];
  byId("numbers")
    .querySelector("tbody")
    .replaceChildren(...names.slice(1).map((name) => make("tr", {}, ...cells(name))));

  const place = listing.rows.indexOf(row);
  for (const [id, step, label] of [["previous", -1, "Previous: "], ["next", 1, "Next: "]]) {
    const other = place < 0 ? undefined : listing.rows[place + step];
    byId(id).hidden = !other;
    if (other) {
      byId(id).href = linkTo(other.word);
      byId(id).replaceChildren(label, make("bdi", {}, other.word));
    }
  }
}
