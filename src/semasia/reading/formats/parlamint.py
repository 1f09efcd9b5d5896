"""ParlaMint's plain text: a speech a line, after its id. Its other forms are TEI, CoNLL-U and
vertical files."""

import re
from collections.abc import Iterator
from dataclasses import replace

from semasia.reading.dates import first_date
from semasia.reading.document import Document, leave_out
from semasia.reading.files import File
from semasia.reading.options import Reading
from semasia.reading.stream import text_blocks, whole_text

_COMMENT = re.compile(r"\[\[[^\[\]]*+\]\]")


def resembles(head: str) -> bool:
    return re.match(r"\s*+ParlaMint-\S+ *\t", head) is not None


def split(whole: Document, file: File, reading: Reading) -> Iterator[Document]:
    for number, line in enumerate(whole_text(whole).split("\n"), 1):
        name, _, text = line.rpartition("\t") if line.count("\t") < 2 else line.partition("\t")
        if not text.strip():
            continue
        origin = f"{whole.origin}, line {number}"
        speech = replace(
            whole,
            id=name.strip() or f"{whole.id}:{number}",
            passages=text_blocks(_COMMENT.sub("", text), origin),
            origin=origin,
            left_out={},
        )
        leave_out(speech.left_out, "notes", " ".join(_COMMENT.findall(text)))
        if date := first_date(name.replace("_", " "), with_month=True):
            speech.date, speech.dated_by = date, "the speech's id"
        yield speech
