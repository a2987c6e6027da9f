"""An evaluation in words, for a terminal and a task's log."""

from collections.abc import Iterator

from keste.evaluation.report import EXPLAINED, TABLE_MEASURES, Report, Summary
from keste.evaluation.statistics import FEWEST_RECORDS, Difference, Estimate


def interval_text(estimate: Estimate, sign: str = "") -> str:
    return "{:{sign}.3f} to {:{sign}.3f}".format(*estimate.interval, sign=sign) if estimate.interval else "none"


def p_text(difference: Difference) -> str:
    return "too few articles" if difference.p is None else "< 0.001" if difference.p < 0.001 else f"{difference.p:.3f}"


def verdict_text(report: Report) -> tuple[str, str]:
    """The verdict, and a sentence that gives its grounds."""
    if not (report.verdict and report.change):
        return "First evaluation", "There is no earlier run on this benchmark to compare with."
    found = report.change.differences
    if report.verdict == "no clear difference" and not any(each.change.mean for each in found.values()):
        return report.verdict.capitalize(), f"The scores are the same as those of {report.baseline}."
    changes = ", ".join(
        f"{name} {each.change.mean:+z.3f}"
        for name, each in found.items()
        if each.is_clear or report.verdict not in ("better", "worse")
    )
    records = "articles with facts" if report.labels == "facts" else report.labels
    grounds = {
        "no clear difference": " Chance could explain that.",
        "too few articles to tell": f" A verdict needs {FEWEST_RECORDS} {records}.",
    }
    return (
        report.verdict.capitalize(),
        f"Against {report.baseline}: {changes or 'nothing to compare'}.{grounds.get(report.verdict, '')}",
    )


def summary_lines(summary: Summary) -> Iterator[str]:
    for key, (name, _) in EXPLAINED.items():
        estimate = summary.measures.get(key)
        reason = f" ({summary.unjudged})" if key == "journalistic_value" and summary.unjudged else ""
        yield f"{name:19}" + (
            f"{estimate.mean:.3f}  (95%: {interval_text(estimate)})" if estimate else f"not measured{reason}"
        )
    yield "{matched} of {gold} labelled facts were matched, with {predicted} given.".format(**summary.counts)
    if given := summary.counts["gold"] + summary.counts["predicted"]:
        yield f"The F1 of those counts is {2 * summary.counts['matched'] / given:.3f}."
    yield "{right_cells} of {cells} cells are right.".format(**summary.counts)
    if summary.fields:
        yield "By field: " + ", ".join(f"{each.name} {each.count / each.out_of:.3f}" for each in summary.fields) + "."
    if regimes := summary.regimes:
        for key, difference in regimes.differences.items():
            static, dynamic = regimes.first[key].mean, regimes.second[key].mean
            yield f"{EXPLAINED[key][0]:19}static {static:.3f}, dynamic {dynamic:.3f}, Holm's p {p_text(difference)}"


def _table_lines(report: Report) -> Iterator[str]:
    yield f"{report.system.capitalize()} on {report.benchmark}, {report.summary.records} {report.labels}"
    for key, estimate in report.summary.measures.items():
        yield f"{TABLE_MEASURES[key][0]:23}{estimate.mean:.3f}  (95%: {interval_text(estimate)})"
    for group, own in (each for groups in report.groups.values() for each in groups.items()):
        yield f"{group:23}" + ", ".join(f"{TABLE_MEASURES[key][0]} {each.mean:.3f}" for key, each in own.items())


def report_lines(report: Report) -> list[str]:
    if report.labels != "facts":
        return [*_table_lines(report), ". ".join(verdict_text(report))]
    heading = f"{report.system.capitalize()} on {report.benchmark}, {report.summary.records} articles"
    failures = [f"{count} answers were {kind}." for kind, count in report.analysis.failures.items()]
    return [heading, *summary_lines(report.summary), *failures, ". ".join(verdict_text(report))]
