"""Propose the figures of a sentence: each an amount or range with its unit and bound."""

import re
from dataclasses import replace
from decimal import Decimal

from keste.kazakh import lexicon
from keste.kazakh.bounds import bound_after, read_bound
from keste.kazakh.figure import Figure
from keste.kazakh.lists import read_together, scaled_like
from keste.kazakh.numerals import CARDINALS, COLLECTIVES, NUMBER_WORD, ORDINALS, Amount, read_amount
from keste.kazakh.periods import find_periods
from keste.kazakh.suffixes import ABLATIVE, DATIVE, ENDING, LIKE, POSSESSED, WORD_END
from keste.kazakh.units import PREFIXES, read_unit

_CUES = lexicon.load("cues")
_ORDINAL = rf"(?:(?:он|жиырма|отыз) )?{lexicon.any_of(ORDINALS)}"

_NO_FIGURE = re.compile(
    r"(?:\+7|\b8)[ (-]{0,3}\d{3,5}[ )-]{1,3}\d{1,3}[ -]\d\d[ -]\d\d\b|\b\d{1,3}-\d\d-\d\d\b"  # telephone
    r"|[№#] ?\d[\w/-]*"
    r"|\b\d\d?:\d\d\b|(?<=\bсағат )\d\d?(?:[.-]\d\d)?|\b\d\d\.[0-5]0(?=-\w| да\b)"  # time of day
    r"|(?<=[^\W\d_]{2})(?<![дт][ае])-\d+(?![\d.,]*\s?(?:%|мың|млн|млрд))|(?<=[дт][ае])-20\d\d\b"
    r"|(?<=[a-z])\d+|\d+(?=[a-z]\b)|(?<=covid) ?[-–] ?19"  # COVID-19, G20, 5G
    r"|(?<=/[дс]м)[23]|(?<=/м)[23]|[\d.,]+° ?(?:с\.[ше]|в\.д|ш\.б)\b"  # a power in a unit, or a coordinate
    r"|\b\w+ (?:мың|миллион)даған"
    rf"|{lexicon.words(_CUES['idioms'])}"
    r"|(?:^|(?<=[:;])) ?\d\d?(?:\)|\.(?= ?[^\W\d_]))"  # list numbering
    r"|(?<![\d.,])\b(?:1|бір) (?:келісі|литрі|данасы|тоннасы|шаршы метрі|текше метрі|гектары)\w*"  # a denominator
    r"|\b\d\d?/\d\d?\b|\b\d+(?:\.\d\d?){2,}|\d{16,}|https?://\S+"
)
_START = re.compile(rf"(?<![\d])\d|\b{NUMBER_WORD}|\b{_ORDINAL}(?=[ -]орын)")
_RANK = re.compile(
    rf"(?:(?P<digits>\d{{1,3}})(?P<mark>-(?:[ыі]?н?ш[ыі] )?| [ыі]?н?ш[ыі] | ?)|(?P<word>{_ORDINAL})[ -])"
    rf"(?P<place>орын){ENDING}?{WORD_END}(?P<verb> {lexicon.words(_CUES['ranking'])})?"
)
_RANGE_DASH = re.compile(r" ?[-–−] ?|(?=[+])| ?(?:\.\.\.|…) ?")
_CURRENCY_SIGN = re.compile(rf"(?:(?<![\d$€₸₽])(?<!\d )|(?=.$))({lexicon.any_of(PREFIXES)}) ?$")
_SIGN = re.compile(r"(?:(?<![\w%)])[-−]|\bминус )$")
_BALANCE = re.compile(lexicon.words(_CUES["balances"]))
_NOT_COUNTED = re.compile(rf"[ -]?{lexicon.words(_CUES['not_counted'])[2:]}|-[^\W\d_]")
_FRACTION = re.compile(rf"({NUMBER_WORD}){ABLATIVE} (?=(?:бір|екі|үш|төрт)(?:{POSSESSED}\b| бөлі))")
_IN_WORDS_TOO = re.compile(rf" ?\({NUMBER_WORD}[^()\d]*\)")
_ORDINAL_NEXT = re.compile(rf" {_ORDINAL}\b")
_PER_TIME = re.compile(lexicon.words(_CUES["per_time"]))
_MONEY = re.compile(rf" {lexicon.words(_CUES['money'])}")
_LARGEST_BARE_RANK = 10


def find_figures(sentence: str, offset: int = 0, *, alone: bool = False) -> list[Figure]:
    """Everything in a cleaned sentence that could be a figure. Dates, times and numbers in names are left out.

    With no other figure beside it `бір` is the indefinite article, unless it stands `alone`, as in a table's cell.
    """
    text = _masked(sentence.lower())
    figures: list[Figure] = []
    position = 0
    while start := _START.search(text, position):
        readings = (read(sentence, text, start.start()) for read in (_read_rank, _read_fraction, _read_figure))
        figure = next(filter(None, readings), None)
        position = figure.end if figure else start.end()
        if figure and not (figure.unit == "count" and not figure.suffix and _NOT_COUNTED.match(text, figure.end)):
            figures.append(figure)
    if not (alone or "бір ғана" in text) and all(figure.label.lower() == "бір" for figure in figures):
        return []
    return [
        replace(figure, start=figure.start + offset, end=figure.end + offset) for figure in read_together(text, figures)
    ]


def _masked(text: str) -> str:
    letters = list(text)
    for start, end in (*find_periods(text), *(match.span() for match in _NO_FIGURE.finditer(text))):
        letters[start:end] = "_" * (end - start)
    return "".join(letters)


def _read_rank(sentence: str, text: str, start: int) -> Figure | None:
    if not (match := _RANK.match(text, start)):
        return None
    if match["word"]:
        *tens, last = match["word"].split()
        ten = read_amount(tens[0], 0) if tens else None
        number = (ten.number if ten else 0) + Decimal(ORDINALS[last])
    else:
        number = Decimal(match["digits"])
        if not (match["mark"].strip() or match["verb"] or number <= _LARGEST_BARE_RANK):
            return None
    end = match.start("verb") if match["verb"] else match.end()
    return Figure(start, end, number, sentence[start : match.end("place")], unit="rank")


def _read_fraction(sentence: str, text: str, start: int) -> Figure | None:
    """`үштен бірі` is 33.3%."""
    match = _FRACTION.match(text, start)
    if not match or not (whole := CARDINALS.get(match[1])) or not (part := read_amount(text, match.end())):
        return None
    share, words = round(100 * part.number / whole, 1), sentence[start : part.stem_end]
    bound = read_bound(text, start, part.end, part.suffix)
    return Figure(start, part.end, share, words, bound=bound, unit="%", suffix=part.suffix) if share < 100 else None


def _read_figure(sentence: str, text: str, start: int) -> Figure | None:
    first = read_amount(text, start)
    if not first or not _is_numeral(text, first):
        return None
    last = _range_end(text, first) or first
    scale_at = last.stem_end - len(last.scale_word)
    has_scale_last = text.startswith(last.scale_word, scale_at)
    digits = sentence[start : scale_at if has_scale_last else last.stem_end]
    figure = Figure(
        start,
        last.end,
        number=scaled_like(first.number, first.scale, last.number, last.scale),
        digits=digits.strip(),
        high=None if last is first else last.number,
        scale=last.scale,
        scale_word=sentence[scale_at : last.stem_end] if has_scale_last else "",
        suffix=last.suffix,
    )
    figure = _with_sign(sentence, text, _with_unit(sentence, text, figure))
    if text.startswith("жарты", start) and figure.number < 1 and not figure.unit_word:
        return None
    bound = figure.bound or read_bound(text, figure.start, figure.end, figure.suffix)
    return replace(figure, bound=None if figure.high and bound == "under" else bound)


def _is_numeral(text: str, amount: Amount) -> bool:
    """Rule out the common words that look like an inflected numeral: `оның`, `бірге`, `жүзінде`, `алтын`."""
    stem = text[amount.start : amount.stem_end]
    if not stem[0].isdigit() and _ORDINAL_NEXT.match(text, amount.end):  # `жиырма бесінші`
        return False
    if stem[0].isdigit() or " " in stem or not amount.suffix:
        return stem not in ("млн", "млрд", "трлн", *COLLECTIVES)
    if re.fullmatch(f"{ABLATIVE}|{DATIVE}", amount.suffix):
        return amount.number > 1 and bool(bound_after(text, amount.end, amount.suffix))
    if re.fullmatch(POSSESSED, amount.suffix):
        return stem in COLLECTIVES or (amount.number > 7 and stem not in ("он", "жүз", "тоқсан"))
    return bool(re.fullmatch(LIKE, amount.suffix)) and amount.number > 10


def _range_end(text: str, first: Amount) -> Amount | None:
    """The upper end of `160-180` or `+3+8`."""
    dash = None if first.suffix else _RANGE_DASH.match(text, first.end)
    last = dash and read_amount(text, dash.end() + text.startswith("+", dash.end()))
    is_rising = last and scaled_like(first.number, first.scale, last.number, last.scale) < last.number
    return last if is_rising else None


def _with_unit(sentence: str, text: str, figure: Figure) -> Figure:
    inside = bound_after(text, figure.end, figure.suffix)  # `2 мыңнан астам гектар`
    repeated = _IN_WORDS_TOO.match(text, figure.end)  # `500 (бес жүз) теңге`
    end = inside[1] if inside else repeated.end() if repeated else figure.end
    can_take_unit = inside or not figure.suffix or re.fullmatch(LIKE, figure.suffix)
    if can_take_unit and (unit := read_unit(text, end)):
        is_speed = unit.code in ("m", "km") and _PER_TIME.search(text, max(0, figure.start - 40), figure.start)
        return replace(
            figure,
            end=unit.end,
            unit="other" if is_speed else unit.code,
            unit_word=sentence[unit.start : unit.stem_end],
            suffix=unit.suffix,
            bound=read_bound(text, figure.start, figure.end, figure.suffix) if figure.suffix else None,
        )
    return replace(figure, unit="KZT") if figure.scale > 1000 and _MONEY.match(text, end) else figure


def _with_sign(sentence: str, text: str, figure: Figure) -> Figure:
    """Take in a currency sign or a minus that stands before the number."""
    before = text[max(0, figure.start - 8) : figure.start]
    if (currency := _CURRENCY_SIGN.search(before)) and not figure.unit_word:
        start, digits = figure.start - len(currency[0]), currency[1] + figure.digits
        return _with_sign(sentence, text, replace(figure, start=start, unit=PREFIXES[currency[1]], digits=digits))
    if before.endswith("+"):
        return replace(figure, start=figure.start - 1, digits="+" + figure.digits)
    # A hyphen before a count or a sum is a dash typed without its space, unless the sum is a balance.
    may_be_negative = figure.unit in ("%", "pp", "other") or _BALANCE.search(
        text, max(0, figure.start - 80), figure.start
    )
    if (sign := _SIGN.search(before)) and (sign[0] != "-" or may_be_negative):
        start = figure.start - len(sign[0])
        low, high = (-figure.high, -figure.number) if figure.high else (-figure.number, None)
        return replace(
            figure, start=start, number=low, high=high, digits=sentence[start : figure.start] + figure.digits
        )
    return figure
