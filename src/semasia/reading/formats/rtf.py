"""Rich Text Format, in which news databases deliver articles. A file is a document."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from semasia.reading.document import Document
from semasia.reading.files import File, unreadable
from semasia.reading.formats import markup
from semasia.reading.options import Reading


def read(file: File, reading: Reading) -> Iterator[Document]:
    content = file.whole(reading.options.encoding)
    # Spelled so, a link's address is not added to its text, and a table's cells stay apart.
    content = content.replace("\\fldinst{", "\\fldinst {")
    content = re.sub(r"\\(?:nest)?cell(?![a-z])", r"\\par", content)
    try:
        text = rtf_to_text(content)
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise unreadable(file.label, error) from error
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the halves
    paragraphs = filter(None, map(str.strip, text.split("\n")))
    yield markup.document(file, reading, "".join(f"{line}\n\n" for line in paragraphs), {})
