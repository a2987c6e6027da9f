"""Put a planned point into a sentence, and into the pairs of a blueprint."""

import re

from keste.describe.outline import HEADER, SECTION, YEAR, Outline
from keste.describe.phrases import Phrases, lowered
from keste.describe.planning import Point
from keste.describe.wording import cue
from keste.extraction.schema import STATIC_COLUMNS
from keste.extraction.verification.claims import without_marks
from keste.kazakh.forms import case_of, is_verb
from keste.kazakh.inflection import Case, inflected, possessed
from keste.types.description import Step
from keste.types.table import Place

_LONGEST_LABEL = 60


class Writer:
    """Russian and English never inflect a label, since its gender and number are not known."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._phrases = outline, Phrases(outline)
        self._language, self._words = self._phrases.language, self._phrases.words
        self._has_one_measure = len({column for _, column in outline.figures}) == 1

    def sentence(self, point: Point, *, is_first: bool) -> str:
        """Only the first names the table's subject."""
        title, unit = self._phrases.title_and_unit if is_first else ("", "")
        if self._language == "kk":
            text = self._kazakh(point)
            is_said = self._stems(title) <= self._stems(text) or title.endswith("т.б")
            return _capitalised(text) if is_said else f"{title}: {text}"
        lead, what = _followed(title, " " if title.endswith("?") else ": "), self._measure(point, unit)
        if point.kind == "value":
            text = lead + self._values(point, what)
        else:
            ends = [self._end(cell, point.way) for cell in point.cells]
            names = dict(zip(("low", "high") if point.kind == "range" else ("start", "end"), ends, strict=True))
            text = self._words[self._form(point)].format(lead=lead, what=what, **names)
        return re.sub(r"(^|\? )(\w)", lambda start: start[0].upper(), text)

    def steps(self, point: Point) -> list[Step]:
        def step(kind: str, cells: tuple[Place, ...], answer: str, without: int | None = None) -> Step:
            subject = ", ".join(self._names(cells[0], without).values()) or self._outline.sheet.table.title
            return Step(
                _capitalised(self._words["questions"][kind].format(subject or self._words["measure"])), answer, cells
            )

        figures = list(map(self._phrases.figure, point.cells))
        if point.kind == "change":
            return [step("change", point.cells, " → ".join(figures), point.way)]
        if point.kind == "value":
            return [step("value", (cell,), figure) for cell, figure in zip(point.cells, figures, strict=True)]
        ends = zip(("lowest", "highest"), point.cells, figures, strict=True)
        return [step(kind, (c,), f"{self._outline.labels(c)[point.way]}, {x}", point.way) for kind, c, x in ends][::-1]

    def _form(self, point: Point) -> str:
        start, end = (self._outline.figures[cell].size for cell in point.cells)
        return "range" if point.kind == "range" else "up" if end > start else "down"

    def _names(self, cell: Place, without: int | None = None) -> dict[int, str]:
        """The labels that a reader needs: not a sector, a long remark, or a header that only names the unit."""
        sheet, labels = self._outline.sheet, self._outline.labels(cell)
        rows = [way for way in labels if way >= 0 and sheet.table.columns[way] != STATIC_COLUMNS["sector"]]
        needed = [SECTION, *rows[:1], *(way for way in rows[1:] if self._is_needed(way, labels[way], cell[0], rows[0]))]
        if not (self._has_one_measure and rows and self._is_evident(labels.get(HEADER, ""), cell, labels[rows[0]])):
            needed.append(HEADER)
        return {way: labels[way] for way in needed if way in labels and way != without}

    def _is_evident(self, header: str, cell: Place, row: str) -> bool:
        said = f"{self._outline.sheet.table.title} {self._outline.sheet[cell]} {row}"
        return self._stems(cue(self._language, "plain").sub("", header)) <= self._stems(said)

    def _is_needed(self, way: int, label: str, row: int, first: int) -> bool:
        rows = self._outline.sheet.table.rows
        is_ambiguous = sum(other[first] == rows[row][first] for other in rows) > 1
        is_setting = self._phrases.setting(label) or YEAR.search(label) or self._outline.sheet.table.regime == "static"
        return len(label) <= _LONGEST_LABEL and bool(is_ambiguous or is_setting)

    def _measure(self, point: Point, unit: str) -> str:
        """`for “Urban”, the percentage of children`"""
        names = self._names(point.cells[0], point.way if len(point.cells) > 1 else None)
        if point.kind == "range":
            names = {way: name for way, name in names.items() if way in (HEADER, SECTION)}
        about = str(self._words["about"]).format(", ".join(map(self._phrases.label, names.values()))) if names else ""
        unit = unit[:1].lower() + unit[1:]
        share = self._words["share" if self._outline.percent_sign == "" else "percentage"]
        unit = re.sub(r"^(?:percent(?:age)?(?: distribution)?|процент)\b", share, unit)
        if self._language == "en":
            return about + (f"the {unit}" if unit else str(self._words["measure"]))
        # A Russian verb of change must agree with its subject, whose gender is known only for these.
        if unit.startswith("процент ") or (unit and point.kind != "change"):
            return about + (f"{unit}," if "," in unit else unit)
        return about + str(self._words["measure"]) + _bracketed(unit)

    def _end(self, cell: Place, way: int) -> str:
        figure, label = self._phrases.figure(cell), self._phrases.label(self._outline.labels(cell).get(way, ""))
        if self._language == "en":
            return f"{figure} {'in' if YEAR.search(label) else 'for'} {label}"
        return f"{figure} в {label} году" if YEAR.fullmatch(label) else f"{figure} ({label})"

    def _values(self, point: Point, what: str) -> str:
        verb = "is" if self._language == "en" else "составляет"
        figures = (
            [self._end(cell, point.way) for cell in point.cells]
            if point.cells[1:]
            else [self._phrases.figure(*point.cells)]
        )
        return f"{what} {verb} {self._listed(figures)}."

    def _listed(self, parts: list[str]) -> str:
        return f"{', '.join(parts[:-1])} {self._words['and']} {parts[-1]}" if parts[1:] else parts[0]

    def _kazakh(self, point: Point) -> str:
        cell, is_row = point.cells[0], point.kind == "value" and point.way == HEADER
        names = self._names(cell, None if is_row else point.way)
        header = names.pop(HEADER, "")
        if point.kind == "range":
            lead = " ".join(filter(None, [names.get(SECTION), lowered(header)]))
            low, high = (self._ranked(cell, point.way) for cell in point.cells)
            return str(self._words["range"].format(lead=_followed(lead, " бойынша "), low=low, high=high))
        if point.kind == "value" and not is_row:
            rows = (f"{self._row(own, point.way)} – {self._phrases.figure(own)}" for own in point.cells)
            return _followed(lowered(header), " бойынша ") + ", ".join(rows) + "."
        settings = sorted(filter(None, map(self._phrases.setting, names.values())), key=lambda s: not s[0].isdigit())
        subject, *remarks = [
            self._phrases.label(name) for name in names.values() if not self._phrases.setting(name)
        ] or [""]
        lead, remark = "".join(f"{setting} " for setting in settings), _bracketed(", ".join(remarks))
        if point.kind == "change":
            what = " бойынша ".join(filter(None, [lowered(subject), lowered(header)])) or self._words["measure"]
            start, end = self._moment(cell, point.way, "ablative"), self._moment(point.cells[1], point.way, "dative")
            return str(self._words[self._form(point)].format(lead=lead, what=what + remark, start=start, end=end))
        if settings and YEAR.match(subject) and header:  # A date is no subject.
            subject, lead = "", f"{lead}({subject}) "
        if not header:
            return f"{lead}{self._clause(lowered(subject), cell)}{remark}."
        parts = [f"{self._attribute(own, bool(subject))} – {self._phrases.figure(own)}" for own in point.cells]
        is_total = cell[0] in self._outline.sheet.totals and " " not in subject
        about = "жалпы " if is_total else _followed(lowered(subject), f"{remark} бойынша ")
        return lead + about + ", ".join(parts) + "."

    def _attribute(self, cell: Place, has_owner: bool) -> str:
        header = lowered(self._outline.labels(cell).get(HEADER, ""))
        return possessed(header) if has_owner and cue("kk", "plain").fullmatch(header) else header

    def _clause(self, subject: str, cell: Place) -> str:
        """The figure goes before the verb of `жол жөндеуге бөлінді`."""
        *before, last = subject.split() or [self._words["measure"]]
        figure = self._phrases.figure(cell)
        if before and is_verb(last) and case_of(before[-1]) == "dative" and figure == without_marks(figure):
            return " ".join([*before, figure, last])
        return f"{' '.join([*before, last])} – {figure}"

    def _ranked(self, cell: Place, way: int) -> str:
        return f"– {self._row(cell, way)} ({self._phrases.figure(cell)})"

    def _row(self, cell: Place, way: int) -> str:
        label = self._outline.labels(cell).get(way, "")
        return self._phrases.setting(label) or lowered(self._phrases.label(label))

    def _moment(self, cell: Place, way: int, case: Case) -> str:
        label, figure = self._outline.labels(cell)[way], self._phrases.figure(cell, is_inflected=True)
        bare = without_marks(figure)
        year = YEAR.search(label)
        when = f"{year[0]} {'жылғы' if case == 'ablative' else 'жылы'} " if year else ""
        return when + inflected(bare, case) + figure[len(bare) :]

    @staticmethod
    def _stems(text: str) -> set[str]:
        return {word[:4] for word in re.findall(r"\w{3,}", text.lower())}


def _followed(text: str, ending: str) -> str:
    return text and text + ending


def _bracketed(text: str) -> str:
    return text and f" ({text})"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
