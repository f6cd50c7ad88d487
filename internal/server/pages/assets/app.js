// Makes the pages' changes through the API, keeps what was typed, and fetches what the warehouse has to answer.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

let undo;

// toast confirms a change and offers its undo, or shows a problem. With no message it goes away.
function toast(message, { isProblem, undoing } = {}) {
  const box = Object.assign(document.getElementById("toast"), { hidden: !message, className: isProblem ? "notice" : "" });
  box.querySelector("p").textContent = message ?? "";
  box.querySelector("[data-undo]").hidden = !(undo = undoing);
}

// on handles an event on any element that matches, and shows an error that the handler throws.
function on(type, selector, handle) {
  document.addEventListener(type, async (event) => {
    const target = event.target.closest?.(selector);
    try {
      if (target) await handle(target, event);
    } catch (error) {
      toast(error.message, { isProblem: true });
    }
  });
}

function debounced(work) {
  let timer;
  return (target) => new Promise((resolve) => {
    clearTimeout(timer);
    timer = setTimeout(() => resolve(work(target)), 300);
  });
}

// ask returns an answer with its text, or throws an error that a person can read.
async function ask(address, options) {
  let response;
  try {
    response = await fetch(address, options);
    response.content = await response.text();
  } catch {
    throw new Error("The server did not answer.");
  }
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type") === "application/json";
  const message = isOurs ? JSON.parse(response.content).error : `The server answered ${response.status}.`;
  throw Object.assign(new Error(response.status === 401 ? "You are signed out. Reload the page to sign in." : message), { status: response.status });
}

// api makes a call that, given a version, holds only while its subject still has it.
async function api({ method, path, body }, version) {
  const response = await ask(path, { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...(version && { "If-Match": version }) } });
  return { answer: JSON.parse(response.content || "{}"), version: response.headers.get("ETag"), location: response.headers.get("Location") };
}

const fetchPage = async (address) => new DOMParser().parseFromString((await ask(address)).content, "text/html");

// What was typed. It is kept for the tab, until it is saved or reverted.

const inputsOf = (form) => all("[name]:not([type=hidden])", form);
const savedText = (input) => input.defaultValue ?? (input.querySelector("[selected]") ?? input.options[0]).value;
const itemsOf = (text) => (text.match(/("[^"]*"|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
const forget = (form) => sessionStorage.removeItem(form.dataset.draft);

function keep(form) {
  const typed = inputsOf(form).filter((input) => input.value !== savedText(input));
  sessionStorage.setItem(form.dataset.draft, JSON.stringify(typed.map((input) => [input.name, savedText(input), input.value])));
}

// restore puts typed values back. It merges a list that someone else has changed since, and tells of any such change.
function restore(form) {
  const notes = [];
  for (const [name, was, typed] of JSON.parse(sessionStorage.getItem(form.dataset.draft)) ?? []) {
    const input = form.elements[name];
    if (!input) continue;
    const saved = savedText(input);
    input.value = typed;
    if (saved === was || saved === typed) continue;
    notes.push(`Someone else has set ${name} to ${saved || "nothing"}.`);
    if (input.dataset.kind !== "array") continue;
    const [before, theirs, mine] = [was, saved, typed].map(itemsOf);
    input.value = [...new Set([...theirs, ...mine])].filter((item) => !before.includes(item) || (theirs.includes(item) && mine.includes(item))).join(", ");
  }
  keep(form);
  return notes;
}

on("submit", ".who", () => sessionStorage.clear());
addEventListener("pageshow", () => document.querySelector("[data-date]")?.reset());

// Keeping a page current

// prepare readies what has just come from the server, and returns what restore has to tell.
function prepare() {
  const notes = all("form[data-draft]").flatMap(restore);
  all("form.check [name=rule]").forEach(showInputsOfRule);
  showTip(null);
  prepareTips();
  for (const figure of all("[data-counted]")) {
    fetchPage(figure.dataset.counted).then((page) => {
      figure.replaceWith(page.querySelector("figure"));
      prepareTips();
    }, (error) => {
      figure.removeAttribute("aria-busy");
      figure.querySelector(".source").textContent = `The chart could not be counted. ${error.message}`;
    });
  }
  for (const block of all("[data-sql]")) {
    api({ path: block.dataset.sql }).then(({ answer }) => (block.textContent = answer.sql), (error) => (block.textContent = error.message));
  }
  all("[data-backtest=true]").forEach(backtest);
  return notes.join(" ");
}

async function refresh() {
  const address = location.href;
  const fresh = await fetchPage(address);
  if (address !== location.href) return "";
  fresh.getElementById("more")?.toggleAttribute("open", Boolean(document.querySelector("#more[open]")));
  for (const part of all("#config, [data-refresh]")) part.replaceWith(fresh.getElementById(part.id));
  return prepare();
}

function showCheck(id) {
  const address = new URL(location);
  id ? address.searchParams.set("check", id) : address.searchParams.delete("check");
  history.replaceState(null, "", address);
}

const outOfDate = "The server does not answer, so this page may be out of date.";

setInterval(async () => {
  const isInUse = isChanging || document.querySelector(".menu[open], [data-live] button:hover") || document.activeElement.closest("[data-live] form");
  if (isInUse || !document.querySelector("[data-live]")) return;
  try {
    const notes = await refresh();
    if (notes || document.querySelector("#toast p").textContent === outOfDate) toast(notes, { isProblem: true });
  } catch (error) {
    error.status === 401 ? location.reload() : toast(outOfDate, { isProblem: true });
  }
}, 60_000);

on("input", "[data-search]", debounced((form) => {
  history.replaceState(null, "", "?" + new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
  return refresh();
}));

// Changes

let isChanging = false;

// The second click of a double click would land on whatever has taken the first one's place.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, [data-act]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

// change does one piece of work at a time, and then shows the page anew with the work's confirmation and undo.
async function change(event, work) {
  event.preventDefault();
  if (isChanging) return;
  isChanging = document.body.classList.toggle("changing", true);
  try {
    const { done, undoing, isProblem } = await work();
    const notes = await refresh().catch(() => outOfDate);
    toast(`${done} ${notes}`.trim(), { undoing, isProblem });
  } catch (error) {
    if (error.status !== 412) throw error;
    toast(`Nothing was changed: ${error.message}. The page now shows it as it is. ${await refresh()}`.trim(), { isProblem: true });
  } finally {
    isChanging = document.body.classList.toggle("changing", false);
  }
}

// perform makes calls, each on the version that the one before it left.
async function perform(calls, version) {
  let last = { version };
  for (const call of calls) last = await api(call, last.version);
  return last;
}

on("click", "[data-act]", (control, event) => change(event, async () => {
  const action = JSON.parse(control.dataset.act);
  const { answer, version } = await perform(action.do, action.version);
  return { done: `${action.done} ${answer.advice ?? ""}`, undoing: action.undo && (() => perform(action.undo, version)) };
}));

on("click", "[data-undo]", (_, event) => change(event, async () => {
  await undo();
  return { done: "Undone." };
}));

on("submit", "[data-assign]", (form, event) => change(event, async () => {
  const input = form.elements.assignee;
  const assign = (assignee, version) => api({ method: "PUT", path: form.getAttribute("action"), body: { assignee } }, version);
  const { answer, version } = await assign(input.value.trim(), form.dataset.version);
  forget(form);
  return { done: `Assigned anomaly ${answer.id} to ${answer.assignee ?? "nobody"}.`, undoing: () => assign(input.defaultValue, version) };
}));

on("submit", "[data-mute]", (form, event) => change(event, async () => {
  const given = new FormData(form);
  const body = { tables: given.getAll("table"), checks: given.getAll("check"), for: given.get("for"), reason: given.get("reason") };
  const { answer } = await api({ method: "POST", path: "/api/mutes", body });
  forget(form);
  return { done: `Muted ${body.checks.join(", ")} for ${body.for}.`, undoing: () => api({ method: "DELETE", path: `/api/mutes/${answer.id}` }) };
}));

// A run may take long, so other changes go on meanwhile.
on("click", "[data-run]", async (button) => {
  const label = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Running…" });
  try {
    let { answer: run } = await api({ method: "POST", path: button.dataset.run, body: button.value ? { tables: [button.value] } : {} });
    while (run.state === "running") run = (await api({ path: `/api/runs/${run.id}` })).answer;
    const counted = run.tables?.[0];
    const statuses = Object.entries(Object.groupBy(run.results, (result) => result.status)).map(([status, some]) => `${some.length} ${status}`);
    const problem = run.error ?? counted?.message;
    const done = counted ? `Counted ${plural(counted.count ?? 0, "row")} in ${counted.table}.` : `Ran ${plural(run.results.length, "check")}: ${statuses.join(", ")}.`;
    toast(`${problem ?? done} ${await refresh()}`.trim(), { isProblem: problem });
  } finally {
    Object.assign(button, { disabled: false, textContent: label });
  }
});

on("click", "html", (_, event) => all("details.menu[open]").forEach((menu) => (menu.open = menu.contains(event.target))));
on("keydown", "details.menu", (menu, event) => (menu.open &&= event.key !== "Escape"));
on("click", "[data-dismiss]", () => toast(null));

// A check's form

function valueOf(input, spelled) {
  const text = spelled.trim();
  if (input.dataset.kind === "array") return itemsOf(text);
  // Any other spelling of a number goes as text, for the server to read exactly or to refuse.
  if (["number", "integer"].includes(input.dataset.kind) && String(Number(text)) === text && isFinite(text)) return Number(text);
  if (input.dataset.kind === "boolean" && text) return text === "true";
  return text || null;
}

// A key that has several inputs is sent whole.
const keyOf = (input) => input.name.split(".")[0];

// callOf leaves out of an update what was not touched. With savedText, it gives the call that undoes the update.
function callOf(form, query = "", textOf = (input) => input.value) {
  const { table, method } = form.dataset;
  const body = table ? { table, properties: {} } : { properties: {} };
  const inputs = all("label:not([hidden]) > [name]", form);
  const touched = inputs.filter((input) => table || input.value !== savedText(input)).map(keyOf);
  for (const input of inputs.filter((input) => touched.includes(keyOf(input)))) {
    const [key, part] = input.name.split(".");
    const [keys, value] = [input.closest("[data-property]") ? body.properties : body, valueOf(input, textOf(input))];
    keys[key] = part ? { ...keys[key], [part]: value } : value;
  }
  return { method, path: form.getAttribute("action") + query, body };
}

// speaker returns a function that writes into a part of a form, until a newer one does.
function speaker(part) {
  const say = (className, ...content) => {
    if (part.speaker !== say) return;
    part.dataset.state = className;
    part.replaceChildren(...content);
  };
  return (part.speaker = say);
}

function showInputsOfRule(select) {
  for (const label of all("[data-rules]", select.form)) label.hidden = !label.dataset.rules.split(" ").includes(select.value);
}

on("input", "form.check [name=rule]", showInputsOfRule);

// Inferred bounds exclude a comparison and a max age. Beside a comparison, min and max mean something else.
on("input", "form.check :is([name=comparison], [name=max_age], [name=bounds])", ({ form, name, value }) => {
  const fixed = form.elements.comparison?.value ? ["comparison", "min", "max"] : ["max_age"];
  for (const other of name === "bounds" ? fixed : ["bounds", "direction", "sensitivity"]) if (value && form.elements[other]) form.elements[other].value = "";
});

on("input", "form[data-draft]", keep);

on("reset", "form.check", (form) => {
  forget(form);
  for (const part of all("output, .backtest", form)) speaker(part)("");
});

on("input", "form.check", (form) => {
  delete form.dataset.submitted;
  speaker(form.querySelector(".backtest"))("");
});

on("input", "form.check", debounced(async (form) => {
  if (form.dataset.submitted) return;
  const say = speaker(form.querySelector("output"));
  await api(callOf(form, "?dry_run=true")).then(() => say("valid", "✓ Valid"), (error) => say("refused", `✕ ${error.message}`));
}));

on("submit", "form.check", (form, event) => change(event, async () => {
  form.dataset.submitted = true;
  const say = speaker(form.querySelector("output"));
  const { answer, version, location: address } = await api(callOf(form), form.dataset.version).catch((error) => {
    say("refused", `✕ Not saved: ${error.message}`);
    throw error;
  });
  const reverse = address ? { method: "DELETE", path: address } : callOf(form, "", savedText);
  forget(form);
  showCheck(answer.id);
  return { done: `${address ? "Created" : "Saved"} ${answer.id}.`, undoing: () => api(reverse, version).then(() => address && showCheck(null)) };
}));

on("click", "[data-delete]", ({ form }, event) => confirm("Delete this check from the config? Its results and anomalies stay.") && change(event, async () => {
  const path = form.getAttribute("action");
  const { answer: check } = await api({ path });
  await api({ method: "DELETE", path }, form.dataset.version);
  for (const input of all("[data-property] > [name]", form)) check.properties[keyOf(input)] ??= null; // or its template's would show through
  forget(form);
  showCheck(null);
  return { done: `Deleted ${check.id}.`, undoing: () => api({ method: "POST", path: "/api/quality-checks", body: check }).then(() => showCheck(check.id)) };
}));

// backtest shows what the check would have said of the last days, as it stands in the form.
async function backtest({ form }) {
  const say = speaker(form.querySelector(".backtest"));
  say("", "Backtesting…");
  try {
    const days = (await api(callOf(form, "?dry_run=true&backtest=true"))).answer.backtest;
    const kindOf = ({ status }) => ({ fail: "bad", warn: "bad", skipped: "none" })[status] ?? "ok";
    const { ok = [], bad = [], none = [] } = Object.groupBy(days, kindOf);
    const strip = Object.assign(element("div", ""), { className: "heatmap for-month" });
    strip.append(...days.map((day) => Object.assign(element("i", ""), { className: `square ${kindOf(day)}`, title: `${day.day}: ${day.message}` })));
    const verdict = `It would have failed on ${bad.length} of the last ${days.length} days, and passed on ${ok.length}.`;
    const notable = bad.length ? bad.slice(-3) : none.slice(-1);
    say("done", element("strong", verdict), strip, ...notable.map((day) => element("p", `${day.day}: ${day.message}`)));
  } catch (error) {
    say("refused", `✕ ${error.message}`);
  }
}

on("click", "[data-backtest]", backtest);

on("submit", "form.explain", async (form, event) => {
  event.preventDefault();
  const say = speaker(form.querySelector(".backtest"));
  const query = new URLSearchParams(itemsOf(form.elements.by.value).map((column) => ["by", column]));
  say("", "Asking the warehouse…");
  await fetchPage(`${form.getAttribute("action")}?${query}`).then((page) => say("done", ...page.body.firstChild.children), (error) => say("refused", `✕ ${error.message}`));
});

on("click", "[data-opens]", (button) => document.getElementById(button.dataset.opens).showModal());
on("click", "[data-closes]", (button) => button.closest("dialog").close());

toast(prepare(), { isProblem: true });
