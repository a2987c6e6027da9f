// Inside Airflow's frame: follow its theme, and open outside links from the top window, since the frame may not.
if (window.parent !== window) {
  const airflow = window.parent.document.documentElement;
  const followTheme = () => {
    document.documentElement.className = airflow.classList.contains("dark") ? "dark" : "light";
  };
  followTheme();
  new MutationObserver(followTheme).observe(airflow, { attributeFilter: ["class"] });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[target=_blank]");
    if (!link) return;
    event.preventDefault();
    window.parent.open(link.href, "_blank", "noopener,noreferrer");
  });
}

// A link from a fact names its figure's place in the text.
function showFigure() {
  const figure = /^#at-(\d+)$/.exec(location.hash);
  if (figure) document.querySelector(`[data-sources^="${figure[1]}-"]`)?.focus();
}
showFigure();
window.addEventListener("hashchange", showFigure);
