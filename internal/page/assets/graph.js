
// The sessions stand on an ellipse, always in the same places.
function drawGraph({ waits = [], victim }) {
  if (!waits.length) return el("p", "empty", "Nobody waits.");
  const n = sessions.length;
  const [wide, high] = n === 2 ? [62, 0] : [Math.max(70, 13 * n), Math.max(48, 11 * n)];
  const spot = (session) => {
    const angle = (n === 2 ? Math.PI : -Math.PI / 2) + (2 * Math.PI * sessions.indexOf(session)) / n;
    return { x: wide * Math.cos(angle), y: high * Math.sin(angle) };
  };
  const isMutual = (wait) => waits.some(({ waiter, blocker }) => waiter === wait.blocker && blocker === wait.waiter);
  const ys = sessions.map((session) => spot(session).y);
  const [width, top, bottom] = [2 * wide + 76, Math.min(...ys) - 36, Math.max(...ys) + 38];
  const picture = svg("svg", { viewBox: `${-width / 2} ${top} ${width} ${bottom - top}`, width, role: "img", "aria-label": "The wait-for graph" },
    waits.map((wait) => drawEdge(spot(wait.waiter), spot(wait.blocker), wait.inCycle, isMutual(wait) ? 0.25 : 0)),
    sessions.map((session) => drawNode(session, spot(session), session === victim)));
  return [picture, el("ul", "", waits.map((wait) => el("li", "", badge(wait.waiter), " ", wait.text, ".")))];
}

function drawNode(session, { x, y }, isVictim) {
  const short = [...session].length <= 2;
  const above = y < -1;
  const label = [!short && session, isVictim && "victim"].filter(Boolean).join(": ");
  return svg("g", { class: `node ${hue(session)}`, transform: `translate(${x} ${y})` },
    svg("path", { d: shapes[styleOf(session)], transform: "scale(1.8)" }),
    short && svg("text", { class: "inside", y: 5 }, session),
    label && svg("text", { class: isVictim ? "victim" : "", y: above ? -23 : 33 }, label));
}

// A curved edge bends to its left, so that two sessions waiting for each other make a ring.
function drawEdge(from, to, inCycle, curve) {
  const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) * curve, y: (from.y + to.y) / 2 - (to.x - from.x) * curve };
  const towardsBend = (point, distance) => {
    const share = distance / Math.hypot(bend.x - point.x, bend.y - point.y);
    return `${point.x + (bend.x - point.x) * share} ${point.y + (bend.y - point.y) * share}`;
  };
  const angle = (Math.atan2(to.y - bend.y, to.x - bend.x) * 180) / Math.PI;
  return svg("g", { class: inCycle ? "edge cycle" : "edge" },
    svg("path", { d: `M${towardsBend(from, 23)}Q${bend.x} ${bend.y} ${towardsBend(to, 30)}` }),
    svg("polygon", { points: "0,0 -11,-5 -11,5", transform: `translate(${towardsBend(to, 22)}) rotate(${angle})` }));
}
