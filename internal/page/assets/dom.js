"use strict";

const $ = (selector) => document.querySelector(selector);

// Children that are strings become text nodes, so nothing is ever parsed as HTML.
function el(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  return fill(node, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

// place puts a node in a grid. Rows and columns count from 1.
function place(node, row, column, span = 1) {
  node.style.gridArea = `${row} / ${column} / auto / span ${span}`;
  return node;
}

// Each session has a name, a shape and a colour, so that none of them has to do alone.
const shapes = [
  "M0-9A9 9 0 1 1 0 9A9 9 0 1 1 0-9Z",
  "M-8-8H8V8H-8Z",
  "M0-10L10 0L0 10L-10 0Z",
  "M0-9L10 8H-10Z",
  "M-5-9H5L10 0L5 9H-5L-10 0Z",
  "M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3Z",
];
let sessions = [];

const styleOf = (session) => Math.max(0, sessions.indexOf(session)) % shapes.length;
const hue = (session) => `s${styleOf(session)}`;

function badge(session) {
  const shape = svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": true }, svg("path", { d: shapes[styleOf(session)] }));
  return el("span", `badge ${hue(session)}`, shape, session);
}

function remark({ session, text, tone = "", details = [] }) {
  return el("div", `remark ${tone}`, el("p", "", session && [badge(session), " "], text), details.map((line) => el("p", "detail", line)));
}

function table(classes, [head, ...rows]) {
  const row = (tag, cells) => el("tr", "", cells.map((cell) => el(tag, "", cell)));
  return el("table", classes, el("thead", "", row("th", head)), el("tbody", "", rows.map((cells) => row("td", cells))));
}

// reveal scrolls a box, and never the window, until a node in it can be seen.
function reveal(box, node, margin = 48) {
  if (!node) return;
  const outer = box.getBoundingClientRect();
  const inner = node.getBoundingClientRect();
  const shift = (before, after) => (before < margin ? before - margin : after < margin ? Math.min(margin - after, before - margin) : 0);
  box.scrollTop += shift(inner.top - outer.top, outer.bottom - inner.bottom);
  box.scrollLeft += shift(inner.left - outer.left, outer.right - inner.right);
}
