"""Publication dates as people and programs write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil import parser

from keste.kazakh import lexicon

ALMATY = ZoneInfo("Asia/Almaty")

_RUSSIAN = ("янв", "фев", "мар", "апр", "ма[йя]", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_MONTHS = [
    (re.compile(rf"\b(?:{kazakh}|{russian})\w*\.?", re.IGNORECASE), english[0])
    for kazakh, russian, english in zip(lexicon.load("time")["months"], _RUSSIAN, parser.parserinfo.MONTHS, strict=True)
]
_YEAR_WORD = re.compile(r"(?<=\d{4}) ?(?:жыл\w*|года?|[жг]\b\.?)", re.IGNORECASE)
_EXCEL_EPOCH = date(1899, 12, 30)
_YEARS = range(1900, 2101)


def today() -> date:
    return datetime.now(ALMATY).date()


def read_date(value: object) -> date:
    """The day in Kazakhstan. Raises ValueError, with the cause, for a date that is unreadable or ambiguous."""
    return read_moment(value).date()


def read_moment(value: object) -> datetime:
    """The time in Kazakhstan, which is also where a time with no zone is taken to be."""
    try:
        moment = _parsed(str(value).strip())
    except (parser.ParserError, ArithmeticError):
        raise ValueError(f"the date {value!r} cannot be read: write it as YYYY-MM-DD") from None
    if moment.year not in _YEARS:
        raise ValueError(f"the date {value!r} is not between {_YEARS[0]} and {_YEARS[-1]}")
    return moment.astimezone(ALMATY) if moment.tzinfo else moment.replace(tzinfo=ALMATY)


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), ALMATY)


def _parsed(text: str) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        return start_of(_EXCEL_EPOCH + timedelta(int(float(text))))
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    english = _YEAR_WORD.sub("", text)
    for month, name in _MONTHS:
        english = month.sub(name, english)
    # Dots are the local way of writing, with the day first. Slashes may be either way.
    day_first = [False] if re.match(r"\d{4}", text) else [True] if re.match(r"\d\d?\.", text) else [True, False]
    readings = {
        parser.parse(english, dayfirst=first, default=datetime(year, month, month, tzinfo=ALMATY))
        for first in day_first
        for year, month in ((2000, 1), (2004, 3))  # A part that is missing shows as a difference.
    }
    if len(readings) > 1:
        raise ValueError(f"the date {text!r} is incomplete or can be read in two ways: write it as YYYY-MM-DD")
    return readings.pop()
