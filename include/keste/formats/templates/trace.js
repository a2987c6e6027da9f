// Light up the source of the cell that has the pointer or the focus.
function trace(event) {
  const cell = event.target.closest?.("[data-sources]");
  if (!cell || cell.classList.contains("lit")) return;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const text = cell.closest(".traced").querySelector(".text");
  const segments = [...text.querySelectorAll("[data-at]")];
  const lit = cell.dataset.sources.split(" ").flatMap((range) => {
    const [start, end] = range.split("-").map(Number);
    return segments.filter((segment) => start <= segment.dataset.at && segment.dataset.at < end);
  });
  for (const element of [cell, ...lit]) element.classList.add("lit");
  const top = lit[0].offsetTop - text.scrollTop;
  if (top < 0 || top > text.clientHeight - 40) text.scrollTop = lit[0].offsetTop - text.clientHeight / 3;
}
document.addEventListener("mousemove", trace);
document.addEventListener("focusin", trace);
