"""Describe tables with the serving describer."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from keste.describe.describer import describe_sheet
from keste.errors import InputError
from keste.extraction.tables.sheet import Sheet
from keste.kazakh.language import LANGUAGE_NAMES, Language, known_language
from keste.settings import Settings
from keste.types.article import Refusal
from keste.types.description import Described, Description
from keste.workflows.serving import serving_backend, serving_folder

if TYPE_CHECKING:
    from keste.describe.learned import LearnedDescriber
    from keste.store.store import Store


def describe_each(
    store: "Store | None", items: Sequence[Described], language: Language | None
) -> list[Description | Refusal]:
    """Where a promoted model has nothing to say that passes the check, or cells are marked, the default speaks."""
    sheets = [Sheet(item.table, language or known_language(item.lang)) for item in items]
    translated = _translated(store, sheets, language) if language else sheets
    folder = serving_folder(store, "describer")
    due = [sheet for item, sheet in zip(items, translated, strict=True) if isinstance(sheet, Sheet) and not item.cells]
    learned = dict(zip(due, learned_describer(folder).describe(due), strict=True)) if folder else {}

    def described(item: Described, sheet: Sheet | str) -> Description | Refusal:
        try:
            if isinstance(sheet, str):
                raise InputError(sheet)
            made = None if item.cells else learned.get(sheet)
            return made if made and made.sentences else describe_sheet(sheet, item.cells)
        except InputError as error:
            return Refusal(item.id, str(error), kind="table")

    return list(map(described, items, translated))


@lru_cache(maxsize=1)
def learned_describer(folder: Path) -> "LearnedDescriber":
    from keste.describe.learned import LearnedDescriber

    return LearnedDescriber(folder)


def _translated(store: "Store | None", sheets: Sequence[Sheet], language: Language) -> list[Sheet | str]:
    """Each in that language, or why it cannot be. The table is translated, so that words can be checked by it."""
    foreign = [sheet for sheet in sheets if sheet.language != language]
    settings, name = Settings.from_environment(), LANGUAGE_NAMES[language]
    if not foreign or not (settings.generator_server or settings.generator_model):
        needs = (
            f"and describing it in {name} needs a generative back end: set KESTE_GENERATOR_URL or KESTE_GENERATOR_MODEL"
        )
        return [
            s if s.language == language else f"the table is in {LANGUAGE_NAMES[s.language]}, {needs}" for s in sheets
        ]
    from keste.extraction.generative.translation import translate_tables

    tables = translate_tables(serving_backend(store), [(sheet.table, sheet.language) for sheet in sheets], language)
    return [
        Sheet(table, language) if table else f"its translation into {name} changed its shape or figures"
        for table in tables
    ]
