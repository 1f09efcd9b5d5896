// The page from which texts are compared.
"use strict";

function choices(form) {
  const { kind, earlier, later, every, lang, recipe } = Object.fromEntries(new FormData(form));
  const periods = [earlier.trim(), later.trim()].filter(Boolean).join(",");
  return { kind, periods, every: every ? Number(every) : null, lang, recipe };
}

function prepare(form) {
  const names = new Intl.DisplayNames(["en"], { type: "language" });
  const [other, ...languages] = form.lang.options;
  for (const option of languages) option.text = names.of(option.value);
  form.lang.replaceChildren(other, ...languages.sort((a, b) => a.text.localeCompare(b.text)));
  form.lang.value = "";
  let latest;
  form.oninput = async () => {
    const chosen = (latest = choices(form));
    for (const part of form.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== chosen.kind;
    const found = await ask("command", chosen).catch(() => null);
    if (found && chosen === latest) byId("command").textContent = found.command;
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    say("");
    event.submitter.disabled = true;
    await ask("run", choices(form), "POST").then(() => location.assign("."), complain);
    event.submitter.disabled = false;
  };
  form.oninput();
}

ask("texts").then(
  ({ html }) => {
    byId("read").replaceChildren(parsed(html));
    prepare(byId("choices"));
  },
  (error) => byId("read").replaceChildren(make("p", { className: "notice" }, error.message)),
);
