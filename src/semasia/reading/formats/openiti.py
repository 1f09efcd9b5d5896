"""OpenITI mARkdown, the format of the Open Islamicate Texts Initiative. A file is a document."""

import re
from collections.abc import Iterator
from dataclasses import replace

from semasia.reading.document import Document, leave_out
from semasia.reading.files import File
from semasia.reading.options import Reading
from semasia.reading.stream import text_blocks, whole_text

_HEADER_END = "#META#Header#End#"
_EDITORS = re.compile(r"(?m)^### \|(?:EDITOR|PARATEXT)\|.*(?:\n(?!### ).*)*")
_MARKS = re.compile(
    r"(?m)^#META#.*|^######OpenITI#.*|^#+ ?(?:\|+|\$+(?:[A-Z_]+\$)?|@)?|%~%|!\[[^\]\n]*+\]\(\S*\)"
    r"|\b(?:(?:Page|Folio)\w*V\d+[PF]\d+\w?|ms[A-Z]?\d+|Milestone\d*|Y[ABDY]\d+)\b|@[A-Z]+\d*@?"
)


def resembles(head: str) -> bool:
    return head.lstrip().startswith("######OpenITI#")


def split(whole: Document, file: File, reading: Reading) -> Iterator[Document]:
    header, _, text = whole_text(whole).rpartition(_HEADER_END)
    leave_out(whole.left_out, "editors' introductions", " ".join(_EDITORS.findall(text)))
    text = _EDITORS.sub("", text)
    leave_out(whole.left_out, "header and page marks", " ".join([header, *_MARKS.findall(text)]))
    lines = (
        " ".join(line.split()) for line in _MARKS.sub(" ", text.replace("\n~~", " ")).split("\n")
    )
    named = re.match(r"(\d{4})([A-Za-z]+)\.([A-Za-z]+)", file.name.name)
    yield replace(
        whole,
        passages=text_blocks("".join(f"{line}\n\n" for line in lines if line), whole.origin),
        date=None,
        dated_by="the year in the name is the author's death in the Hijri calendar",
        metadata={"died (ah)": str(int(named[1])), "author": named[2], "title": named[3]}
        if named
        else {},
        front=header,
    )
