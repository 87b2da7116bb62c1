
let page;
let now = 0;

function show(next) {
  page = { findings: [], advice: [], plans: [], sessions: [], steps: [], moments: [], ...next };
  sessions = page.sessions;
  document.title = `${page.title} · nextkey`;
  fill($("#title"), page.title);
  fill($("#mysql"), page.mysql && `as on MySQL ${page.mysql}`);
  fill($("#intro"), page.intro);
  fill($("#findings"), page.findings.map(remark));
  fill($("#sql"), page.sql);
  fill($("#plans"), page.plans.map(drawPlan), page.plans.length > 0 && el("div", "legend", drawLegend().slice(0, 3)));
  fill($("#advice"), page.advice.map(remark));
  offer("#setup", page.setup);
  offer("#witness", page.witness);
  $("#play").hidden = !page.moments.length;
  if (!page.moments.length) return;
  $("#fine").checked = Boolean(page.lockByLock);
  drawTimeline(page.steps, (step) => goTo(page.moments.findLastIndex((moment) => moment.step === step)));
  goTo(0);
}

// offer puts a text into a folded box, which is there only if the text is.
function offer(selector, text) {
  fill($(`${selector} pre`), text);
  $(selector).hidden = !text;
}

// stops are the positions of the moments that the step control goes through.
const stops = () => [...page.moments.keys()].filter((at) => $("#fine").checked || !page.moments[at].minor);
const before = () => stops().findLast((at) => at < now);
const after = () => stops().find((at) => at > now);
const linesAt = (at) => (page.moments[at]?.lines ?? []).map((line) => page.lines[line]);

function goTo(at) {
  if (at === undefined) return;
  now = at;
  const moment = page.moments[now];
  markControls(moment);
  markTimeline(page.steps, moment.step, now);
  fill($("#remarks"), (moment.remarks ?? []).map(remark));
  drawLines(linesAt(now), linesAt(before()));
  fill($("#graph"), drawGraph(moment));
  offer("#mermaid", moment.mermaid);
  fill($("#reasons"), drawReasons(linesAt(now), moment.tables ?? []));
}

function markControls(moment) {
  $("#slider").max = stops().length - 1;
  $("#slider").value = stops().indexOf(now);
  $("#back").ariaDisabled = before() === undefined;
  $("#next").ariaDisabled = after() === undefined;
  const inside = page.moments[now + 1]?.step === moment.step;
  fill($("#position"), moment.step < 0 ? "Start" : `${inside ? "In step" : "Step"} ${moment.step + 1} of ${page.steps.length}`);
}

function drawLines(lines, earlier) {
  const known = new Set(earlier.flatMap((line) => marksOf(line).map(({ point, mark }) => identity(line, point, mark))));
  const boxes = () => [...document.querySelectorAll("#lines .scroll")];
  const scrolled = boxes().map((box) => box.scrollLeft);
  $("#indexes").hidden = !lines.length;
  fill($("#lines"), lines.map((line) => drawLine(line, known)));
  boxes().forEach((box, at) => {
    box.scrollLeft = scrolled[at] ?? 0;
    reveal(box, box.querySelector(".fresh"), Math.min(box.querySelector(".name").offsetWidth + 24, box.clientWidth / 2));
  });
}

// The address of a page can name a moment, as in "page.html#12".
function followAddress() {
  const at = Number(/^#(\d+)$/.exec(location.hash)?.[1]);
  if (!page.moments[at]) return;
  $("#fine").checked ||= Boolean(page.moments[at].minor);
  goTo(at);
}

$("#back").onclick = () => goTo(before());
$("#next").onclick = () => goTo(after());
$("#slider").oninput = () => goTo(stops()[$("#slider").value]);
$("#fine").onchange = () => goTo(stops().find((at) => at >= now));
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  const move = { ArrowLeft: before, ArrowRight: after, Home: () => 0, End: () => stops().at(-1) }[event.key];
  if (!move || $("#play").hidden || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.matches?.("textarea, select")) return;
  event.preventDefault();
  goTo(move());
});

fill($("#legend"), drawLegend());
show(JSON.parse($("#page-data").textContent));
followAddress();
