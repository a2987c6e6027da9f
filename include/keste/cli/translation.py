"""The command that makes a dataset of questions multilingual."""

import argparse
from collections.abc import Iterator

from keste.cli.common import Commands, Tally, add_command, add_output, output
from keste.types.article import Refusal


def add_commands(actions: Commands) -> None:
    parser = add_command(actions, "translate", translate)
    parser.add_argument("file", metavar="FILE", help="questions, each with its `table`")
    parser.add_argument("--to", nargs="+", required=True, choices=("kk", "ru", "en"), type=str.lower)
    parser.add_argument("--tables", action="store_true", help="the tables too, by way of English")
    add_output(parser, ("jsonl",))


def translate(options: argparse.Namespace) -> int:
    """write questions with their translations, each with its back-translation for review"""
    from dataclasses import replace

    from keste.formats.extractions import write_lines
    from keste.formats.jsonl import to_json
    from keste.formats.table_records import read_questions
    from keste.store.store import open_store
    from keste.workflows.serving import serving_backend
    from keste.workflows.translating import translate_questions

    tally = Tally(" questions")
    questions = [each for each in tally.watch(read_questions(options.file)) if not isinstance(each, Refusal)]

    def lines() -> Iterator[str]:
        yield from (to_json(replace(each, group=each.group or each.id)) for each in questions)
        for language in options.to:
            for each in tally.watch(translate_questions(backend, questions, language, with_tables=options.tables)):
                if not isinstance(each, Refusal):
                    yield to_json(vars(each.question) | {"original": each.original, "back_translation": each.back})

    with open_store() as store, output(options) as out:
        backend = serving_backend(store)
        write_lines(lines(), out)
    return tally.status
