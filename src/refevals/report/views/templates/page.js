// The rows arrive drawn. This script only chooses which are in the table, and in what order.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { noun, step, directions, values } = data;
const [kinds, selections] = [new Map(data.kinds), new Map(data.selections)];
const [table, form, more, chip] = ["rows", "controls", "more", "selection"].map(byId);
const buttons = [...table.querySelectorAll("[data-sort]")];
const further = byId("further").textContent;
const parser = document.createElement("template");
const rows = [...table.tBodies, ...further.split(/(?=<tbody)/).filter((html) => html.trim())].map((source, at) => ({
  at,
  get node() {
    if (typeof source === "string") {
      parser.innerHTML = source;
      source = parser.content.firstElementChild;
    }
    return source;
  },
}));
const everything = {
  held: rows.map((row) => row.at),
  total: data.total,
  ofKind: [...kinds.values()].map((kind) => kind.total),
};
// The address keeps the state, so that Back, Reload and a copied link all bring it back.
const START = { rows: "", kind: "", text: "", messages: "", sort: "", descending: "" };
let state = START;
let matching = [];
let remarks = [];

const figure = (number) => number.toLocaleString("en");
const counted = (number) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const ofKind = (number) => `${counted(number)} ${state.kind}`.trim();
const searched = () => (state.messages ? ".data, .message" : ".data");
const sorter = () => buttons.find((button) => button.dataset.name === state.sort);
const stateIn = (address) => new URLSearchParams(address.slice(1));

function sorted(list) {
  const by = sorter()?.dataset.sort;
  if (by === undefined) return list;
  const sign = state.descending ? -1 : 1;
  // A row without a score comes last either way. The filter for errors finds it.
  const rank = (row) => {
    const value = by === "row" ? row.node.dataset.row : values[by][row.at];
    return value === null ? Number.MAX_VALUE : value * sign;
  };
  return list.sort((a, b) => rank(a) - rank(b) || a.at - b.at);
}

function choose() {
  const selection = selections.get(state.rows) ?? everything;
  const kind = new Set(kinds.get(state.kind)?.held ?? everything.held);
  const held = selection.held.filter((at) => kind.has(at)).map((at) => rows[at]);
  const wanted = fold(state.text);
  const found = (row) => !wanted || holds(row, searched(), wanted);
  matching = sorted(held.filter(found));

  const totals = [selection.total, ...selection.ofKind];
  const all = totals[[...kinds.keys()].indexOf(state.kind) + 1];
  const cut = held.filter((row) => !found(row) && row.node.querySelector("span.gap")).length;
  remarks = [
    held.length === all ? "." : `, among the ${figure(held.length)} on this page. In all there are ${ofKind(all)}.`,
    cut ? ` In ${counted(cut)} more, parts of long texts are not in this page and were not searched.` : "",
    state.rows && selection === everything ? ` This page has no line “${state.rows}”.` : "",
  ];
  [...byId("kind").options].forEach((option, at) => {
    option.text = option.text.replace(/\([\d,]+\)$/, `(${figure(totals[at])})`);
  });
}

function showMore() {
  const from = table.tBodies.length;
  const wanted = fold(state.text);
  const next = matching.slice(from, from + step);
  table.append(...next.map((row) => (wanted ? withHits(row, searched(), wanted) : row.node)));
  if (wanted) scrollToHits(table);
  more.hidden = table.tBodies.length === matching.length;
  const order = sorter() ? `${state.descending ? "highest" : "lowest"} ${state.sort} first` : byId("count").dataset.order;
  byId("count").textContent = [
    `Showing ${figure(table.tBodies.length)} of ${ofKind(matching.length)}`,
    selections.has(state.rows) ? ` for “${state.rows}”` : "",
    state.text ? ` matching the text “${state.text}”` : "",
    `, ${order}`,
    ...remarks,
  ].join("");
  return table.tBodies[from];
}

function show() {
  choose();
  for (const body of [...table.tBodies]) body.remove();
  showMore();
  // The defaults are set too, since WebKit returns to them on Back.
  if (byId("filter").value !== state.text) byId("filter").value = state.text;
  byId("filter").defaultValue = state.text;
  for (const option of byId("kind").options) option.defaultSelected = option.value === state.kind;
  byId("kind").value = state.kind;
  byId("messages").checked = byId("messages").defaultChecked = Boolean(state.messages);
  chip.hidden = !selections.has(state.rows);
  chip.firstChild.textContent = state.rows;
  for (const link of document.querySelectorAll(".grid [aria-current]")) link.removeAttribute("aria-current");
  for (const link of state.rows ? document.querySelectorAll(".grid a") : []) {
    if (stateIn(link.hash).get("rows") === state.rows) link.setAttribute("aria-current", "true");
  }
  for (const button of buttons) {
    const way = state.descending ? "descending" : "ascending";
    button.parentNode.setAttribute("aria-sort", button === sorter() ? way : "none");
  }
}

function restore() {
  const given = stateIn(location.hash);
  state = Object.fromEntries(Object.keys(START).map((key) => [key, given.get(key) ?? ""]));
  if (!kinds.has(state.kind)) state.kind = ""; // The file may have been written again without it.
  show();
}

function change(changes, keep = "replaceState") {
  state = { ...state, ...changes };
  show();
  history[keep](null, "", `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`);
}

function goToRows() {
  byId("listing").focus({ preventScroll: true });
  byId("listing").scrollIntoView();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link =
    target.closest("a[href^='#rows=']") ??
    target.closest(".grid td")?.querySelector("a") ??
    target.closest(".grid:not(.matrix) .leads")?.querySelector(".text a");
  const isSelectingText = !target.closest("a") && !getSelection().isCollapsed;
  if (!link || isSelectingText || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  change({ rows: stateIn(link.hash).get("rows"), text: "" }, "pushState");
  goToRows();
});
for (const button of buttons) {
  button.addEventListener("click", () => {
    const descending = button === sorter() ? !state.descending : directions[button.dataset.sort] < 0;
    change({ sort: button.dataset.name, descending: descending ? "1" : "" });
    if (table.getBoundingClientRect().top < 0) table.scrollIntoView();
  });
}
for (const type of ["input", "change"]) {
  form.addEventListener(type, () => {
    const now = { text: byId("filter").value, kind: byId("kind").value, messages: byId("messages").checked ? "1" : "" };
    if (Object.keys(now).some((key) => now[key] !== state[key])) change(now);
  });
}
form.addEventListener("reset", () => change(START));
form.addEventListener("submit", (event) => event.preventDefault());
chip.addEventListener("click", () => {
  change({ rows: "" }, "pushState");
  goToRows();
});
byId("jump").addEventListener("click", (event) => {
  event.preventDefault();
  goToRows();
});
more.addEventListener("click", () => {
  const first = showMore();
  first.tabIndex = -1;
  first.focus();
});
addEventListener("hashchange", restore);
addEventListener("pageshow", (event) => event.persisted && restore());

byId("messages").parentNode.hidden = !table.querySelector(".message") && !further.includes('<bdi class="message"');
restore();
if (state.rows || state.kind || state.text) byId("listing").scrollIntoView();
