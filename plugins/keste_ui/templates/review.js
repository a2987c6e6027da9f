// The review page. Each action is saved at once, and the server renders the result.
const desk = () => document.getElementById("desk");
const factRows = () => [...document.querySelectorAll("#rows tr[data-at]")];
const currentRow = () => document.querySelector("#rows .current");
let newFigure = null;
let refusals = 0;
let isReplacing = false;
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
  if (fresh?.getElementById("desk")) replaceDesk(fresh.getElementById("desk"), at);
  if (!fault && ["accept", "reject", "unsure", "take_other"].includes(edit.action)) move(1);
  if (fault) refusals += 1;
  say(fault ?? "Saved.", fault ? "bad" : "good");
}

// A field that is being typed in keeps the focus, or its next letters would be taken for commands.
function replaceDesk(fresh, at) {
  const [old, active] = [desk(), document.activeElement];
  const field = [...old.querySelectorAll("input, select")].indexOf(active);
  const scrolled = old.querySelector(".text").scrollTop;
  isReplacing = true;
  old.replaceWith(fresh);
  isReplacing = false;
  fresh.querySelector(".text").scrollTop = scrolled;
  const twin = fresh.querySelectorAll("input, select")[field];
  if (!twin) return moveTo(factRows().find((row) => row.dataset.at >= at) ?? factRows().at(-1));
  factRows().find((row) => row.dataset.at >= at)?.classList.add("current");
  twin.focus({ preventScroll: true });
  if (!twin.matches("input")) return;
  twin.value = active.value;
  twin.setSelectionRange(active.selectionStart, active.selectionEnd);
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
  if (["done", "reopen"].includes(action)) return save({ action });
  if (!row) return;
  const choice = row.querySelector(`select[name=${action}]`);
  const text = choice?.options[(choice.selectedIndex + 1) % choice.length].value;
  return save({ action, at: Number(row.dataset.at), selection, text });
}

// Keys may come faster than answers, so each waits its turn. Those behind a refused one were meant for another row.
function inTurn(work) {
  const before = refusals;
  saving = saving.then(() => before === refusals && work()).catch(() => say("This was not saved.", "bad"));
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
    if (!target.matches("select")) return;
    const edit = { action: target.name, at: Number(target.closest("tr").dataset.at), text: target.value };
    inTurn(() => save(edit));
  });
  document.addEventListener("focusout", ({ target }) => {
    if (isReplacing || !target.matches("input") || target.value === target.defaultValue) return;
    const { table, column = 0 } = target.dataset;
    const edit = { action: target.name, at: Number(table), column: Number(column), text: target.value };
    inTurn(() => save(edit));
  });
  // The text is editable only so that it has a caret.
  document.addEventListener("beforeinput", (event) => event.target.closest(".text") && event.preventDefault());
  moveTo(factRows().find((row) => `#at-${row.dataset.at}` === location.hash) ?? factRows()[0]);
  window.focus();
}
