// What every page needs: elements, downloads, copying, and the theme.
"use strict";

const byId = (id) => document.getElementById(id);
const readJson = (element) => JSON.parse(element.textContent);

// Text is only ever added as text nodes, so nothing from a corpus can become markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Only for what our own templates made, in which all text is escaped.
const parsed = (html) => make("template", { innerHTML: html }).content;
const button = (label, onclick) => make("button", { type: "button", onclick }, label);
const quiet = (label, onclick) => Object.assign(button(label, onclick), { className: "quiet" });

function unpack(columns) {
  const lists = Object.entries(columns).map(([name, column]) => [
    name,
    Array.isArray(column) ? column : column.codes.map((code) => column.labels[code]),
  ]);
  return lists[0][1].map((_, index) => {
    const row = {};
    for (const [name, values] of lists) row[name] = values[index];
    return row;
  });
}

function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// A spreadsheet runs text that opens with = + - or @ as a formula, even in quotes.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${(/^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

function downloadCsv(name, columns, rows) {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
  download(name, "text/csv", `\ufeff${text}`); // Excel takes UTF-8 only with the mark
}

async function copy(control, text, citation) {
  const label = (control.label ??= control.textContent);
  const written = navigator.clipboard?.writeText(`“${text.trim()}” — ${citation}`) ?? Promise.reject();
  control.textContent = await written.then(() => "Copied", () => "The browser forbids copying");
  setTimeout(() => (control.textContent = label), 1500);
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light" : "Dark";
}

// Storage is refused where a file is shown inside a mail program.
function stored(act) {
  try {
    return act(localStorage);
  } catch {
    return null;
  }
}

const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
setTheme(stored((storage) => storage.getItem("semasia-theme")) ?? systemTheme);
byId("theme").onclick = () => {
  setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  stored((storage) => storage.setItem("semasia-theme", document.documentElement.dataset.theme));
};
