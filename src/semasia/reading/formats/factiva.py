"""Factiva's exports, with or without its field codes. They come as RTF, HTML, PDF or text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from semasia.reading.dates import first_date
from semasia.reading.document import Document
from semasia.reading.files import File
from semasia.reading.formats import news
from semasia.reading.formats.news import Article
from semasia.reading.options import Reading
from semasia.reading.stream import whole_text

_LENGTH = re.compile(
    r"(?m)^[^\S\n]*+(?:WC\s+)?\d[\d,. ]{0,8} ?"
    r"(?:words|mots|Wörter|palabras|parole|palavras|слов|語|字)[^\S\n]*$"
)
_NUMBER = re.compile(
    r"(?m)^[^\S\n]*+(?:AN[^\S\n]+)?(?:Do[ck]umento?|Документ|文書|文件) "
    r"((?=[a-zA-Z]*\d)[a-zA-Z\d]{16,30})[^\S\n]*$"
)
_FOOTER = re.compile(r"(?m)^.{0,40}Factiva, Inc\..*$")
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)|all rights reserved")
_BYLINE = re.compile(r"(?:By|Von|Par|Por) (?=[A-ZÀ-Ý])(.{1,80})")
_CODE = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|CLM|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN)"
    r"(?:(\s+)(.*))?"
)
_KEPT = {"BY": "author", "SN": "source", "SE": "section", "LA": "language"}
_HEAD_LINES = 12


def resembles(head: str) -> bool:
    may_be = any(word in head for word in ("ument", "Документ", "文", "Factiva"))
    length = may_be and ("Factiva" in head or _NUMBER.search(head)) and _LENGTH.search(head)
    # The date follows the length.
    return bool(length and re.search(r"\d{4}", head[length.end() :].lstrip()[:40]))


def split(whole: Document, file: File, reading: Reading) -> Iterator[Document]:
    """An article ends with its number, and has its length in its head."""
    parts = [*_NUMBER.split(whole_text(whole)), ""]
    numbered = list(zip(parts[::2], parts[1::2], strict=True))
    rest = " ".join(raw for raw, _ in numbered if not _LENGTH.search(raw))
    articles = (_article(raw, number) for raw, number in numbered if _LENGTH.search(raw))
    return news.documents(articles, rest, whole, reading)


def _article(raw: str, number: str) -> Article:
    lines = [line.strip() for line in _FOOTER.sub("", raw).split("\n")]
    is_coded = any(re.match(r"WC(\s|$)", line) for line in lines)
    article = (_with_codes if is_coded else _without_codes)(raw, lines)
    return article._replace(fields=article.fields | ({"id": number} if number else {}))


def _with_codes(raw: str, lines: list[str]) -> Article:
    found: dict[str, list[str]] = defaultdict(list)
    code = ""
    for line in lines:
        match = _CODE.fullmatch(line)
        # In the body, a line such as 'IN THE END' is text.
        is_word = match and code in ("LP", "TD") and match[2] == " " and match[1] != "TD"
        if match and not (is_word and " : " not in line):
            code, line = match[1], match[3] or ""
        found[code].append(line)
    values = defaultdict(str, {code: "\n".join(held).strip() for code, held in found.items()})
    fields = {name: values[code] for code, name in _KEPT.items()}
    body = f"{values['LP']}\n\n{values['TD']}".strip()
    return Article(raw, first_date(values["PD"]), values["HD"], body, fields)


def _without_codes(raw: str, lines: list[str]) -> Article:
    """The headline, a byline, the length, the date, the source, further lines, a copyright."""
    filled = [number for number, line in enumerate(lines) if line]
    length = next((n for n, at in enumerate(filled) if _LENGTH.fullmatch(lines[at])), 0)
    # The first article may follow a table of contents, whose lines end in dots and a page.
    above = [lines[at] for at in filled[max(length - 3, 0) : length] if "...." not in lines[at]]
    byline = _BYLINE.fullmatch(above[-1]) if len(above) > 1 else None
    head = filled[length + 1 : length + _HEAD_LINES]
    written = [lines[at] for at in head]
    source = next((line for line in written[1:] if not re.match(r"\d\d?:\d\d", line)), "")
    notice = next((at for at in head if _COPYRIGHT.search(lines[at])), None)
    if notice is None:
        notice = head[written.index(source)] if source else max(head, default=len(lines))
    return Article(
        raw,
        first_date(written[0]) if written else None,
        "\n".join(above[:-1] if byline else above),
        "\n".join(lines[notice + 1 :]).strip(),
        {"source": source, "author": byline[1] if byline else ""},
    )
