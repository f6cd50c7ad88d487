// Shows the label of a heatmap's square or a chart's bar on hover and on focus. Each heatmap and chart is one
// tab stop, within which the arrow keys move.
"use strict";

const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true, ariaHidden: "true" });
document.body.append(tip);

const itemOf = (target) => target.closest?.("[data-tips] > [aria-label]");
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

function showTip(item) {
  tip.hidden = !item;
  if (!item) return;
  const [title, ...lines] = item.getAttribute("aria-label").split("\n");
  tip.replaceChildren(element("strong", title), ...lines.map((line) => {
    const row = element("p", "");
    row.append(...line.split(": ").map((part) => element("span", part)));
    return row;
  }));
  const box = item.getBoundingClientRect();
  const left = box.left + box.width / 2 - tip.offsetWidth / 2;
  const above = box.top - tip.offsetHeight - 10;
  tip.style.left = `${scrollX + Math.max(8, Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${scrollY + (above < 0 ? box.bottom + 10 : above)}px`;
}

function prepareTips() {
  for (const group of document.querySelectorAll("[data-tips]:not(:has([tabindex='0']))")) {
    group.lastElementChild?.setAttribute("tabindex", 0);
    group.parentElement.scrollLeft = group.parentElement.scrollWidth;
  }
}

document.addEventListener("pointerover", (event) => showTip(itemOf(event.target)));
document.addEventListener("focusin", (event) => showTip(itemOf(event.target)));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") showTip(null);
  const item = itemOf(event.target);
  if (!item) return;
  const items = [...item.parentElement.querySelectorAll(":scope > [aria-label]")];
  const [across, down] = item.parentElement.matches(".for-year") ? [7, 1] : [1, 7];
  const step = { ArrowLeft: -across, ArrowRight: across, ArrowUp: -down, ArrowDown: down, Home: -Infinity, End: Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  const next = items[Math.max(0, Math.min(items.indexOf(item) + step, items.length - 1))];
  next.setAttribute("tabindex", 0);
  next.focus();
  if (next !== item) item.setAttribute("tabindex", -1);
});
prepareTips();
