"""The command that answers a question."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from keste.cli.common import Commands, Tally, add_command, add_output, chosen_format, output
from keste.cli.tables import add_table_choice, chosen_tables
from keste.errors import InputError
from keste.types.article import Article, Refusal

if TYPE_CHECKING:
    from keste.workflows.ask import Found

NO_ANSWER = "The table does not hold the answer."


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "ask", ask)
    parser.add_argument("question", nargs="?", help="with no table named, it is asked of all stored facts")
    add_table_choice(parser, "records with `id`, `question` and `table`")
    parser.add_argument("--reader", choices=("encoder", "decoder"), default="encoder", help="default: encoder")
    add_output(parser, ("text", "jsonl"))


def ask(options: argparse.Namespace) -> int:
    """answer a question on a table, in Kazakh, Russian or English"""
    from keste.formats.extractions import write_lines

    if options.batch and options.question:
        raise InputError("give a question or --batch, not both")
    tally = Tally(" questions")
    with output(options) as out:
        write_lines(_batch(options, tally) if options.batch else _single(options), out)
    return tally.status


def _single(options: argparse.Namespace) -> Iterator[str]:
    from keste.ask import check_question
    from keste.formats.jsonl import to_json
    from keste.store.facts import FactFilter
    from keste.store.store import open_store
    from keste.workflows import ask as workflow
    from keste.workflows.ask_store import ask_store
    from keste.workflows.serving import store_if_any

    check_question(options.question or "")
    tables, article = chosen_tables(options)
    if options.table or options.article:
        found = workflow.ask_tables(workflow.serving_reader(store_if_any(), options.reader), options.question, tables)
    else:
        with open_store() as store:
            found = ask_store(store, workflow.serving_reader(store, options.reader), options.question, FactFilter())
    if chosen_format(options) == "jsonl":
        yield to_json(vars(found.answer) | {"table": found.table, "sources": workflow.sources_of(found, article)})
    else:
        yield from _in_words(found, article, is_store=not (options.table or options.article))


def _batch(options: argparse.Namespace, tally: Tally) -> Iterator[str]:
    from keste.formats.jsonl import to_json
    from keste.formats.table_records import read_questions
    from keste.workflows.ask import Found, ask_each, serving_reader
    from keste.workflows.serving import store_if_any

    questions = read_questions(options.batch)
    for result in tally.watch(ask_each(serving_reader(store_if_any(), options.reader), questions)):
        if chosen_format(options) == "jsonl":
            fields = (
                {"error": result.cause, "answer": None, "number": None}
                if isinstance(result, Refusal)
                else vars(result[1])
            )
            yield to_json({"id": (result if isinstance(result, Refusal) else result[0]).id} | fields)
        elif not isinstance(result, Refusal):
            yield from (
                f"{result[0].id}: {result[0].question}",
                *_in_words(Found(result[1], result[0].table), None),
                "",
            )


def _in_words(found: "Found", article: Article | None, *, is_store: bool = False) -> Iterator[str]:
    from keste.workflows.ask import caveat, sources_of

    yield found.answer.answer or ("No stored fact holds the answer." if is_store else NO_ANSWER)
    yield from filter(None, [caveat(found)])
    for source in sources_of(found, article):
        yield f"  row {source.row + 1}: {source.caption}"
        yield from (f"    {line}" for line in (source.sentence, source.article) if line)
