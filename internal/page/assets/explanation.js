
function drawPlan({ heading, levels }) {
  const compared = levels.length > 1;
  return el("section", "plan", heading && el("h2", "heading", heading),
    compared && drawComparison(levels),
    el("div", "levels", levels.map(drawLevel), !compared && drawProbes(levels[0])));
}

function drawLevel({ isolation, summary, indexes = [], lines, table_locks = [], warnings = [] }) {
  return el("div", "card level", el("h2", "heading", isolation), remark(summary),
    warnings.map(({ cause, text }) => remark({ text: `Note: ${cause}`, tone: "waiting", details: [text] })),
    indexes.map((index, at) => el("div", "", drawLine(lines[at]), drawIntervals(index), index.locks.map(drawLock))),
    table_locks.length > 0 && el("div", "", table_locks.map(drawLock)));
}

function drawIntervals({ intervals, more_intervals = 0 }) {
  const shown = intervals.slice(0, 6);
  const more = intervals.length + more_intervals - shown.length;
  return el("p", "intervals", shown.map(({ mode, text }) => [el("code", "place", `${mode} ${text}`), " "]), more && `and ${more.toLocaleString("en")} more`);
}

function drawLock({ mode, covers, implicit, why }) {
  return el("div", "reason single", el("div", "", el("code", "mode", mode), " on ", covers, implicit && el("span", "tag", "implicit")), el("div", "why", why));
}

const blockerText = ({ mode, covers, table, index }) => `${mode} on ${covers}${index ? ` in ${table}.${index}` : ""}`;
const verdict = (probe) => (probe.waits ? "would wait" : probe.error ? "would fail" : "would not wait");
const verdictTag = (probe) => el("span", `tag ${probe.waits ? "waiting" : probe.error ? "bad" : "good"}`, verdict(probe));

function drawProbes({ against = [], probes = [] }) {
  const row = (probe) =>
    el("div", "reason probe", verdictTag(probe), el("code", "", probe.sql), el("div", "why", probe.blocker ? `for ${blockerText(probe.blocker)}` : probe.error));
  const card = (title, list) => list.length > 0 && el("div", "card", el("h2", "heading", title), list.map(row));
  return el("div", "stack", card("The statements that you asked about", against), card("Other sessions, meanwhile", probes.toSorted((a, b) => b.waits - a.waits)));
}

// All levels have the same statements, in the same order.
function drawComparison(levels) {
  const all = ({ against = [], probes = [] }) => [...against, ...probes];
  const rows = all(levels[0]).map(({ sql }, at) => [el("code", "", sql), ...levels.map((level) => verdictTag(all(level)[at]))]);
  const head = ["Other sessions, meanwhile", ...levels.map(({ isolation }) => isolation)];
  return rows.length > 0 && el("div", "card scroll", table("comparison", [head, ...rows]));
}
