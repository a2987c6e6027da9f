"""Render a page, with everything escaped and nothing loaded from elsewhere."""

from collections.abc import Iterable
from datetime import datetime

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import PackageLoader
from markupsafe import Markup

from keste.evaluation import report, text
from keste.extraction.tables.cells import FactCells
from keste.formats.html import asset, content_policy, environment
from keste.kazakh.dates import ALMATY
from keste.kazakh.periods import period_label
from keste.types.table import Source
from keste.workflows.ask import caveat

_SCRIPT = asset("trace.js") + Markup().join(
    asset(f"{name}.js", "keste_ui") for name in ("frame", "saving", "review", "rating")
)
PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_POLICY = {"Content-Security-Policy": f"{content_policy(_SCRIPT)}; form-action 'self'; frame-ancestors 'self'"}


def _local_time(moment: datetime) -> str:
    return f"{moment.astimezone(ALMATY):%Y-%m-%d %H:%M}"


def _cell_sources(facts: Iterable[FactCells]) -> list[Source]:
    return [(span.start, span.end) for cells in facts for span in cells.fact.spans()]


def _agreement(kappa: float | None) -> str:
    return "not defined" if kappa is None else f"{kappa:.2f}"


_TEMPLATES = environment(PackageLoader("keste_ui"))
_TEMPLATES.globals.update(page_script=_SCRIPT, period_label=period_label, verdict_text=text.verdict_text, caveat=caveat)
_TEMPLATES.globals.update(explained=report.EXPLAINED | report.TABLE_MEASURES, papers_measures=report.EXPLAINED)
_TEMPLATES.filters.update(local_time=_local_time, interval=text.interval_text, p_value=text.p_text)
_TEMPLATES.filters.update(cell_sources=_cell_sources, agreement=_agreement)


def page(
    request: Request, template: str, status: int = 200, /, *, is_file: bool = False, **values: object
) -> HTMLResponse:
    """A page that `is_file` is to be saved, so it has no links to the others."""
    root = request.scope["root_path"]
    markup = _TEMPLATES.get_template(template).render(
        root=root, path=request.url.path.removeprefix(root), is_file=is_file, **values
    )
    return HTMLResponse(markup, status, PRIVATE | _POLICY)


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
