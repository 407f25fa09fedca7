"""Read a year out of a date as editors write it."""

import re

_LONGEST_DATE = 300
#: A wider range, such as a century, dates nothing.
_WIDEST_RANGE_YEARS = 50
_YEAR = re.compile(
    r"(?<!\d)(?P<year>1\d{3}|20\d\d)(?:(?P<decade>(?<=0)(?:['’]?s|er)\b)"
    r"|(?: ?[-–—] ?|/)(?P<end>\d\d?)(?![-/.]?\d)|(?:[01]\d[0-3]\d)?(?!\d))"
)
_EARLY_YEAR = re.compile(r"(?:\W|ca?\b|circa)*0?([5-9]\d\d)\W*", re.IGNORECASE)
_MONTHS_IN_A_YEAR = 12


def year_of(date: str) -> int | None:
    """Return the year of a date, or the middle of a range.

    Parameters
    ----------
    date
        In Humdrum's notation, in ISO 8601 or in words.

    Returns
    -------
    int or None
        None if it names no year, or a range of more than 50 years.

    Examples
    --------
    >>> [year_of(date) for date in ("1787/08/10", "c. 1787", "1785-89", "1780s", "unknown")]
    [1787, 1787, 1787, 1785, None]
    """
    date = date[:_LONGEST_DATE]
    years = [year for match in _YEAR.finditer(date) for year in _years_named(match)]
    if not years:
        early = _EARLY_YEAR.fullmatch(date)
        return int(early[1]) if early else None
    first, last = min(years), max(years)
    return (first + last) // 2 if last - first <= _WIDEST_RANGE_YEARS else None


def _years_named(match: re.Match[str]) -> list[int]:
    year, end = int(match["year"]), match["end"]
    if match["decade"]:
        return [year, year + (100 if year % 100 == 0 else 10)]
    # "1785-89" is a range, while "1801-05" is a month.
    if end and (int(end) > _MONTHS_IN_A_YEAR or "–" in match[0]):
        return [year, max(year, int(match["year"][: -len(end)] + end))]
    return [year]
