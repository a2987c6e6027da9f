"""How often the verifier rejects what is wrong and accepts what is right."""

from itertools import pairwise
from statistics import fmean

from benchmarks import shared_file, shared_records
from keste.extraction.document import Document
from keste.extraction.tables.cells import fact_cells
from keste.extraction.tables.static import static_table
from keste.extraction.verification.facts import verify_facts
from keste.extraction.verification.tables import verify_table
from keste.formats.labels import read_labelled
from keste.kazakh.grammar import find_figures
from keste.types.article import Article
from keste.workflows.verify import verify_markdown


def show(name, outcomes):
    print(f"{name}: {fmean(outcomes):.3f} of {len(outcomes)}")


def figure_cells(checks):
    return [
        check
        for check in checks
        if find_figures(check.text) and not (check.text.isdigit() and 1990 < int(check.text) < 2035)
    ]


def swapped_rows(article):
    """Each labelled row with the figure of the next, where the two have one unit and differ in all else."""
    table = static_table([fact_cells(Document(article), fact) for fact in article.facts])
    for (one, row), (other, following) in pairwise(zip(article.facts, table.rows, strict=True)):
        differs = one.value.number != other.value.number and (row[1], *row[3:]) != (following[1], *following[3:])
        if differs and one.value.unit == other.value.unit:
            yield table.columns, (*row[:2], following[2], *row[3:])


def main():
    pairs = shared_records("news/unsupported-pairs.jsonl")
    checks = [check for pair in pairs for check in verify_markdown(Article(pair["text"]), pair["table"])]
    show("unsupported pairs, figure cells rejected", [not check.supported for check in figure_cells(checks)])

    labelled = {article.id: article for article in read_labelled([shared_file("news/facts-dev.jsonl")])}
    checks = [
        check
        for record in shared_records("news/tables-dev.jsonl")
        for table in record["tables"]
        for check in verify_table(labelled[record["id"]], [(table["columns"], row) for row in table["rows"]])
    ]
    show("reference tables, figure cells accepted", [check.supported for check in figure_cells(checks)])
    show("reference tables, all cells accepted", [check.supported for check in checks])

    checks = [check for article in labelled.values() for check in verify_table(article, swapped_rows(article))]
    show(
        "figures moved to the neighbouring row, rejected",
        [not check.supported for check in checks if check.column == 2],
    )
    kept = {article.id: verify_facts(Document(article), article.facts)[0] for article in labelled.values()}
    show(
        "labelled facts kept whole",
        [fact in kept[article.id] for article in labelled.values() for fact in article.facts],
    )


if __name__ == "__main__":
    main()
