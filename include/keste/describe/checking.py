"""Check a sentence against its table: each figure, whom it belongs to, and the direction of each change."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, groupby, pairwise

from keste.describe.mentions import LabelFinder, Mention, Token, tokens_of
from keste.describe.outline import HEADER, Outline
from keste.describe.wording import cue
from keste.types.description import Sentence
from keste.types.table import Place

NO_FIGURE = "it states no figure"
NOT_IN_TABLE = "the table does not have one of its numbers"
WRONG_OWNER = "it gives a figure to another row or column, or does not say whose it is"
WRONG_DIRECTION = "the change goes the other way"
NO_EXTREME = "what it calls the highest or lowest is not"

_CITED = ("figur", "tabl", "рисунок", "таблиц")  # stems
_Named = dict[int, list[tuple[int, set[str]]]]  # For each way of naming, where the sentence names what.


class Checker:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._language = outline, outline.sheet.language
        self._labels = {cell: outline.labels(cell) for cell in outline.figures}
        labels = {label for own in self._labels.values() for label in own.items()}
        self._finder = LabelFinder(labels, outline.sheet.table.title or "", self._language)
        self._holders = defaultdict(list)
        for cell, figure in outline.figures.items():
            written = (token.number for token in tokens_of(outline.sheet[cell], self._language))
            for number in {figure.number, *written} - {None}:
                self._holders[number].append(cell)

    def check(self, text: str) -> Sentence:
        tokens = tokens_of(text, self._language)
        in_title = self._finder.in_title(tokens)
        mentions = self._finder.find(tokens, in_title)
        quoted = in_title.union(*(mention.tokens for mention in mentions))
        places = [at for at in range(len(tokens)) if at not in quoted and self._is_claim(tokens, at)]
        holders = {at: found for at in places if (found := self._holding(tokens[at]))}
        if not places:
            return Sentence(text, (), NO_FIGURE)
        # `2 млн 80 мың` and `15–20` are one figure each.
        starts = [at for at in holders if not set(holders.get(at - 1, ())) & set(holders[at])]
        named = _by_way(mentions)
        owned = {at: self._owned(holders[at], at, starts, named) for at in starts}
        cells = {at: own for at, own in owned.items() if own}
        loose = [at for at in places if at not in holders or (at in owned and at not in cells)]
        if wrong := [at for at in loose if not self._is_computed(tokens[at], list(cells.values()))]:
            return Sentence(text, (), WRONG_OWNER if wrong[0] in holders else NOT_IN_TABLE)
        stated = {tokens[at].start: cell for at, cell in cells.items()}
        free = "".join(" " * len(part) if at in quoted else part for at, part in enumerate(_parts(text, tokens), -1))
        fault = next(self._faults(free, stated), None)
        return Sentence(text, () if fault else tuple(dict.fromkeys(cells.values())), fault)

    def _is_claim(self, tokens: Sequence[Token], at: int) -> bool:
        """A number that only the title has is none, and nor is that of `Figure 12.1`."""
        token, is_cited = tokens[at], at > 0 and tokens[at - 1].key in _CITED and not tokens[at].is_percent
        is_titled = token.key in self._finder.title and token.number not in self._holders
        return token.number is not None and not is_cited and not is_titled

    def _holding(self, token: Token) -> list[Place]:
        """As written or rounded. A percentage may stand in the table as a share of one."""
        assert token.number is not None
        figures = self._outline.figures
        found = self._holders.get(token.number, []) + (
            self._holders.get(token.number / 100, []) if token.is_percent else []
        )
        found += (
            []
            if found
            else [cell for cell, each in figures.items() if 2 * abs(each.number - token.number) <= token.step]
        )
        return [cell for cell in found if not token.is_percent or figures[cell].unit in ("%", "count")]

    def _owned(self, cells: Sequence[Place], at: int, starts: Sequence[int], named: _Named) -> Place | None:
        """The cell whose labels are those that go with this number, and that they tell from every unequal one."""
        meant = {way: _going_with(at, starts, own) for way, own in named.items()}

        def fits(cell: Place) -> bool:
            return all(self._labels[cell].get(way) in labels for way, labels in meant.items())

        totals, figures = self._outline.sheet.totals, self._outline.figures
        for cell in filter(fits, cells):
            is_total = cell[0] in totals and not meant.keys() - {HEADER}
            alike = (
                c for c in figures if figures[c].measure == figures[cell].measure and (c[0] in totals or not is_total)
            )
            rivals = (c for c in alike if c != cell and self._labels[c] != self._labels[cell] and fits(c))
            if not any(rivals) or (len(starts) > 1 and self._is_dated(cell, at, starts, meant)):
                return cell
        return None

    def _is_dated(self, cell: Place, at: int, starts: Sequence[int], meant: dict[int, set[str]]) -> bool:
        """In "from A to B", the order says which is the figure of before and which that of now."""
        moment = self._outline.moment(self._labels[cell].get(HEADER, ""))
        is_named = len(self._outline.sheet.table.rows) == 1 or meant.keys() - {HEADER}
        return bool(is_named) and HEADER not in meant and moment == starts.index(at) < 2

    def _is_computed(self, token: Token, cells: Sequence[Place]) -> bool:
        """A difference or a sum of two figures that the sentence states."""
        pairs = combinations([self._outline.figures[cell].number for cell in cells], 2)
        results = (result for one, other in pairs for result in (abs(one - other), one + other))
        return any(2 * abs(result - abs(token.number or Decimal())) <= token.step for result in results)

    def _faults(self, text: str, stated: dict[int, Place]) -> Iterator[str]:
        figures = self._outline.figures
        for name, sign in (("rising", 1), ("falling", -1)):
            for word in cue(self._language, name).finditer(text):
                before, after = (
                    [c for start, c in stated.items() if (start > word.start()) is side] for side in (False, True)
                )
                pair = before[-2:] if self._language == "kk" or len(after) < 2 else after[:2]
                if len(pair) == 2:
                    start, end = self._in_time(pair)
                    if sign * (figures[end].size - figures[start].size) <= 0:
                        yield WRONG_DIRECTION
        for name, best in (("highest", max), ("lowest", min)):
            for word in cue(self._language, name).finditer(text):
                cell = next((cell for start, cell in stated.items() if start > word.start()), [*stated.values()][-1])
                row = [other for other in figures if other[0] == cell[0]]
                is_in_rows = len({own for own, _ in stated.values()}) > 1
                lines = (line for line in (self._outline.rivals(cell), [] if is_in_rows else row) if len(line) > 1)
                if not any(figures[cell].size == best(figures[other].size for other in line) for line in lines):
                    yield NO_EXTREME

    def _in_time(self, pair: Sequence[Place]) -> Sequence[Place]:
        """In the order of their times, where their labels tell it."""
        for way, label in self._labels[pair[0]].items():
            first, second = self._outline.moment(label), self._outline.moment(self._labels[pair[1]].get(way, ""))
            if first is not None and second is not None and first != second:
                return pair if first < second else pair[::-1]
        return pair


def _parts(text: str, tokens: Sequence[Token]) -> list[str]:
    starts = [0, *(token.start for token in tokens), len(text)]
    return [text[start:end] for start, end in pairwise(starts)]


def _by_way(mentions: Sequence[Mention]) -> _Named:
    """A label that is named twice in a row is named once."""
    found = defaultdict(list)
    for mention in mentions:
        for way in {way for way, _ in mention.labels}:
            found[way].append((mention.tokens.start, {text for own, text in mention.labels if own == way}))
    return {way: [next(run) for _, run in groupby(own, key=lambda each: each[1])] for way, own in found.items()}


def _going_with(at: int, starts: Sequence[int], mentions: Sequence[tuple[int, set[str]]]) -> set[str]:
    """As many labels as numbers go with them in order, before or after. Otherwise it is a neighbour."""
    if len(mentions) == len(starts):
        return mentions[starts.index(at)][1]
    before, after = ([labels for start, labels in mentions if (start > at) is side] for side in (False, True))
    return set[str]().union(*before[-1:], *after[:1])
