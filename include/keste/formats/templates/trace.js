// Light up the source of the cell that has the pointer or the focus.
function light(cells) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (!cells.length) return;
  const text = cells[0].closest(".traced").querySelector(".text");
  const segments = [...text.querySelectorAll("[data-at]")];
  const lit = cells.flatMap((cell) => cell.dataset.sources.split(" ")).flatMap((range) => {
    const [start, end] = range.split("-").map(Number);
    return segments.filter((segment) => start <= segment.dataset.at && segment.dataset.at < end);
  });
  for (const element of cells.length > 1 ? lit : [...cells, ...lit]) element.classList.add("lit");
  const top = lit[0].offsetTop - text.scrollTop;
  if (top < 0 || top > text.clientHeight - 40) text.scrollTop = lit[0].offsetTop - text.clientHeight / 3;
}

function trace(event) {
  const cell = event.target.closest?.("[data-sources]");
  if (cell && !cell.classList.contains("lit")) light([cell]);
  const sentence = event.target.closest?.("[data-cells]");
  if (sentence) {
    const { rows } = sentence.closest("table").tBodies[0];
    const cells = sentence.dataset.cells.split(" ").map((place) => place.split("-")).map(([row, column]) => rows[row].cells[column]);
    light(cells.filter((each) => each.dataset.sources));
    for (const each of [sentence, ...cells]) each.classList.add("lit");
  }
}
document.addEventListener("mousemove", trace);
document.addEventListener("focusin", trace);
