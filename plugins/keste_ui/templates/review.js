// The review page. Each action is saved at once, and the server renders the result.
const desk = () => document.getElementById("desk");
const factRows = () => [...document.querySelectorAll("#rows tr[data-at]")];
const currentRow = () => document.querySelector("#rows .current");
let newFigure = null;
let saving = Promise.resolve();

function moveTo(row) {
  if (!row) return;
  currentRow()?.classList.remove("current");
  row.classList.add("current");
  row.scrollIntoView({ block: "nearest" });
  light([...row.querySelectorAll("[data-sources]")]);
}

function move(step) {
  moveTo(factRows()[factRows().indexOf(currentRow()) + step]);
}

// In code points of the article's text, as the server counts.
function selectedSpan() {
  const text = desk().querySelector(".text");
  const range = getSelection().rangeCount && getSelection().getRangeAt(0);
  if (!range || range.collapsed || !text.contains(range.commonAncestorContainer)) return null;
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = [...before.toString()].length;
  return { text: range.toString(), start, end: start + [...range.toString()].length };
}

// Puts the caret at the current figure, for selecting with Shift and the arrows.
function enterText() {
  const text = desk().querySelector(".text");
  text.focus({ preventScroll: true });
  getSelection().collapse(text.querySelector(`[data-at="${currentRow()?.dataset.at}"]`) ?? text, 0);
}

async function save(edit, at = Number(currentRow()?.dataset.at)) {
  const fault = await post({ seen: desk().dataset.state, edits: [edit] });
  if (!fault && edit.action === "done" && desk().dataset.following) return location.assign(desk().dataset.following);
  const fresh = await fetch(location.href).then(async (page) => parsed(await page.text()), () => null);
  if (fresh?.getElementById("desk")) {
    const scrolled = desk().querySelector(".text").scrollTop;
    desk().replaceWith(fresh.getElementById("desk"));
    desk().querySelector(".text").scrollTop = scrolled;
    moveTo(factRows().find((row) => row.dataset.at >= at) ?? factRows().at(-1));
  }
  if (!fault && ["accept", "reject", "unsure", "take_other"].includes(edit.action)) move(1);
  say(fault ?? "Saved.", fault ? "bad" : "good");
}

function act(action, selection) {
  const row = currentRow();
  if (action === "add") {
    newFigure = selection;
    getSelection().collapseToEnd();
    return say(selection ? `Now select what «${selection.text}» is, and press s.` : "Select its figure first.", "unsure");
  }
  const added = newFigure;
  newFigure = null;
  if (action === "subject" && added) return save({ action: "add", figure: added, selection }, added.start);
  if (action === "done") return save({ action });
  if (!row) return;
  const choice = row.querySelector(`select[name=${action}]`);
  const text = choice?.options[(choice.selectedIndex + 1) % choice.length].value;
  return save({ action, at: Number(row.dataset.at), selection, text });
}

// Keys may come faster than answers, so each waits its turn.
function inTurn(work) {
  saving = saving.then(work).catch(() => say("This was not saved.", "bad"));
}

function press(button) {
  const selection = selectedSpan();
  inTurn(() => act(button.dataset.action, selection));
}

if (desk()) {
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input, select")) {
      if (["Enter", "Escape"].includes(event.key)) event.target.blur();
      return;
    }
    const key = keyOf(event);
    const button = key && desk().querySelector(`button[data-key="${key}"]`);
    const step = { j: 1, k: -1 }[key];
    if (button) press(button);
    else if (step) inTurn(() => move(step));
    else if (key === "Slash") inTurn(enterText);
    else return;
    event.preventDefault();
  });
  document.addEventListener("mousedown", (event) => {
    const button = event.target.closest("button[data-action]");
    if (button) event.preventDefault(); // It would clear the selection.
    else moveTo(event.target.closest("#rows tr[data-at]"));
  });
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-action]");
    if (button) press(button);
  });
  document.addEventListener("change", ({ target }) => {
    const { table, column } = target.dataset;
    const at = Number(table ?? target.closest("tr").dataset.at);
    inTurn(() => save({ action: target.name, at, column: Number(column ?? 0), text: target.value }));
  });
  // The text is editable only so that it has a caret.
  document.addEventListener("beforeinput", (event) => event.target.closest(".text") && event.preventDefault());
  moveTo(factRows().find((row) => `#at-${row.dataset.at}` === location.hash) ?? factRows()[0]);
  window.focus();
}
