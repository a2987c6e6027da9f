"""Arithmetic on periods in ISO form."""

from datetime import date

# A year, and what follows it in ISO: (2024, ""), (2024, "-03-15"), (2024, "-Q3").
Point = tuple[int | None, str]


def months_of(iso: str) -> tuple[int, int]:
    """The first and the last month of an ISO period, whatever its year."""

    def of_point(point: str) -> tuple[int, int]:
        length = {"Q": 3, "H": 6, "": 12}.get(point[5:6], 1)
        last = int(point[5:7].lstrip("QH") or 1) * length
        return last - length + 1, last

    points = iso.split("/")
    return (of_point(points[0])[0], of_point(points[-1])[1]) if points[0][:4] == points[-1][:4] else (1, 12)


def starts_after(iso: str, day: date) -> bool:
    first = iso.partition("/")[0]
    return (int(first[:4]), months_of(first)[0], int(first[8:] or 1)) > (day.year, day.month, day.day)


def with_years(first: Point, last: Point, year: int | None, published: date | None, future: bool) -> tuple[str, str]:
    """Both ends of a period in ISO form. Raises ValueError or LookupError where there is no such day or no year."""
    last_year = last[0] if last[0] is not None else year or _likely_year(last[1], published, future)
    first_year = first[0] if first[0] is not None else last_year
    if first_year == last_year and first[1] > last[1]:  # `қараша-ақпан` crosses a new year.
        first_year, last_year = (first_year, last_year + 1) if first[0] else (first_year - 1, last_year)
    for known, rest in ((first_year, first[1]), (last_year, last[1])):
        date(known, *map(int, rest[1:].split("-") if rest.count("-") == 2 else (1, 1)))
    return f"{first_year}{first[1]}", f"{last_year}{last[1]}"


def _likely_year(rest: str, published: date | None, future: bool) -> int:
    if not published:
        raise LookupError("no year is named and the article has no date")
    first_month, last_month = months_of(f"0000{rest}")
    return (
        published.year + (last_month < published.month) if future else published.year - (first_month > published.month)
    )
