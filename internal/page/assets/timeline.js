
// drawTimeline has a column for each session and a row for each step.
function drawTimeline(steps, goToStep) {
  const timeline = $("#timeline");
  timeline.style.gridTemplateColumns = `max-content repeat(${sessions.length}, minmax(6.2rem, 1fr))`;
  const heads = sessions.map((session, at) => place(el("div", `head ${hue(session)}`, badge(session)), 1, at + 2));
  const cells = steps.map((step, at) => {
    const cell = el("div", `step ${step.session ? hue(step.session) : ""}`, el("button", "", step.sql && el("code", "", step.sql), step.note && el("i", "", step.note)), el("div", "outcomes"));
    cell.onclick = () => getSelection().isCollapsed && goToStep(at);
    const placed = step.session ? place(cell, at + 2, sessions.indexOf(step.session) + 2) : place(cell, at + 2, 2, sessions.length);
    return [place(el("div", "number", String(at + 1)), at + 2, 1), placed];
  });
  fill(timeline, place(el("div", "head"), 1, 1), heads, cells);
}

// markTimeline shows the outcomes that are known at a moment, and keeps the later ones back.
function markTimeline(steps, current, now) {
  document.querySelectorAll(".step").forEach((cell, at) => {
    cell.classList.toggle("current", at === current);
    cell.classList.toggle("later", at > current);
    const outcomes = (steps[at].outcomes ?? []).filter((outcome) => outcome.from <= now);
    fill(cell.lastChild, outcomes.map((outcome, i) => drawOutcome(outcome, i < outcomes.length - 1, i > 0)));
  });
  reveal($("#timeline"), $(".step.current") ?? $(".step"));
}

function drawOutcome({ text, tone = "", rows }, isOver, isLate) {
  if (!text && !isLate) return null;
  return [el("div", `outcome ${isOver ? "over" : tone}`, isLate && "then ", text || "done"), rows && el("div", "scroll", table("rows", rows))];
}
