// What the address shows: #word=WORD is a word, and anything else the overview.
"use strict";

const overviewTitle = document.title;
let left = null; // where the reader was in the overview

function route(event) {
  const word = new URLSearchParams(location.hash.slice(1)).get("word");
  if (word !== null && !byId("overview").hidden) left = { y: scrollY, at: document.activeElement };
  const returning = byId("overview").hidden && ["", "#words"].includes(location.hash);
  const stays = data.served && !byId("word").hidden && word === current?.row.word;
  byId("overview").hidden = word !== null;
  byId("word").hidden = word === null;
  document.title = word === null ? overviewTitle : `${word} · ${overviewTitle}`;
  if (stays) {
    if (current.periods) showUses().catch(complain);
  } else if (word !== null) {
    if (data.served) openWord(word);
    else showSavedWord(word);
    scrollTo(0, 0);
    if (event) byId("word").querySelector("h1").focus({ preventScroll: true });
  } else if (returning && left) {
    left.at.focus({ preventScroll: true });
    scrollTo(0, left.y);
  } else if (location.hash) {
    byId(location.hash.slice(1))?.querySelector("h1, h2")?.focus();
  }
  drawFigures();
}

addEventListener("hashchange", route);
document.addEventListener("pick", ({ detail: { word } }) => word === undefined || (location.hash = linkTo(word)));
route();
