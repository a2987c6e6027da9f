"""The options by which a command is given its tables."""

import argparse

from keste.errors import InputError
from keste.types.article import Article
from keste.types.table import Table


def add_table_choice(parser: argparse.ArgumentParser, batch_help: str) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--table", metavar="FILE", help="Markdown, CSV or xlsx; - for Markdown on standard input")
    choice.add_argument("--article", metavar="ARTICLE", help="the id or address of a stored article")
    choice.add_argument("--batch", metavar="FILE", help=batch_help)


def chosen_tables(options: argparse.Namespace) -> tuple[list[Table], Article | None]:
    """With the article that they came from."""
    if not options.article:
        from keste.formats.tables import read_tables

        return read_tables(options.table) if options.table else [], None
    from keste.store.store import open_store
    from keste.workflows.export import named_tables

    with open_store() as store:
        found = named_tables(store, options.article)
    if not found.extraction.tables:
        raise InputError(f"article {options.article} has no tables")
    return list(found.extraction.tables), found.article
