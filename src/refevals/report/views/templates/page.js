"use strict";
// Users' text only ever goes into text nodes.
const { rows, directions, signed } = JSON.parse(document.getElementById("data").textContent);
const [filter, noted, count, more] = ["filter", "noted", "count", "more"].map((id) =>
  document.getElementById(id),
);
const headers = [...document.querySelectorAll("#rows th")];
const PAGE = 100;
let sort = { by: String(directions.length - 1), sign: directions.at(-1) };
let limit = PAGE;

for (const row of rows) {
  const texts = row.texts.map((pieces) => pieces.join(""));
  row.searched = [row.question, ...texts, ...row.notes].join("\n").toLowerCase();
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function draw(row) {
  const texts = row.texts.map((pieces, at) => {
    const mark = at === row.texts.length - 1 ? "ins" : "del";
    const nodes = pieces.map((piece, i) => (i % 2 && piece ? element(mark, "", piece) : piece));
    return element("td", "text", element("bdi", "", ...nodes));
  });
  if (row.question) texts[0].prepend(element("div", "note", row.question));
  texts.at(-1).append(...row.notes.map((note) => element("div", "note", note)));
  const scores = row.scores.map((score) =>
    element("td", "", score === null ? "n/a" : (signed && score > 0 ? "+" : "") + score.toFixed(3)),
  );
  const cells = [element("td", "", row.index), ...texts, ...scores];
  cells.forEach((cell, at) => (cell.dataset.label = headers[at].textContent));
  return element("tr", "", ...cells);
}

function rank(row) {
  if (sort.by === "index") return row.index * sort.sign;
  // A row that failed counts as the worst.
  return (row.scores[sort.by] ?? -Number.MAX_VALUE * directions[sort.by]) * sort.sign;
}

function show(newLimit = PAGE) {
  limit = newLimit;
  const wanted = filter.value.toLowerCase();
  const matching = rows
    .filter((row) => row.searched.includes(wanted) && (!noted.checked || row.notes.length))
    .sort((a, b) => rank(a) - rank(b) || a.index - b.index);
  document.querySelector("#rows tbody").replaceChildren(...matching.slice(0, limit).map(draw));
  count.textContent = `Showing ${Math.min(limit, matching.length)} of ${matching.length}`;
  more.hidden = limit >= matching.length;
  for (const header of headers) {
    const active = header.querySelector("button")?.dataset.sort === sort.by;
    header.setAttribute("aria-sort", !active ? "none" : sort.sign > 0 ? "ascending" : "descending");
  }
}

for (const button of document.querySelectorAll("[data-sort]")) {
  button.addEventListener("click", () => {
    const by = button.dataset.sort;
    sort = { by, sign: by === sort.by ? -sort.sign : (directions[by] ?? 1) };
    show();
  });
}
filter.addEventListener("input", () => show());
noted.addEventListener("change", () => show());
more.addEventListener("click", () => show(limit + PAGE));
show();
