"""METS, in which a library describes the issue or book whose pages lie beside or below it."""

import re
from dataclasses import replace

from semasia.reading.dates import first_date, parse_date
from semasia.reading.document import Date, Document
from semasia.reading.files import File
from semasia.reading.formats import markup
from semasia.reading.options import Reading


def is_description(file: File) -> bool:
    """Whether it is named as libraries name these files."""
    return re.fullmatch(r"(?i)(.*[\W_])?mets\.xml", file.plain_name.name) is not None


def described(page: Document, file: File, reading: Reading) -> Document:
    """A page of OCR with its issue's title, and with that date in place of one from its name."""
    folders = (file.name.parent, file.name.parent.parent)
    for folder in folders:
        key = f"mets {folder}"
        if key not in reading.carried:
            beside = reading.folders.get(folder, [])
            found = list(filter(is_description, beside))
            reading.carried[key] = _description(found[0]) if len(found) == 1 else None
        if reading.carried[key]:
            title, date = reading.carried[key]
            page = replace(page, metadata={"title": title} if title else {})
            if date and not page.dated_by:
                page.date, page.dated_by = date, "dateIssued in METS"
            break
    return page


def _description(file: File) -> tuple[str, Date | None]:
    root = markup.xml_tree(file, None)
    issued = (
        markup.text_of(element)
        for element in root.iter("dateIssued")
        # The others are of the scan, or of the newspaper as a whole.
        if element.getparent().get("eventType") != "digitization"
        and next(element.iterancestors("relatedItem"), None) is None
        and not element.get("point")
    )
    dates = [date for text in issued if (date := parse_date(text) or first_date(text))]
    title = markup.text_of(root.find(".//titleInfo/title"))
    return title, min(dates, key=lambda date: date.latest, default=None)
