"use strict";
// Finding a text in a row, and marking it there.
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("ς", "σ");
// A character with whatever folding would join to it: accents, kana's voicing signs, Hangul's parts.
const CLUSTER = /[^][\p{M}\uff9e\uff9f\u1160-\u11ff]*/gu;

function holds(row, selector, wanted) {
  row[selector] ??= [...row.node.querySelectorAll(selector)].map((part) => fold(part.textContent));
  return row[selector].some((text) => text.includes(wanted));
}

// A copy of the row in which every hit is marked, and no hit is folded away.
function withHits(row, selector, wanted) {
  const copy = row.node.cloneNode(true);
  for (const part of copy.querySelectorAll(selector)) {
    if (fold(part.textContent).includes(wanted)) markHits(part, wanted);
  }
  for (const gap of copy.querySelectorAll("label.gap")) {
    if (gap.querySelector(".hit")) gap.firstChild.checked = true;
  }
  for (const details of copy.querySelectorAll("details")) {
    if (details.querySelector(".hit")) details.open = true;
  }
  return copy;
}

// A hit may run over several nodes, and folding may change a text's length.
function markHits(part, wanted) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const sources = [];
  let folded = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { 0: cluster, index } of node.data.matchAll(CLUSTER)) {
      folded += fold(cluster);
      while (sources.length < folded.length) sources.push({ node, start: index, end: index + cluster.length });
    }
  }
  const ranges = [];
  for (let at = folded.indexOf(wanted); at >= 0; at = folded.indexOf(wanted, at + wanted.length)) {
    for (const source of sources.slice(at, at + wanted.length)) {
      const last = ranges.at(-1);
      if (last?.node === source.node && last.end >= source.start) last.end = source.end;
      else ranges.push({ ...source });
    }
  }
  for (const { node, start, end } of ranges.reverse()) {
    node.splitText(end);
    const hit = Object.assign(document.createElement("span"), { className: "hit" });
    const text = node.splitText(start);
    text.replaceWith(hit);
    hit.append(text);
  }
}

// A long text scrolls within its row.
function scrollToHits(table) {
  const firsts = [...table.querySelectorAll("div.data")].map((box) => [box, box.querySelector(".hit")]);
  const top = (element) => element.getBoundingClientRect().top;
  const moves = firsts.filter(([, hit]) => hit).map(([box, hit]) => [box, top(hit) - top(box) - box.clientHeight / 2]);
  for (const [box, distance] of moves) box.scrollTop += distance;
}
