"""Commands that work on the store."""

import argparse
import sys
from dataclasses import fields
from typing import TYPE_CHECKING

from keste import sample
from keste.cli.common import (
    Commands,
    Tally,
    add_command,
    add_confidence,
    add_files,
    add_output,
    chosen_format,
    count,
    day,
    input_files,
    output,
)
from keste.cli.files import TABLE_FORMATS
from keste.errors import InputError
from keste.settings import Settings
from keste.types.article import Article, Refusal
from keste.types.fact import SECTORS, STATUSES, UNITS

if TYPE_CHECKING:
    from keste.crawl.sources import Source

_SOURCE_HELP = "default: all of your own, or the sample (demo) while you have none"
_STOPPED_SHOWN = 20


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "ingest", ingest)
    add_files(parser)
    parser.add_argument("--source", help="the source of the articles that name none")
    parser.add_argument("--sample", action="store_true", help="add the bundled sample instead of files")

    parser = add_command(commands, "export", export)
    parser.add_argument("--source", help=_SOURCE_HELP)
    parser.add_argument("--search", metavar="WORDS", help="in any inflection")
    parser.add_argument("--place", metavar="WORDS", help="a place or organisation, in any inflection")
    parser.add_argument("--since", type=day, metavar="DATE", help="published on or after")
    parser.add_argument("--until", type=day, metavar="DATE", help="published on or before")
    parser.add_argument("--sector", choices=SECTORS, metavar="SECTOR", help=", ".join(SECTORS))
    parser.add_argument("--unit", choices=UNITS, metavar="UNIT", help=", ".join(UNITS).replace("%", "%%"))
    parser.add_argument("--status", choices=STATUSES)
    add_confidence(parser)
    parser.add_argument("--limit", type=count, metavar="N")
    add_output(parser, ("jsonl", "csv", "xlsx", "markdown"))

    parser = add_command(commands, "show", show)
    parser.add_argument("articles", nargs="*", metavar="ARTICLE", help="an id or address; default: the latest")
    parser.add_argument("--source", help=_SOURCE_HELP)
    parser.add_argument("--limit", type=count, default=2, metavar="N", help="how many of the latest; default: 2")
    add_output(parser, TABLE_FORMATS)

    add_command(commands, "status", status)

    parser = add_command(commands, "remove", remove)
    parser.add_argument("article", metavar="ARTICLE", help="an id or address")


def ingest(options: argparse.Namespace) -> int:
    """put articles in the store"""
    from dataclasses import replace

    from keste.formats.articles import read_articles
    from keste.store.store import open_store
    from keste.workflows import ingest as workflow

    if options.sample and options.files:
        raise InputError("give files or --sample, not both")
    if options.source == sample.SOURCE:
        raise InputError(f"`{sample.SOURCE}` is the name of the bundled sample: choose another --source")
    tally = Tally()
    with open_store() as store:
        if options.sample:
            outcomes = workflow.ingest_sample(store)
        else:
            accepted = (
                item
                for item in tally.watch(map(_unless_sample, read_articles(input_files(options))))
                if isinstance(item, Article)
            )
            outcomes = workflow.ingest(
                store, (replace(a, source=a.source or options.source) for a in accepted), _sources()
            )
    print(
        "Articles:",
        *(f"{outcomes[name]} {name}," for name in ("new", "changed", "unchanged")),
        tally.refused,
        "refused.",
    )
    return tally.status


def export(options: argparse.Namespace) -> int:
    """write the stored facts, one a line or row"""
    from keste.store.facts import FactFilter, find_matches
    from keste.store.store import open_store
    from keste.workflows.export import EXPORTERS, stored_facts

    wanted = FactFilter(**{field.name: getattr(options, field.name) for field in fields(FactFilter)})
    with open_store() as store, output(options) as out:
        EXPORTERS[chosen_format(options)](stored_facts(store, wanted, options.limit), out)
        with store.database.reading() as connection:
            if not find_matches(connection, wanted, 1):
                print("keste: no stored fact matches. `keste status` shows what the store holds.", file=sys.stderr)
    return 0


def show(options: argparse.Namespace) -> int:
    """write the stored tables of some articles"""
    from keste.formats.extractions import WRITERS
    from keste.store.articles import load_articles
    from keste.store.overview import latest_with_facts
    from keste.store.store import open_store
    from keste.workflows.export import with_tables
    from keste.workflows.naming import keys_named

    with open_store() as store, store.database.reading() as connection:
        keys = [key for name in options.articles for key in keys_named(connection, name, _sources().values())]
        found = load_articles(connection, keys or latest_with_facts(connection, options.source, options.limit))
        if not found:
            print("keste: there are no tables to show. `keste status` says what the store holds.", file=sys.stderr)
        if waiting := [stored for stored in found if not stored.extraction]:
            cause = waiting[0].quarantine or "run `keste run keste_tabulate`"
            raise InputError(f"article {waiting[0].article.id} has no tables yet: {cause}")
        with output(options) as out:
            WRITERS[chosen_format(options)]((with_tables(store, stored) for stored in found), out)
    return 0


def status(_: argparse.Namespace) -> int:
    """count what the store holds, and name the articles that a quality gate stopped"""
    from keste.store.overview import count_by_source, stopped_articles
    from keste.store.store import open_store

    with open_store() as store, store.database.reading() as connection:
        sources, stopped = count_by_source(connection), stopped_articles(connection, _STOPPED_SHOWN)
    for each in sources:
        articles = f"{each.articles} articles ({each.stories} distinct), {each.tabulated} tabulated"
        print(f"{each.source or '(no source)'}: {articles}, {each.quarantined} quarantined; {each.facts} facts")
    for article in stopped:
        print(f"stopped {article.url or article.id}: {article.reason}")
    if not sources:
        print("The store is empty.")
    return 0


def remove(options: argparse.Namespace) -> int:
    """delete an article and all that was made from it, and never crawl it again"""
    from keste.store.store import open_store
    from keste.workflows.remove import remove_article

    with open_store() as store:
        objects = remove_article(store, options.article, _sources().values())
    print(f"Removed {options.article}, its facts and {objects} stored objects.")
    return 0


def _unless_sample(item: Article | Refusal) -> Article | Refusal:
    if isinstance(item, Article) and item.source == sample.SOURCE:
        return Refusal(item.id, f"its source is `{sample.SOURCE}`, which is the name of the bundled sample")
    return item


def _sources() -> "dict[str, Source]":
    from keste.crawl.sources import load_sources

    return load_sources(Settings.from_environment().sources_file)
