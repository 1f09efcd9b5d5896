"""PDF: the text layer, or what Tesseract reads on pages that are only a picture."""

import math
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any

from semasia.reading.document import Document
from semasia.reading.fields import encodable
from semasia.reading.files import File
from semasia.reading.options import Reading
from semasia.support.errors import SemasiaError, require

_DOTS_PER_POINT = 300 / 72
_MOST_PIXELS = 100e6  # a broadsheet at 300 dots per inch has 60 million
_STAMP = 100
"""A scan may carry this many characters of text, such as a library's stamp."""
_SECONDS_PER_PAGE = 600


def read(file: File, reading: Reading) -> Iterator[Document]:
    require("pdf", "pypdfium2", purpose=f"Reading {file.label}")
    # A PDF's own creation date is that of the scan, so only its name or the metadata can date it.
    yield Document(file.id, _pages(file, reading), file.date, origin=file.label)


def _pages(file: File, reading: Reading) -> Iterator[str]:
    import pypdfium2

    try:
        with file.seekable() as stream, pypdfium2.PdfDocument(stream) as pdf:
            for number, page in enumerate(pdf, 1):
                text = page.get_textpage().get_text_range()
                if len(text.strip()) < _STAMP and _is_scan(page, bool(text.strip())):
                    text = _recognise(page, f"{file.label}, page {number}", reading)
                page.close()
                # PDFium joins the halves of a hyphenated word with one of these two characters.
                text = re.sub("[\x02\ufffe](?:\r\n)?", "-\n", encodable(text))
                if text.strip():
                    yield text.replace("\r\n", "\n").strip() + "\n"
    except pypdfium2.PdfiumError as error:
        raise SemasiaError(
            f"{file.label} is damaged or needs a password ({error}). "
            "Open it in a PDF viewer and save a plain copy."
        ) from error


def _is_scan(page: Any, has_text: bool) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = [image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > math.prod(page.get_size()) / 2 if has_text else bool(boxes)


def _recognise(page: Any, where: str, reading: Reading) -> str:
    program = shutil.which("tesseract")
    if program is None:
        raise SemasiaError(
            f"{where}, is a scan, and reading it needs Tesseract. Install it with "
            "'apt install tesseract-ocr' (Debian, Ubuntu), 'brew install tesseract' (macOS) or "
            "'winget install UB-Mannheim.TesseractOCR' (Windows)."
        )
    language = reading.options.ocr_lang or "eng"
    scale = min(_DOTS_PER_POINT, math.sqrt(_MOST_PIXELS / max(math.prod(page.get_size()), 1)))
    pixels = page.render(scale=scale, grayscale=True).to_numpy()
    picture = f"P5 {pixels.shape[1]} {pixels.shape[0]} 255\n".encode() + pixels.tobytes()
    try:
        done = subprocess.run(
            [program, "stdin", "stdout", "-l", language, "--dpi", str(max(70, round(scale * 72)))],
            input=picture,
            capture_output=True,
            timeout=_SECONDS_PER_PAGE,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads slow it on a busy machine
        )
    except subprocess.TimeoutExpired as error:
        raise SemasiaError(f"Tesseract did not finish {where}. Remove that page.") from error
    complaint = done.stderr.decode(errors="replace")
    if "Failed loading language" in complaint:
        raise SemasiaError(
            f"Tesseract has no data for '{language}'. 'tesseract --list-langs' shows what "
            "--ocr-lang can be; Debian's packages have names such as tesseract-ocr-ita."
        )
    if done.returncode:
        raise SemasiaError(
            f"Tesseract failed on {where}: {complaint.strip()[-200:]}. Remove that page."
        )
    reading.tally(
        "Read {count} with Tesseract: {examples}."
        + (
            ""
            if reading.options.ocr_lang
            else " It took them for English; --ocr-lang says otherwise."
        ),
        "scanned page",
        where,
    )
    return done.stdout.decode(errors="replace")
