
const editor = JSON.parse($("#editor-data").textContent);
const edits = new Map(); // by lesson, so that looking at another loses nothing
let request;

const lesson = () => editor.lessons.find(({ name }) => name === $("#lesson").value);

function openLesson() {
  $("#script").value = edits.get(lesson().name) ?? lesson().script;
  history.replaceState(null, "", `?lesson=${encodeURIComponent(lesson().name)}`);
  return ask("run");
}

// ask gives up the request before it, so that a late answer cannot replace a newer one.
async function ask(action) {
  request?.abort();
  const { signal } = (request = new AbortController());
  fill($("#busy"), action === "run" ? "Running…" : "Exploring…");
  let answer;
  try {
    const body = JSON.stringify({ title: lesson().title, script: $("#script").value, mysql: $("#version").value });
    const response = await fetch(action, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
    answer = await response.json();
  } catch {
    answer = { error: "The server does not answer. Is nextkey web still running?" };
  }
  if (signal.aborted) return;
  fill($("#busy"));
  fill($("#problem"), answer.line && `Line ${answer.line}: `, answer.error);
  $("#problem").hidden = !answer.error;
  show(answer.page ?? { title: lesson().title });
  if (answer.line) selectLine(answer.line);
  else if (answer.page?.moments) $("#next").focus({ preventScroll: true });
}

function selectLine(number) {
  const lines = $("#script").value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  fold(false);
  $("#script").setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  $("#script").focus();
}

function fold(hidden) {
  $("#script").hidden = hidden;
  $("#fold").ariaExpanded = !hidden;
  fill($("#fold"), hidden ? "Show script" : "Hide script");
}

for (const group of new Set(editor.lessons.map((lesson) => lesson.group))) {
  const options = editor.lessons.filter((lesson) => lesson.group === group).map(({ title, name }) => new Option(title, name));
  $("#lesson").append(Object.assign(el("optgroup", "", options), { label: group }));
}
fill($("#version"), editor.versions.map((version) => new Option(`MySQL ${version}`, version, false, version === editor.mysql)));
$("#lesson").value = (editor.lessons.find(({ name }) => name === new URLSearchParams(location.search).get("lesson")) ?? editor.lessons[0]).name;

$("#lesson").onchange = openLesson;
$("#version").onchange = $("#run").onclick = () => ask("run");
$("#explore").onclick = () => ask("explore");
$("#fold").onclick = () => fold(!$("#script").hidden);
$("#script").oninput = () => edits.set(lesson().name, $("#script").value);
$("#script").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ask("run");
};
openLesson();
