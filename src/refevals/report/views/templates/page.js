"use strict";
// The rows arrive drawn. This script only chooses which are in the table, and in what order.
const byId = (id) => document.getElementById(id);
const { noun, total, step, directions, values, kinds } = JSON.parse(byId("data").textContent);
const [table, form, more] = ["rows", "controls", "more"].map(byId);
const buttons = [...table.querySelectorAll("[data-sort]")];
const rows = [...table.tBodies, ...byId("further").content.children].map((node, at) => ({ node, at }));
const START = { text: "", kind: "", messages: false, by: null, sign: 1, limit: step };
// The history keeps the state, so that Back and Reload bring back the controls and rows together.
let state = { ...START, ...history.state };

const fold = (text) => text.normalize("NFKC").toLowerCase();
const figure = (number) => number.toLocaleString("en");

function textOf(row, selector) {
  row[selector] ??= fold([...row.node.querySelectorAll(selector)].map((n) => n.textContent).join("\n"));
  return row[selector];
}

function rank(row) {
  if (state.by === null) return row.at;
  if (state.by === "row") return row.node.dataset.row * state.sign;
  // A row without a score comes last either way. The filter for errors finds it.
  const value = values[state.by][row.at];
  return value === null ? Number.MAX_VALUE : value * state.sign;
}

function describe(shown, matching, held) {
  const all = kinds[state.kind]?.total ?? total;
  const what = (number) => `${figure(number)} ${noun}${number === 1 ? "" : "s"} ${state.kind}`.trim();
  const sorted = buttons.find((button) => button.dataset.sort === state.by);
  const order = sorted
    ? `${state.sign > 0 ? "lowest" : "highest"} ${sorted.textContent} first`
    : byId("count").dataset.order;
  const sentence = `Showing ${figure(shown)} of ${what(matching)}${state.text ? " matching the text" : ""}, ${order}`;
  if (held === all) return `${sentence}.`;
  return `${sentence}, among the ${figure(held)} on this page. In all there are ${what(all)}.`;
}

function show() {
  const held = kinds[state.kind]?.held.map((at) => rows[at]) ?? rows;
  const wanted = fold(state.text);
  const searched = state.messages ? ".data, .message" : ".data";
  const matching = held
    .filter((row) => !wanted || textOf(row, searched).includes(wanted))
    .sort((a, b) => rank(a) - rank(b) || a.at - b.at);
  const shown = matching.slice(0, state.limit);
  for (const body of [...table.tBodies]) body.remove();
  table.append(...shown.map((row) => row.node));
  byId("count").textContent = describe(shown.length, matching.length, held.length);
  more.hidden = shown.length === matching.length;
  for (const button of buttons) {
    const way = state.sign > 0 ? "ascending" : "descending";
    button.parentNode.setAttribute("aria-sort", button.dataset.sort === state.by ? way : "none");
  }
}

function restore() {
  byId("filter").value = state.text;
  byId("kind").value = state.kind;
  state.kind = byId("kind").value; // The file may have been written again without that kind.
  if (!buttons.some((button) => button.dataset.sort === state.by)) state.by = null;
  byId("messages").checked = state.messages;
  show();
}

function change(changes) {
  state = { ...state, limit: step, ...changes };
  show();
  history.replaceState(state, "");
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    const by = button.dataset.sort;
    change({ by, sign: by === state.by ? -state.sign : (directions[by] ?? 1) });
    if (table.getBoundingClientRect().top < 0) table.scrollIntoView();
  });
}
form.addEventListener("input", () =>
  change({ text: byId("filter").value, kind: byId("kind").value, messages: byId("messages").checked }),
);
form.addEventListener("reset", () => change(START));
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => change({ limit: state.limit + step }));
addEventListener("pageshow", restore);

const anyRowHas = (selector) => rows.some((row) => row.node.querySelector(selector));
byId("cut").hidden = !anyRowHas("span.gap");
byId("messages").parentNode.hidden = !anyRowHas(".message");
restore();
