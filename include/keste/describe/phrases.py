"""A table's title, labels and figures as they stand inside a sentence."""

import re
from functools import cached_property

from keste.describe.outline import YEAR, Outline
from keste.describe.wording import cue, words
from keste.extraction.tables.quantities import quantity_text
from keste.extraction.verification.claims import without_marks
from keste.kazakh.forms import case_of, is_possessed, stem
from keste.kazakh.glossary import is_common
from keste.kazakh.inflection import inflected
from keste.kazakh.places import PLACE_STEMS, place_name
from keste.types.table import Place

_UNIT = re.compile(r"(.+?)(?: \| (.+)| \(([^()|]+)\)|: ([^|]+))")
_NOTES = re.compile(r"[*†]+| 00:00:00")


class Phrases:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._sheet = outline, outline.sheet
        self.language, self.words = outline.sheet.language, words(outline.sheet.language)

    @cached_property
    def title_and_unit(self) -> tuple[str, str]:
        """The unit is the end of a title that says what its figures are: `Anaemia (Percent of children)`."""
        title = _NOTES.sub("", self._sheet.table.title or "").strip(" .:")
        parts = _UNIT.fullmatch(title)
        unit = next(filter(None, parts.groups()[1:])).strip(" .") if parts else ""
        if parts and cue(self.language, "units").match(unit):
            return parts[1].strip(" .:"), unit
        return (f"{parts[1].strip(' .:')} ({unit[0].lower()}{unit[1:]})" if parts and parts[2] else title), ""

    def label(self, text: str) -> str:
        """Quoted, unless it is a year, or a place in Kazakh, which takes endings."""
        text = _NOTES.sub("", text).strip(" .:;,")
        is_bare = (
            YEAR.match(text)
            or (text[:1] in '«"“')
            or (self.language == "kk" and (place_name(text) or not text[:1].isdigit()))
        )
        return text if is_bare or (self.language == "en" and _is_name(text)) else str(self.words["quoted"].format(text))

    def figure(self, cell: Place, *, is_inflected: bool = False) -> str:
        """As the table has it, with what a header or the title says of its unit."""
        text, figure = self._sheet[cell].strip(), self._outline.figures[cell]
        bare = without_marks(text)
        if not any(map(str.isdigit, bare)) or (
            figure.is_exact and (_is_bare(bare) or (is_inflected and not _takes_ending(bare)))
        ):
            shown = quantity_text(figure.size, figure, self.language)
            text = (
                shown
                + (self._outline.percent_sign or "") * (figure.unit == "count" and figure.scale == 1)
                + text[len(bare) :]
            )
        return text + (self._outline.percent_sign or "") * bool(re.fullmatch(r"[<>] ?\d+", text))

    def setting(self, text: str) -> str | None:
        """`Атырау облысында` or `2024 жылы`, for a Kazakh place or year."""
        if self.language == "kk" and YEAR.fullmatch(text.removesuffix(" жыл")):
            return f"{text[:4]} жылы"
        is_place = self.language == "kk" and not {*text} & {*",."} and place_name(text)
        return inflected(text, "locative") if is_place else None


def lowered(text: str) -> str:
    """If it opens with a common word."""
    first, second, *_ = [*(word.rstrip(":,") for word in text.split()), "", ""]
    is_name = (
        not first[1:].islower() or second[:1].isupper() or stem(first) in PLACE_STEMS or place_name(f"{first} {second}")
    )
    return text if is_name or not is_common(first) else text[0].lower() + text[1:]


def _is_bare(text: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?[\d., ]+", text))


def _takes_ending(text: str) -> bool:
    """`40 мың адам` does. `$20 млн`, `5 пайызға` and `20 жұмыс орны` do not, as they stand."""
    last = text.split()[-1]
    return (
        text[0].isdigit() and last[-1].isalpha() and not case_of(last) and (not is_possessed(last) or "доллар" in last)
    )


def _is_name(text: str) -> bool:
    return text.isalpha() and text.isupper()
