"""Find the phrases that say when, and write them in ISO 8601. All patterns here expect lower-case text."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from keste.kazakh import lexicon
from keste.kazakh.iso import Point, with_years
from keste.kazakh.numerals import CARDINALS, ORDINALS, read_amount
from keste.kazakh.suffixes import ABLATIVE, GENITIVE, INFLECTION, LOCATIVE

_TIME = lexicon.load("time")
_MONTHS: dict[str, int] = {name: n for n, name in enumerate(_TIME["months"], 1)} | {"қыркүйег": 9}

_YEAR = r"(?<![\d.,])(?:1[6-9]|20)\d\d(?!\d)"
_AND = r"(?: ?[-–/] ?|, ?| және | [мбп]ен )"
# `маусым` is also a season: `жылыту маусымы`.
_SEASON = "(?:{})".format("|".join(f"(?<={word} )маусым" for word in _TIME["seasons_of"]))
_MONTH = rf"(?!{_SEASON}){lexicon.any_of(_MONTHS)}(?={INFLECTION}?\b)"
_DAY = r"(?<![\d.,])(?:3[01]|[12]\d|0?[1-9])"
_DAYS = rf"{_DAY}(?:{_AND}{_DAY}){{0,6}}"
_CARDINAL = lexicon.any_of(CARDINALS)
_COUNT = rf"(?:(?<![\d.,])\d{{1,3}}|\b{_CARDINAL}(?: {_CARDINAL})?)"
_NTH = rf"\b(?:{lexicon.any_of(ORDINALS)}|алғашқы|соңғы|[1-4])(?:-?(?:ші|інші))?[ –-]?"
_SHIFT = lexicon.any_of(_TIME["shift"])
_NUMERIC_DATE = r"(?<![\d.])(?:(\d\d?)[./](\d\d?)[./](\d{4})|(\d{4})-(\d\d)-(\d\d))(?!\d)"
_RELATIVE_DAYS = {int(days): re.compile(lexicon.words(names)) for days, names in _TIME["day"].items()}
_NOW = re.compile(lexicon.words(_TIME["now"]))

_MENTION = re.compile(
    "|".join(
        [
            rf"{_YEAR}(?:{_AND}{_YEAR}|[-–]\d\d){{0,9}}(?:[ -]{{0,3}}(?:(?:жаңа )?оқу |қаржы )?жыл\w*| ?жж?\b)",
            _NUMERIC_DATE,
            rf"\b{_MONTH}(?: айы)?{GENITIVE} {_DAYS}(?:-\w+| күн\w*)",
            rf"(?:{_DAYS}(?:-?(?:ші|шы))?[ -]?|\b){_MONTH}\w*",
            rf"(?:{_NTH})?{_NTH}(?:тоқсан|жарты ?жылды|жартысы)\w*",
            rf"(?:{_COUNT}|\bжарты) ?(?:жыл|ай|апта|күн|тәулік)"
            rf"(?:(?:[ыі]н)?{LOCATIVE}|(?:ы?{GENITIVE})? (?:ішінде|қорытынды)\w*"
            rf"| бұрын\w*|{ABLATIVE} (?:бері|кейін))\b",
            rf"\b(?:соңғы|алғашқы) {_COUNT} (?:жыл|ай|апта|күн|тәулік){INFLECTION}?\b",
            rf"\b{_SHIFT} (?:жыл|ай|апта|тоқсан){INFLECTION}?\b",
            rf"\b{lexicon.any_of(_TIME['year'])}\w*|\bжыл (?:басы|соңы|аяғы)\w*|\bжартыжылды\w*",
            *(pattern.pattern for pattern in (_NOW, *_RELATIVE_DAYS.values())),
        ]
    )
)
_PART = re.compile(
    rf"(?P<year>{_YEAR})"
    rf"|\b(?P<year_word>{lexicon.any_of(_TIME['year'])})"
    rf"|\b(?P<shift>{_SHIFT}) (?P<shifted>жыл(?!дар)|ай(?!лар)|тоқсан)"
    rf"|\b(?P<month_first>{_MONTH})(?: айы)?{GENITIVE} (?P<days_after>{_DAYS})(?!\d)"
    rf"|(?:(?P<days>{_DAYS})(?:-?(?:ші|шы))?[ -]?|\b)(?P<month>{_MONTH})"
    rf"|(?P<nth_from>{_NTH}(?<=[-–]))?(?P<nth>{_NTH})(?P<nth_of>тоқсан|жарты ?жылды|жартысы)"
    rf"|(?P<months>{_COUNT}) ?ай(?:{INFLECTION}|лық)?\b"
)
# A length of time counted back or on from some other moment has no fixed place in the calendar.
_FLOATING = re.compile(r"\b(?:бұрын|кейін|соң|сайын|әр)\b|\b(?:соңғы|алдағы) (?!тоқсан|жыл|жарты)|^өткен \d")
_BASE_OF_COMPARISON = re.compile(r"^.*(?:[мбп]ен салыстырғанда|қарағанда) (?=\S)")
_SHORT_END_YEAR = re.compile(r"\b(\d\d)(\d\d)[-–](\d\d)(?= ?(?:оқу )?ж)")
_YEAR_SO_FAR = re.compile(r"\bжыл\w* басынан")
_YEAR_END = re.compile(r"\bжыл\w* (?:басы|соңы|аяғы)")
_WEEK = re.compile(rf"\b({_SHIFT}) апта")
_YEARS_AGO = re.compile(rf"({_COUNT}) жыл бұрын")
_OPEN_ENDED = re.compile(lexicon.words(["дейін*", "бері", "бастап", "қарай", "шейін"]))


def find_periods(text: str) -> list[tuple[int, int]]:
    """Where the text names a date or a stretch of time. `2024 жылғы 15 наурызда` is two mentions."""
    return [match.span() for match in _MENTION.finditer(text.lower())]


def period_label(phrase: str, iso: str | None) -> str:
    """The ISO form for a reader, but with the words of a deadline or a start, which it would hide."""
    if iso and not _OPEN_ENDED.search(phrase.lower()):
        return iso
    return phrase if not iso or re.search(r"\d{4}", phrase) else f"{phrase} ({iso})"


def named_years(text: str, published: date | None) -> list[int]:
    """The years that the text names, outright or as `биыл` and `былтыр`."""
    lower = text.lower()
    mentions = (lower[start:end] for start, end in find_periods(lower))
    return [year for mention in mentions for year, _ in _points(mention, published) if year]


def to_iso(phrase: str, published: date | None, *, year: int | None = None, future: bool = False) -> str | None:
    """The phrase in ISO form, or None where that cannot be known.

    A month or quarter with no year of its own takes `year`. Failing that it is the latest one up to the
    publication date or, for a plan, the first one from it.
    """
    lower = _BASE_OF_COMPARISON.sub("", phrase.lower())
    if published and (ago := _YEARS_AGO.search(lower)) and (years := read_amount(ago[1], 0)):
        return str(published.year - int(years.number))
    if _FLOATING.search(lower):
        return None
    try:
        points = list(_points(lower, published))
        if not points:
            return _relative(lower, published)
        first, last = with_years(points[0], points[-1], year, published, future)
        if published and first == last == f"{published.year}" and _YEAR_SO_FAR.search(lower) and not future:
            return _relative(lower, published)
    except (ValueError, LookupError, OverflowError):  # 31 February, or `биыл` in an article with no date.
        return None
    return first if first == last else f"{first}/{last}"


def _relative(phrase: str, published: date | None) -> str | None:
    if not published:
        return None
    if _YEAR_SO_FAR.search(phrase):
        return f"{published:%Y-%m}" if published.month == 1 else f"{published.year}-01/{published:%Y-%m}"
    if _YEAR_END.search(phrase):
        return str(published.year)
    if _NOW.search(phrase):
        return f"{published:%Y-%m}"
    if week := _WEEK.search(phrase):
        monday = published + timedelta(7 * _TIME["shift"][week[1]] - published.weekday())
        return f"{monday}/{monday + timedelta(6)}"
    days = next((days for days, names in _RELATIVE_DAYS.items() if names.search(phrase)), None)
    return None if days is None else (published + timedelta(days)).isoformat()


def _points(phrase: str, published: date | None) -> Iterator[Point]:
    """The points in time that the phrase names, in order. Year 0 is one that needs the missing publication date."""
    if numeric := re.findall(_NUMERIC_DATE, phrase):
        for day, month, year_last, year_first, iso_month, iso_day in numeric:
            yield int(year_last or year_first), f"-{int(month or iso_month):02}-{int(day or iso_day):02}"
        return
    year: int | None = None
    is_alone = False
    for part in _PART.finditer(_SHORT_END_YEAR.sub(r"\1\2-\1\3", phrase)):
        if (named := _year_of(part, published)) is not None:
            if is_alone:
                yield year, ""
            year, is_alone = named, True
        elif part["shift"]:
            yield _shifted(part, published)
        else:
            for rest in _within_year(part):
                yield year, rest
                is_alone = False
    if is_alone:
        yield year, ""


def _year_of(part: re.Match[str], published: date | None) -> int | None:
    if part["year"]:
        return int(part["year"])
    if part["year_word"] or part["shifted"] == "жыл":
        shift: int = _TIME["year"][part["year_word"]] if part["year_word"] else _TIME["shift"][part["shift"]]
        return published.year + shift if published else 0
    return None


def _shifted(part: re.Match[str], published: date | None) -> Point:
    if not published:
        return 0, ""
    per_year = 12 if part["shifted"] == "ай" else 4
    index = published.year * per_year + (published.month - 1) * per_year // 12 + _TIME["shift"][part["shift"]]
    year, within = divmod(index, per_year)
    return year, f"-{within + 1:02}" if per_year == 12 else f"-Q{within + 1}"


def _within_year(part: re.Match[str]) -> list[str]:
    if name := part["month"] or part["month_first"]:
        days = re.findall(r"\d+", part["days"] or part["days_after"] or "")
        return [f"-{_MONTHS[name]:02}-{int(day):02}" for day in days] or [f"-{_MONTHS[name]:02}"]
    if part["nth"]:
        letter, count = ("Q", 4) if part["nth_of"] == "тоқсан" else ("H", 2)
        words = (re.split("[ –-]", text)[0] for text in (part["nth_from"], part["nth"]) if text)
        nths = [(ORDINALS | {"алғашқы": 1, "соңғы": count}).get(word) or int(word[0]) for word in words]
        is_of_month = part["nth_of"] == "жартысы" and re.search(_MONTH, part.string[: part.start()])
        return [f"-{letter}{nth}" for nth in nths if nth <= count and not is_of_month]
    months = read_amount(part["months"], 0)
    # `7 айда` is the year to date; one month, or one of `7 ай бойы`, could be any.
    is_year_to_date = months and 1 < months.number <= 12 and not part.string.startswith(" бойы", part.end())
    return ["-01", f"-{int(months.number):02}"] if months and is_year_to_date else []
