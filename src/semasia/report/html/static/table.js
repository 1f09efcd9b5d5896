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
  Accepted: (row) => marks.get(row.word)?.verdict === "accepted",
  Rejected: (row) => marks.get(row.word)?.verdict === "rejected",
  "All words": () => true,
  "Flagged as doubtful": (row) => Boolean(row.flag),
  "Without a score": (row) => row.score === null,
};
const listing = { rows, limit: PAGE, column: "rank", descending: false };
const highest = rows.reduce((most, row) => Math.max(most, row.high ?? row.score ?? 0), 1e-12);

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
        cell("when", ...(dated ? [year(dated), make("small", {}, [years(row), row.pace, also].filter(Boolean).join("; "))] : [])),
        cell("wide", sparkline(data.sparks[row.rank])),
      ]
    : [cell("n", `${whole(row.count_1)} → ${whole(row.count_2)}`)];
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, wordLink(row.word), " ", mark, " ", verdictBadge(row.word)),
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

// The fields whose values stand in the link.
const FIELDS = { find: "search", show: "filter", fewest: "fewest", from: "from", to: "to" };

function changedWithin(row, first, last) {
  if (!first && !last) return true;
  const all = [row.year, ...(row.other_years?.split(",").map(Number) ?? [])];
  return all.some((y) => y !== null && y >= Number(first || -Infinity) && y <= Number(last || Infinity));
}

function list() {
  const typed = byId("search").value.trim();
  const [query, fewest] = [fold(typed), Number(byId("fewest").value)];
  const [first, last] = ["from", "to"].map((id) => byId(id)?.value);
  offerFilters();
  const wanted = FILTERS[byId("filter").value];
  const matches = (row) => !query || (row.folded ??= fold(row.word)).includes(query);
  const exact = (row) => Boolean(query) && row.folded === query;
  listing.rows = rows.filter((row) => matches(row) && wanted(row) && row.uses >= fewest && changedWithin(row, first, last));
  listing.rows.sort((a, b) => exact(b) - exact(a) || compareRows(a, b));
  listing.isUnlisted = Boolean(query) && !rows.some(exact);
  byId("absent").hidden = !listing.isUnlisted || (listing.rows.length > 0 && query.length < 4);
  if (!byId("absent").hidden) byId("absent").replaceChildren(absence(typed), " ", nextStep(typed));
  for (const header of byId("table").querySelectorAll("[data-sort]")) {
    const order = listing.descending ? "descending" : "ascending";
    header.ariaSort = header.dataset.sort === listing.column ? order : null;
  }
  showRows();
}

function relist() {
  listing.limit = PAGE;
  list();
  const state = Object.entries(FIELDS).map(([name, id]) => [name, byId(id)?.value ?? ""]);
  state.push(["sort", listing.column === "rank" ? "" : (listing.descending ? "-" : "") + listing.column]);
  const link = new URL(location);
  link.search = new URLSearchParams(state.filter(([name, value]) => value && (name !== "show" || value !== usualFilter)));
  try {
    history.replaceState(null, "", link);
  } catch {
    // A mail program's preview has no address to change.
  }
}

function showRows() {
  const shown = listing.rows.slice(0, listing.limit);
  const focused = byId("table").contains(document.activeElement) && document.activeElement.hash;
  byId("table").tBodies[0].replaceChildren(...shown.map(tableRow));
  if (focused) [...byId("table").querySelectorAll("a")].find((a) => a.hash === focused)?.focus();
  byId("more").hidden = shown.length === listing.rows.length;
  byId("csv").hidden = !shown.length;
  byId("csv").textContent = `Save ${plural(listing.rows.length, "word")} as CSV`;
  byId("shown").textContent = shown.length
    ? `${whole(shown.length)} of ${plural(listing.rows.length, "word")}`
    : "No listed word matches.";
}

byId("csv").onclick = () => {
  const columns = [...Object.keys(data.table), ...(marks.size ? ["verdict", "note"] : [])];
  downloadCsv("words.csv", columns, listing.rows.map((row) => ({ ...row, ...marks.get(row.word) })));
};

for (const header of byId("table").querySelectorAll("[data-sort]")) {
  const column = header.dataset.sort;
  const sort = () => {
    listing.descending = listing.column === column ? !listing.descending : ["score", "uses"].includes(column);
    listing.column = column;
    relist();
  };
  header.replaceChildren(button(header.textContent, sort));
}

const sizes = new Map();

function offerFilters() {
  const chosen = byId("filter").value;
  const options = Object.entries(FILTERS).flatMap(([name, wanted]) => {
    if (!sizes.has(name) || ["Accepted", "Rejected"].includes(name)) sizes.set(name, rows.filter(wanted).length);
    const isOffered = sizes.get(name) || [chosen, "All words"].includes(name);
    return isOffered ? [new Option(`${name} (${whole(sizes.get(name))})`, name, false, name === chosen)] : [];
  });
  const texts = (all) => [...all].map(({ text }) => text).join();
  if (texts(options) !== texts(byId("filter").options)) byId("filter").replaceChildren(...options);
}

offerFilters();
if (rows.length <= 2 * PAGE) byId("filter").value = "All words";
const usualFilter = byId("filter").value;
const linked = new URLSearchParams(location.search);
for (const [name, id] of Object.entries(FIELDS)) {
  if (linked.has(name) && byId(id)) byId(id).value = linked.get(name);
}
byId("filter").value ||= usualFilter;
const [, minus, column] = linked.get("sort")?.match(/^(-?)(word|score|uses|year)$/) ?? [];
if (column) Object.assign(listing, { column, descending: Boolean(minus) });

// Someone who types a word wants to find it, whether or not it changed.
let filterBeforeSearch = null;
byId("search").oninput = () => {
  const filter = byId("filter");
  if (byId("search").value && filterBeforeSearch === null) {
    [filterBeforeSearch, filter.value] = [filter.value, "All words"];
  } else if (!byId("search").value && filterBeforeSearch !== null) {
    [filter.value, filterBeforeSearch] = [filterBeforeSearch, null];
  }
};
byId("controls").oninput = relist;
byId("controls").onsubmit = (event) => event.preventDefault();
byId("search").onkeydown = ({ key, isComposing, target }) => {
  const asTyped = data.served && listing.isUnlisted;
  const word = asTyped ? target.value.trim() : listing.rows[0]?.word;
  if (key === "Enter" && !isComposing && word) location.hash = linkTo(word);
};
byId("more").onclick = () => {
  const first = listing.limit;
  listing.limit = 2 * listing.limit + PAGE * 2;
  showRows();
  byId("table").tBodies[0].rows[first].querySelector("a").focus();
};
list();
