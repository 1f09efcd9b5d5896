"""Kinds of file that we know and do not read, each with what to do instead."""

import re

from semasia.reading.files import File
from semasia.reading.options import Unsupported

_AS_TEXT = "Save it as plain text."
_AS_TABLE = "Save it as .xlsx or .csv."
_UNPACK = "Unpack it, and give the folder."
_PICTURE = "a picture", "Put scanned pages into a PDF, or give their OCR as ALTO, PAGE or hOCR."

OLD_OFFICE = b"\xd0\xcf\x11\xe0"

BY_SUFFIX = {
    ".doc": ("a Word 97 file", "Save it as .docx."),
    ".pages": ("a Pages file", "Save it as .docx."),
    ".xls": ("an Excel 97 workbook", _AS_TABLE),
    **dict.fromkeys([".ods", ".numbers", ".xlsb"], ("a spreadsheet of another kind", _AS_TABLE)),
    **dict.fromkeys([".rds", ".rda", ".rdata", ".sav", ".dta"], ("a statistics file", _AS_TABLE)),
    **dict.fromkeys([".sqlite", ".db", ".arrow", ".feather"], ("a database", _AS_TABLE)),
    **dict.fromkeys([".pkl", ".pickle"], ("a Python pickle", "Save it as .parquet or .jsonl.")),
    **dict.fromkeys([".mobi", ".azw", ".azw3"], ("a Kindle book", "Convert it to EPUB.")),
    ".djvu": ("a DjVu scan", "Convert it to PDF."),
    **dict.fromkeys([".warc", ".wet", ".mhtml"], ("a web archive", "Save its pages as HTML.")),
    **dict.fromkeys([".mbox", ".eml", ".msg"], ("a file of e-mail", "Export a table of it.")),
    **dict.fromkeys([".srt", ".vtt"], ("a file of subtitles", "Save it without the times.")),
    **dict.fromkeys([".cha", ".eaf", ".textgrid"], ("an annotated transcript", _AS_TEXT)),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar", ".zip"], ("an archive", _UNPACK)),
}
_BY_FIRST_BYTES = {
    OLD_OFFICE: ("an Office 97 file, or has a password", "Save it as .docx or .xlsx."),
    b"PK\x03\x04": ("a zip archive or an Office file", "Give it its own extension."),
    b"\x1f\x8b": ("a gzip archive", "Add .gz to its name."),
    b"\xfd7zXZ": ("an xz archive", "Add .xz to its name."),
    **dict.fromkeys([b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"\0\0\0\x0cjP"], _PICTURE),
}
_BY_FIRST_LINES = {
    r"(?:[^\t\n]+(?:\t\d{4}(?:\t\d+){2,3}|(?:\t\d{4},\d+,\d+)+)(?:\n|\Z)){1,3}(?:\Z|(?=.+\t\d))": (
        "a list of Google Books n-grams",
        "It counts phrases, and a comparison needs running text.",
    ),
    r"textID\t[ #]*words *\t": ("COHA's table of sources", "Give it with --metadata."),
    r"(?:textID\tID\twordID\s+(?:-+\s+)*)?(?:\d+\t\d+\t\d+\n){3}": (
        "a table of numbers, such as COHA's database form",
        "Give the running text, or the files of words, lemmas and tags.",
    ),
    r"(?s)\s*+_{20,}+\n(?=.*\nFull text: )(?=.*ProQuest)": (
        "a ProQuest export",
        "Export the articles as a spreadsheet.",
    ),
    r"WARC/\d": BY_SUFFIX[".warc"],
}
_BY_ROOT = {
    "mets": ("a METS description", "Give the folder, with the pages that it describes."),
    "ETS": ("TCP's older P4 XML", "Give TCP's P5 edition of the text."),
    "mediawiki": ("a MediaWiki dump", "Extract its articles as JSON Lines."),
    "article": ("JATS XML", "Convert it to TEI or plain text."),
    "FoLiA": ("FoLiA XML", "Convert it to CoNLL-U or TEI."),
    "D-Spin": ("WebLicht's TCF", "Convert it to CoNLL-U or TEI."),
    "bncDoc": ("the XML of the British National Corpus", "Convert it to a vertical file."),
}


def check_name(file: File) -> None:
    if file.suffix in BY_SUFFIX:
        raise Unsupported(file.label, *BY_SUFFIX[file.suffix])


def check_bytes(file: File, start: bytes) -> None:
    """Refuse a file that is no text in any encoding, so that nobody is sent to --encoding."""
    for sign, kind in _BY_FIRST_BYTES.items():
        if start.startswith(sign):
            raise Unsupported(file.label, *kind)


def check_text(file: File, head: str) -> None:
    for sign, kind in _BY_FIRST_LINES.items():
        if re.match(sign, head):
            raise Unsupported(file.label, *kind)


def other_xml(file: File, root: str) -> Unsupported:
    unknown = (
        f"XML but not TEI: it starts with <{root}>",
        "Convert it to TEI, a table or plain text.",
    )
    return Unsupported(file.label, *_BY_ROOT.get(root, unknown))
