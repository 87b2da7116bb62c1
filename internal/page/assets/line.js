
// An index is a grid: a column of names, and then two columns for each point, its gap and its record.
const gapColumn = (at) => 2 + 2 * at;
const hasGap = (mark) => mark.kind === "gap" || mark.kind === "next-key";
const hasRecord = (mark) => mark.kind === "record" || mark.kind === "next-key";
const identity = (line, point, mark) => JSON.stringify([line.name, point.label, mark.session, mark.text, mark.state]);

const marksOf = (line) => line.points.flatMap((point, at) => (point.marks ?? []).map((mark) => ({ point, at, mark })));

// known, if given, has the identities of the marks that were there a moment ago.
function drawLine(line, known) {
  const grid = el("div", "grid", el("div", "corner"), place(el("div", "end", line.start), 1, 2), line.points.map((point, at) => drawPoint(line, point, at)));
  grid.style.gridTemplateColumns = `max-content ${line.points.map((point, at) => columnsOf(line.points[at - 1], point)).join(" ")}`;
  let row = 3;
  for (const session of sessions) {
    const lanes = lanesOf(marksOf(line).filter(({ mark }) => mark.session === session));
    const name = place(el("div", "name", badge(session)), row, 1);
    name.style.gridRowEnd = `span ${lanes.length}`;
    grid.append(name, place(el("div", "lane"), row, 1, 1 + 2 * line.points.length));
    for (const lane of lanes) {
      grid.append(...lane.map((entry) => drawMark(line, entry, row, known && !known.has(identity(line, entry.point, entry.mark)))).flat());
      row++;
    }
  }
  for (const guide of grid.querySelectorAll(".guide, .unknown")) guide.style.gridRow = `2 / ${row}`;
  const caption = el("figcaption", "", el("b", "", line.name), " by ", line.fields.join(", "));
  return el("figure", "line", caption, el("div", "scroll", grid));
}

// A label is wider than its record's column, so that bars meet, and the gaps make room for it.
function columnsOf(previous, point) {
  const width = (point) => (point?.folded ? 0 : Math.min(24, [...(point?.label ?? "")].reduce((sum, c) => sum + (c > "\u2e7f" ? 2 : 1), 0)));
  const room = (0.52 * (width(previous) + width(point))) / 2 + (previous ? -0.7 : 1);
  return `minmax(${Math.max(1.4, room, point.marks?.some((mark) => mark.kind === "insert intention") ? 4.6 : 0)}rem, 1fr) ${point.folded ? "max-content" : "1.7rem"}`;
}

function drawPoint(line, point, at) {
  const column = gapColumn(at) + 1;
  const axis = place(el("div", "axis"), 2, column - 1, 2);
  if (point.folded) {
    const text = `${point.folded.toLocaleString("en")} more${point.mixed ? ", not drawn" : ""}`;
    const unknown = point.mixed && place(el("div", "unknown"), 2, column - 1, 3);
    return [unknown, axis, place(el("div", "key folded", text), 1, column), place(el("div", "dots", "···"), 2, column)];
  }
  const sort = at === line.points.length - 1 ? "supremum" : point.deleted ? "deleted" : "";
  const key = el("div", `key ${sort}`, point.label);
  key.title = { supremum: "the supremum", deleted: `${point.label}, delete-marked` }[sort] ?? point.label;
  return [axis, place(el("div", "guide"), 2, column), place(key, 1, column), place(el("div", `tick ${sort}`), 2, column)];
}

// A session's marks share a lane unless they would cover each other.
function lanesOf(entries) {
  const inGap = (mark) => mark.kind !== "record";
  const overlap = (a, b) => a.at === b.at && ((inGap(a.mark) && inGap(b.mark)) || (hasRecord(a.mark) && hasRecord(b.mark)));
  const lanes = [[]];
  for (const entry of entries) {
    const lane = lanes.find((others) => !others.some((other) => overlap(entry, other)));
    if (lane) lane.push(entry);
    else lanes.push([entry]);
  }
  return lanes;
}

function drawMark(line, { point, at, mark }, row, fresh) {
  const part = (sort, column, text) => {
    const node = el("div", `mark ${sort} ${mark.state} mode-${mark.mode} ${hue(mark.session)} ${fresh ? "fresh" : ""}`, el("span", "", text));
    node.title = `${mark.session}: ${mark.text} on ${covered(line, at, at, mark)}. ${mark.why}`;
    return place(node, row, column);
  };
  const waits = mark.state === "waiting" ? "?" : "";
  return [
    mark.kind === "insert intention" && part("insert", gapColumn(at), `insert${waits}`),
    hasGap(mark) && part("gap", gapColumn(at), mark.kind === "gap" && mark.mode),
    hasRecord(mark) && part(point.folded ? "record run" : "record", gapColumn(at) + 1, mark.mode + waits),
  ].filter(Boolean);
}

// covered says what like locks on the points from first to last are on: an interval, or records.
function covered(line, first, last, mark) {
  const name = (at) => {
    const point = line.points[at];
    if (!point || point.folded) return point ? "…" : line.start;
    return line.fields.length > 1 && at < line.points.length - 1 ? `⟨${point.label}⟩` : point.label;
  };
  if (mark.kind !== "record") return `(${name(first - 1)}, ${name(last)}${mark.kind === "next-key" ? "]" : ")"}`;
  return line.points[last].folded ? `${line.points[last].folded.toLocaleString("en")} more` : name(last);
}

// stretchesOf joins a folded run of next-key locks with its two ends, which have the same.
function stretchesOf(line) {
  const isFolded = (at) => line.points[at]?.folded && !line.points[at].mixed;
  return marksOf(line).flatMap(({ at, mark }) => {
    if (mark.kind !== "next-key") return { mark, place: covered(line, at, at, mark) };
    if (isFolded(at - 1) || isFolded(at + 1)) return [];
    return { mark, place: isFolded(at) ? covered(line, at - 1, at + 1, mark) : covered(line, at, at, mark) };
  });
}

function drawLegend() {
  const item = (classes, text, meaning) => el("span", "item", el("span", `mark ${classes}`, el("span", "", text)), meaning);
  return [
    item("record held mode-X", "X", "exclusive"),
    item("record held mode-S", "S", "shared"),
    item("gap held", "", "gap"),
    item("record waiting", "X?", "waiting"),
    item("record implicit", "X", "uncommitted change"),
    el("span", "item", el("span", "key deleted", "7"), "delete-marked"),
  ];
}

// drawReasons has a row for the locks of a session that are alike but for their place.
function drawReasons(lines, tables) {
  const groups = new Map();
  const add = (lock, object, place) => {
    const key = JSON.stringify([lock.session, object, lock.text, lock.state, lock.why]);
    if (!groups.has(key)) groups.set(key, { lock, object, places: [] });
    if (place) groups.get(key).places.push(place);
  };
  for (const lock of tables) add(lock, lock.object);
  for (const line of lines) for (const { mark, place } of stretchesOf(line)) add(mark, line.name, place);
  const partial = lines.filter((line) => line.points.some((point) => point.mixed));
  if (!groups.size) return el("p", "empty", "Nothing is locked.");
  const rows = [...groups.values()].sort((a, b) => sessions.indexOf(a.lock.session) - sessions.indexOf(b.lock.session));
  const drawn = rows.map(({ lock, object, places }) =>
    el("div", "reason", badge(lock.session),
      el("div", "", el("code", "mode", lock.text), lock.state === "waiting" && el("span", "tag waiting", "waiting"), " on ", el("code", "", object), places.map((place) => [" ", el("code", "place", place)])),
      el("div", "why", lock.why)));
  return [drawn, partial.map((line) => el("p", "empty", `The locks in the part of ${line.name} that is not drawn are left out.`))];
}
