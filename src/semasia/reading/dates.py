"""Dates as people write them, in cells, attributes and file names.

Periods are made of years, so the order of day and month never has to be guessed: `01/02/1850` is
in 1850 either way, and keeps its spelling as its label. Where the year itself is in doubt
(`01/02/50`), there is no date.
"""

import datetime
import math
import numbers
import re
import unicodedata
from functools import lru_cache

from semasia.reading.document import Date

_LAST_YEAR = 2100
_FIRST_YEAR = -4000
_DAY_ZERO = datetime.date(1899, 12, 30)  # of spreadsheets
_LAST_DAY_NUMBER = 73_050  # 2099-12-31
_DAY_MS = 86_400_000

# English, German, French, Italian, Spanish, Portuguese, Dutch, Swedish and Latin, without accents.
_MONTHS = (
    "january januar janner janvier gennaio enero janeiro januari ianuarius ianuarii",
    "february februar fevrier febbraio febrero fevereiro februari februarius februarii",
    "march marz maerz mars marzo marco maart martius martii mrz mrt",
    "april avril aprile abril aprilis",
    "may mai maggio mayo maio mei maj maius maii",
    "june juni juin giugno junio junho iunius iunii",
    "july juli juillet luglio julio julho iulius iulii",
    "august aout agosto augustus augusti",
    "september septembre settembre septiembre setembro septembris",
    "october oktober octobre ottobre octubre outubro octobris",
    "november novembre noviembre novembro novembris",
    "december dezember decembre dicembre diciembre dezembro decembris",
)
_MONTH_OF = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_FILLER = re.compile(
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|spring|summer|autumn|fall|winter|the|of|de|del|den|le|il|st|nd|rd|th|er|o"
)

_BCE = r"b\.? ?c\.?(?: ?e\.?)?|v\. ?chr\.?|a\. ?c\.?|av\. ?j\.?-?c\.?"
_CE = r"a\.? ?d\.?|c\.? ?e\.?|n\. ?chr\.?|d\. ?c\.?"
_ERA = re.compile(
    rf"(?:(?:{_CE})(?![a-z]) ?)?(?P<rest>.*?) ?(?:(?<![a-z])(?:(?P<bce>{_BCE})|{_CE}))?"
)
_CIRCA = re.compile(
    r"(?:circa|ca?\.?|about|around|approx\.?|um|vers|~) ?(?=-?\d)(.*)"
    r"|(.*(?:\d{4}|\d\d--|\d{3}-)) ?\?\.?"
)
_TIME = re.compile(
    r"(?:t|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?"
    r"(?:z|utc|gmt|[ecmp][sd]t|ces?t)? ?(?:[+-]\d\d(?::?\d\d)?)?(?= \d{4}$|$)"
)
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?")
_YEAR_FIRST = re.compile(r"(-?\d{3,4}) ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?)日?|月)?\.?")
_YEAR_LAST = re.compile(r"(?:(\d\d?) ?[-/. ] ?)?(\d\d?) ?[-/. ] ?(\d{4})")
_DECADE = re.compile(r"([1-9]\d{1,2})(?:0 ?(?:'?s|er(?: jahre)?)|[x?u-])")
_HUNDRED = re.compile(r"(\d\d)(?:xx|\?\?|uu|--)")
_CENTURY = re.compile(
    r"(\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?:century|cent\.?|c\.?|jh\.?|jahrhundert)|cent\. ?(\d\d?)"
)
_SHORT_RANGE = re.compile(r"(\d{4}) ?[-/] ?(\d\d?)")
_RANGE_MARK = re.compile(r"(?<=[\w.]) ?(?:\.\.|--(?= ?\d{4})|-|/|_| to | or | bis | and ) ?")
_CORRECTED = re.compile(r"[^[]+\[(?:i\. ?e\.,? ?)?([^[\]]*\d{4}[^[\]]*)\]\.?", re.IGNORECASE)
_IN_PROSE = re.compile(
    r"(?<!\w)(?:\d{4}-\d\d-\d\d|\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?|\d\d?[./]\d\d?[./]\d{4}"
    r"|(?:\d\d?(?:\.|st|nd|rd|th|er| de)? )?[^\W\d]{3,12}\.?(?: \d\d?(?:st|nd|rd|th)?| de)?,? \d{4}"
    r")(?!\d)"
)


def parse_date(value: object) -> Date | None:
    """The years that `value` allows, or None if it is no date or leaves the year in doubt.

    >>> parse_date("3 March 1850"), parse_date("1850s")
    (Date(earliest=1850, latest=1850, label='1850-03-03'), Date(earliest=1850, latest=1859, label='1850s'))
    """  # noqa: E501
    if isinstance(value, Date):
        return value
    if is_blank(value) or isinstance(value, bool):
        return None
    if isinstance(value, datetime.date):
        return _day(value.year, value.month, value.day)
    text = str(value)
    return _parse(text) if len(text) <= 80 else None


def first_date(line: str, *, with_month: bool = False) -> Date | None:
    """The first date with a month in a line of prose or, failing that, its only year.

    >>> first_date("London, 3 March 1850, late edition").label, first_date("anno 1650").label
    ('1850-03-03', '1650')
    """
    line = " ".join(line[:1000].split())
    for match in _IN_PROSE.finditer(line):
        if date := _parse(match[0]):
            return date
    years = [] if with_month else dates_in_name(line)
    return years[0] if len(years) == 1 else None


def from_days(number: float) -> Date | None:
    """The day that a spreadsheet stores as `number`."""
    if not -100_000 < number <= _LAST_DAY_NUMBER:
        return None
    # Spreadsheets count a 29 February 1900, which there never was.
    day = _DAY_ZERO + datetime.timedelta(days=math.floor(number) + (0 < number < 61))
    return _day(day.year, day.month, day.day)


def between(start: Date, end: Date) -> Date | None:
    """The years from one date to another."""
    return start if start == end else _span(start.earliest, end.latest)


def is_blank(value: object) -> bool:
    """Whether a cell says that there is no date."""
    if isinstance(value, numbers.Real):
        return math.isnan(value)
    return value is None or str(value).strip().lower() in _NO_DATE


_NO_DATE = {"", "-", "?", "na", "n/a", "<na>", "nan", "nat", "null", "none", "n.d.", "unknown"}


def is_count(value: object) -> bool:
    """Whether `value` can only be a date as a count of days or seconds, not as a year."""
    text = str(value).strip()
    if len(text) > 80 or not _NUMBER.fullmatch(text):
        return False
    number = float(text)
    return not _FIRST_YEAR <= number <= _LAST_YEAR and _packed(int(number)) is None


def year_label(year: int) -> str:
    """'1850', or '200 BCE'."""
    return f"{-year} BCE" if year < 0 else str(year)


@lru_cache(maxsize=1 << 16)
def _parse(written: str) -> Date | None:
    text = unicodedata.normalize("NFKD", written).lower()
    text = re.sub(r"[\u0300-\u036f\[\]()]", "", text)
    text = " ".join(re.sub("[‐-―−]", "-", text).replace("’", "'").split()).strip("'\"")
    text = text.removeprefix("between ").removeprefix("from ")
    if circa := _CIRCA.fullmatch(text):
        rest = circa[1] or circa[2]
        if date := _single(rest) or _range(rest):
            return date._replace(label=f"c. {date.label}")
    date = _single(text) or _range(text)
    # Cataloguers put the true year in brackets after the imprint's: 1712 [1711].
    if date is None and (corrected := _CORRECTED.fullmatch(written.strip())):
        return _parse(corrected[1])
    return date


def _single(text: str, bce: bool = False) -> Date | None:
    era = _ERA.fullmatch(_TIME.sub("", text))
    assert era is not None
    date = _common_era(era["rest"])
    if date is None or not (era["bce"] or bce):
        return date
    if date.earliest < 0:
        return None
    label = year_label(-date.earliest) if date.earliest == date.latest else f"{date.label} BCE"
    return Date(-date.latest, -date.earliest, label)


def _common_era(text: str) -> Date | None:
    if _NUMBER.fullmatch(number := text.removesuffix(".").removesuffix("年")):
        # 1.850 may have a thousands separator and 3.1850 is a month: neither is the year 1 or 3.
        if re.fullmatch(r"\d\d?\.\d{4}", number):
            return _year_last(number)
        if re.fullmatch(r"\d\d?\.\d*[1-9]\d*|\d\.000", number):
            return None
        return _number(float(number))
    if re.fullmatch(r"[12][, ]\d{3}|\d{3,4},0+", text):
        return _year(int(re.sub(r",0{1,2}$|[, ]", "", text)))
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part or 0) for part in match.groups())
        return _day(year, month, day)
    if match := _DECADE.fullmatch(text):
        start = int(match[1]) * 10
        # "The 1800s" may be ten years or a hundred, so the wider reading is the safe one.
        span = 99 if start % 100 == 0 and start < 2000 and text.endswith("s") else 9
        return Date(start, start + span, f"{start}s") if start <= _LAST_YEAR else None
    if match := _HUNDRED.fullmatch(text):
        start = int(match[1]) * 100
        return _span(start, start + 99)
    if match := _CENTURY.fullmatch(text):
        end = int(match[1] or match[2]) * 100
        return _span(end - 99, end)
    return _year_last(text) or _with_month_name(text)


def _number(number: float) -> Date | None:
    whole = int(number)
    if _FIRST_YEAR <= number <= _LAST_YEAR:
        return _year(whole)
    if packed := _packed(whole):
        return packed
    if abs(number) < 1e8:
        return None if whole == 9999 else from_days(number)  # 9999 stands for "unknown"
    try:
        in_ms = abs(number) >= 1e11 or whole % _DAY_MS == 0
        since = datetime.timedelta(seconds=number / 1000 if in_ms else number)
        day = datetime.date(1970, 1, 1) + since
    except OverflowError:
        return None
    return _day(day.year, day.month, day.day)


def _packed(number: int) -> Date | None:
    """18500301 or 185003."""
    if 10_000_000 <= number <= 99_999_999:
        return _day(number // 10_000, number // 100 % 100, number % 100)
    if 100_000 <= number <= 999_999 and number % 100:
        return _day(number // 100, number % 100, 0)
    return None


def _year_last(text: str) -> Date | None:
    match = _YEAR_LAST.fullmatch(text)
    if not match:
        return None
    first, second, year = (int(part or 0) for part in match.groups())
    day_first = _day(year, second, first)
    month_first = _day(year, first, second) if first and "." not in text else None
    if day_first and month_first and day_first != month_first:
        return Date(year, year, text)
    return day_first or month_first


def _with_month_name(text: str) -> Date | None:
    if re.search(r"[^a-z\d ,./°-]", text):
        return None
    words = [word for word in re.findall(r"[a-z]+", text) if not _FILLER.fullmatch(word)]
    digits = re.findall(r"\d+", text)
    years = [int(number) for number in digits if 3 <= len(number) <= 4]
    days = [int(number) for number in digits if len(number) <= 2]
    if len(years) != 1 or len(days) > 1 or len(digits) > len(days) + 1:
        return None
    if not words:
        return _year(years[0]) if not days and re.search("[a-z]", text) else None
    if any(word not in _MONTH_OF for word in words):
        return None
    if len(words) > 1:
        return _year(years[0])
    return _day(years[0], _MONTH_OF[words[0]], days[0] if days else 0)


def _range(text: str) -> Date | None:
    if match := _SHORT_RANGE.fullmatch(text):
        start = int(match[1])
        return _span(start, int(match[1][: -len(match[2])] + match[2]))
    for mark in _RANGE_MARK.finditer(text):
        left, right = text[: mark.start()], text[mark.end() :]
        if not (end := _single(right)) or is_count(left) or is_count(right):
            continue
        shares_era = end.latest < 0 and not right.startswith("-")
        first = _single(left, bce=shares_era)
        # 03/50 is a month and half a year, and 12-1850 no range of eighteen centuries.
        if first and (first.earliest < 0 or first.earliest >= 100):
            return _span(first.earliest, end.latest)
    return None


def _year(year: int) -> Date | None:
    known = year != 0 and _FIRST_YEAR <= year <= _LAST_YEAR
    return Date(year, year, year_label(year)) if known else None


def _span(start: int, end: int) -> Date | None:
    if start > end or not _year(start) or not _year(end):
        return None
    return (
        _year(start) if start == end else Date(start, end, f"{year_label(start)}–{year_label(end)}")
    )


def _day(year: int, month: int, day: int) -> Date | None:
    """Catalogues write 00 for a month or day that is not known."""
    date = _year(year)
    if date is None or month > 12 or day > 31 or (day and not month):
        return None
    if year < 0 or not month:
        return date
    return date._replace(label=f"{year:04}-{month:02}" + (f"-{day:02}" if day else ""))


_NAME_YEAR = r"(?:1\d{3}|20\d\d)"
_IN_NAME = re.compile(
    rf"""(?<!\d)(?:
        (?<![a-z])\d{{1,4}}[ _-]?bce?(?![a-z])
      | {_NAME_YEAR}[-_.](?:0\d|1[0-2])[-_.][0-3]\d
      | {_NAME_YEAR}(?:0[1-9]|1[0-2])[0-3]\d
      | {_NAME_YEAR}(?:[-–]|\.\.){_NAME_YEAR}
      | {_NAME_YEAR}(?:s(?![a-z]))?
    )(?!\d)""",
    re.VERBOSE,
)


def dates_in_name(name: str) -> list[Date]:
    """The different dates in the name of a file or folder. A bare year has four digits."""
    found: dict[tuple[int, int], Date] = {}
    for written in _IN_NAME.findall(name.lower()):
        spelled = re.sub(r"[_-](?=[a-z])", " ", written).replace("_", "-")
        for date in (
            [whole] if (whole := _parse(spelled)) else map(_parse, re.findall(_NAME_YEAR, written))
        ):
            if date:
                found.setdefault(date[:2], date)
    return list(found.values())
