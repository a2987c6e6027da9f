// Light up the source of the cell that has the pointer or the focus.
function light(cells) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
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
}
document.addEventListener("mousemove", trace);
document.addEventListener("focusin", trace);
