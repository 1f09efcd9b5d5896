// Requests to the workbench's server, with progress and errors shown.
"use strict";

const activity = document.getElementById("activity");
let waiting = 0;

function say(message) {
  const box = document.getElementById("message");
  box.hidden = !message;
  box.firstElementChild.textContent = message ?? "";
}
document.querySelector("#message button").onclick = () => say("");

async function showProgress() {
  if (!waiting) return;
  const state = await fetch("progress").then((answer) => answer.json(), () => ({}));
  if (!waiting) return;
  const bar = activity.querySelector("progress");
  activity.querySelector("span").textContent = `${state.step ?? "Working"}…`;
  if (state.total) Object.assign(bar, { max: state.total, value: state.done });
  else bar.removeAttribute("value");
  activity.hidden = false;
  activity.timer = setTimeout(showProgress, 400);
}

// Resolves to the answer. A failure has the server's message and its status.
async function ask(path, values = {}, method = "GET") {
  const filled = Object.entries(values).filter(([, value]) => value !== "" && value !== null);
  const [address, body] =
    method === "GET" ? [`${path}?${new URLSearchParams(filled)}`] : [path, JSON.stringify(values)];
  if (!waiting++) activity.timer = setTimeout(showProgress, 400);
  try {
    const answer = await fetch(address, { method, body }).catch(() => {
      throw new Error("The workbench has stopped. Start it again with semasia serve; all that was saved is kept.");
    });
    const isJson = answer.headers.get("content-type") === "application/json";
    if (answer.ok) return await (isJson ? answer.json() : answer.blob());
    const message = isJson ? (await answer.json()).error : await answer.text();
    throw Object.assign(new Error(message), { status: answer.status });
  } finally {
    if (!--waiting) {
      clearTimeout(activity.timer);
      activity.hidden = true;
    }
  }
}

const complain = (error) => say(error.message);
