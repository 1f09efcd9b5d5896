// Draws each <figure data-kind> from the page's chart of that kind and the data that it holds.
"use strict";

const drawn = new Map();
let specs;

const datasets = (figure) =>
  Object.fromEntries(
    Object.entries(readJson(figure.querySelector("script"))).map(([name, columns]) => [name, unpack(columns)]),
  );
const subjectOf = (figure) => (figure.closest("#word") ? byId("name").textContent : "");
const fileName = (figure) => [subjectOf(figure), figure.dataset.kind].filter(Boolean).join("-");

async function embed(figure, place, more) {
  specs ??= readJson(byId("specs"));
  const spec = {
    ...specs[figure.dataset.kind],
    datasets: datasets(figure),
    description: figure.querySelector("figcaption").firstChild.textContent,
    width: figure.clientWidth,
    height: Number(figure.dataset.height),
    autosize: { type: "fit-x", contains: "padding" },
    ...more,
  };
  return (await vegaEmbed(place, spec, { actions: false, renderer: "svg", logLevel: 1 })).view; // errors only
}

async function saveImage(figure) {
  const title = { text: subjectOf(figure) || document.title, anchor: "start", fontSize: 15 };
  const view = await embed(figure, make("div"), { title, background: "white" });
  download(`${fileName(figure)}.svg`, "image/svg+xml", await view.toSVG());
  view.finalize();
}

function saveNumbers(figure) {
  const rows = Object.values(datasets(figure))[0];
  const word = subjectOf(figure);
  const columns = Object.keys(rows[0] ?? {}).filter((name) => !["colour", "order"].includes(name));
  const named = rows.map((row) => ({ word, ...row }));
  downloadCsv(`${fileName(figure)}.csv`, word ? ["word", ...columns] : columns, named);
}

async function draw(figure) {
  const width = figure.clientWidth;
  if (figure.closest("details:not([open])")) return;
  if (!width || drawn.get(figure)?.width === width) return;
  drawn.get(figure)?.view?.finalize();
  const state = { width };
  drawn.set(figure, state);
  if (!figure.querySelector(".chart")) {
    const missing = make("p", { className: "notice" }, "This file was made without its figures.");
    figure.prepend(make("div", { className: "chart" }, window.vegaEmbed ? "" : missing));
    const image = window.vegaEmbed ? [quiet("Save as SVG", () => saveImage(figure)), " "] : [];
    figure.querySelector("figcaption").append(" ", ...image, quiet("Save the numbers", () => saveNumbers(figure)));
  }
  if (!window.vegaEmbed) return;
  state.view = await embed(figure, figure.querySelector(".chart"), { background: null });
  state.view.addEventListener("click", (_, item) => {
    if (item?.datum) document.dispatchEvent(new CustomEvent("pick", { detail: item.datum }));
  });
}

function drawFigures() {
  if (document.readyState === "loading") return; // the library comes last, so that the table need not wait for it
  for (const [figure, state] of drawn) {
    if (!figure.isConnected) {
      state.view?.finalize();
      drawn.delete(figure);
    }
  }
  document.querySelectorAll("figure[data-kind]").forEach(draw);
}

let resizing;
addEventListener("DOMContentLoaded", () => setTimeout(drawFigures));
addEventListener("toggle", drawFigures, true);
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawFigures, 150);
});
