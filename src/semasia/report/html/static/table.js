// The table of words: search, filter, sort, and its export.
"use strict";

const PAGE = 25;
const FILTERS = {
  "Changed in sense": (row) => row.kind === "sense",
  "Changed words": (row) => row.changed === 1,
  "Entered or left a phrase": (row) => row.kind === "phrase",
  "Changed in word class": (row) => row.kind === "word class",
  "Changed in topic": (row) => row.kind === "topic",
  "Changed in style": (row) => row.kind === "style",
  "Sudden changes": (row) => row.changed === 1 && row.pace === "sudden",
  "Gradual changes": (row) => row.changed === 1 && row.pace === "gradual",
  "All words": () => true,
  "Flagged as doubtful": (row) => Boolean(row.flag),
  "Without a score": (row) => row.score === null,
};
const listing = { rows, limit: PAGE, column: "rank", descending: false };
const highest = rows.reduce((most, row) => Math.max(most, row.high ?? row.score ?? 0), 1e-12);
const fold = (text) => text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();

function scoreBar(row) {
  const share = (value) => `${(100 * Math.max(value, 0)) / highest}%`;
  const track = make("span", { className: `bar${row.changed ? " changed" : ""}` }, make("i"));
  track.firstChild.style.width = share(row.score);
  if (row.low !== null) {
    track.append(make("b"));
    Object.assign(track.lastChild.style, { left: share(row.low), width: share(row.high - row.low) });
    track.title = `95% interval: ${decimal(row.low)} to ${decimal(row.high)}`;
  }
  return track;
}

function sparkline(values = []) {
  const known = values.filter((value) => value !== null);
  if (!known.length) return "";
  const low = Math.min(...known);
  const range = Math.max(Math.max(...known) - low, 20); // so that noise stays flat
  const steps = values.map((value, n) => {
    const point = `${2 + (68 * n) / (values.length - 1)},${20 - (18 * (value - low)) / range}`;
    return value === null ? "" : `${(values[n - 1] ?? null) === null ? "M" : "L"}${point}h0`;
  });
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("class", "spark");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", steps.join(""));
  svg.append(path);
  return svg;
}

function tableRow(row) {
  const cell = (className, ...content) => make("td", { className }, ...content);
  const collocates = viewOf.get(row.word)?.collocates ?? [[], []];
  const mark = row.changed && !otherKind(row) && byId("filter").value !== "All words" ? "" : badge(row);
  const dated = row.year ?? null;
  const also = row.other_years && `also ${otherYears(row)}`;
  const middle = isTimeline
    ? [
        cell("when", ...(dated ? [years(row), make("small", {}, [row.pace, also].filter(Boolean).join("; "))] : [])),
        cell("wide", sparkline(data.sparks[row.rank])),
      ]
    : [cell("n", `${whole(row.count_1)} → ${whole(row.count_2)}`)];
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, wordLink(row.word), " ", mark),
    cell("score", ...(row.score === null ? [] : [decimal(row.score), scoreBar(row)])),
    ...middle,
    ...collocates.map((words) => make("td", { className: "wide collocates", dir: "auto" }, words.join(", "))),
  );
}

function compareRows(a, b) {
  const [x, y] = [a[listing.column], b[listing.column]];
  if (x === null || y === null) return (x === null) - (y === null);
  const order = listing.column === "word" ? alphabet.compare(x, y) : x - y;
  return listing.descending ? -order : order;
}
const alphabet = new Intl.Collator();

function list() {
  const query = fold(byId("search").value.trim());
  const fewest = Number(byId("fewest").value);
  const wanted = FILTERS[byId("filter").value];
  const matches = (row) => !query || (row.folded ??= fold(row.word)).includes(query);
  const exact = (row) => Boolean(query) && row.folded === query;
  listing.rows = rows.filter((row) => wanted(row) && row.uses >= fewest && matches(row));
  listing.rows.sort((a, b) => exact(b) - exact(a) || compareRows(a, b));
  listing.limit = PAGE;
  showRows();
}

function showRows() {
  const shown = listing.rows.slice(0, listing.limit);
  byId("table").tBodies[0].replaceChildren(...shown.map(tableRow));
  byId("more").hidden = shown.length === listing.rows.length;
  byId("shown").textContent = shown.length
    ? `${whole(shown.length)} of ${plural(listing.rows.length, "word")}`
    : "No word matches. Words with few uses may not have been examined.";
}

// A spreadsheet runs text that opens with = + - or @ as a formula, even in quotes.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${(/^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

byId("csv").onclick = () => {
  const names = Object.keys(data.table);
  const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
  download("words.csv", "text/csv", `\ufeff${text}`); // Excel takes UTF-8 only with the mark
};

for (const header of byId("table").querySelectorAll("[data-sort]")) {
  const button = make("button", { type: "button" }, header.textContent);
  header.replaceChildren(button);
  button.onclick = () => {
    const column = header.dataset.sort;
    const naturally = column === "score" || column === "uses";
    listing.descending = listing.column === column ? !listing.descending : naturally;
    listing.column = column;
    byId("table").querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", listing.descending ? "descending" : "ascending");
    list();
  };
}

for (const [name, wanted] of Object.entries(FILTERS)) {
  const size = rows.filter(wanted).length;
  if (size || name === "All words") byId("filter").add(new Option(`${name} (${whole(size)})`, name));
}
if (rows.length <= 2 * PAGE) byId("filter").value = "All words";

// Someone who types a word wants to find it, whether or not it changed.
let filterBeforeSearch = null;
byId("search").oninput = () => {
  const filter = byId("filter");
  if (byId("search").value && filterBeforeSearch === null) {
    [filterBeforeSearch, filter.value] = [filter.value, "All words"];
  } else if (!byId("search").value && filterBeforeSearch !== null) {
    [filter.value, filterBeforeSearch] = [filterBeforeSearch, null];
  }
  list();
};
byId("filter").onchange = byId("fewest").oninput = list;
byId("controls").onsubmit = (event) => event.preventDefault();
byId("search").onkeydown = ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing && listing.rows.length) {
    location.hash = linkTo(listing.rows[0].word);
  }
};
byId("more").onclick = () => {
  const first = listing.limit;
  listing.limit = 2 * listing.limit + PAGE * 2;
  showRows();
  byId("table").tBodies[0].rows[first].querySelector("a").focus();
};
list();
