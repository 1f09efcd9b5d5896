"""Words a second and peak memory of reading, on one core, from a cold cache (Linux).

    python benchmarks/reading.py CORPUS.jsonl.xz --lang de

CORPUS is any raw-text source. It is written out in each format, once and four times over, and each
file is read in a process of its own. Four times the text has the same vocabulary, so it should
need no more memory.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape

FORMATS = ("txt", "vert", "conllu", "jsonl", "csv", "xml")


def write_samples(source: str, lang: str, folder: Path) -> None:
    import semasia
    from semasia.corpus.store.format import stored_documents

    corpus = semasia.prepare(
        source, out=folder / "prepared", clean=False, lang=lang, export="vertical"
    )
    texts = ["".join(document.passages) for document in stored_documents(corpus.stores[0])]
    exported = sorted(folder.glob("prepared/export/*/*"))
    vertical = "".join(path.read_text("utf-8") for path in exported).replace("\t_\t", "\tX\t")
    conllu = "".join(
        "".join(
            "{0}\t{1}\t{3}\t{2}\t_\t_\t_\t_\t_\t_\n".format(number, *line.split("\t"))
            for number, line in enumerate(sentence.split("\n"), 1)
        )
        + "\n"
        for sentence in vertical.split("\n\n")[:-1]
    )
    paragraphs = "".join(
        f"<p>{escape(line)}</p>\n" for text in texts for line in text.split("\n\n")
    )
    bodies = {
        "txt": "\n\n".join(texts) + "\n\n",
        "vert": vertical,
        "conllu": conllu,
        "jsonl": "".join(json.dumps({"year": 1850, "text": text}) + "\n" for text in texts),
    }
    for copies in (1, 4):
        for suffix, body in bodies.items():
            (folder / f"x{copies}.{suffix}").write_text(body * copies, "utf-8")
        (folder / f"x{copies}.xml").write_text(
            f"<TEI><text>{paragraphs * copies}</text></TEI>", "utf-8"
        )
        with (folder / f"x{copies}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("year", "text"), *((1850, text) for text in texts * copies)]
            )


def measure(path: str) -> None:
    """Everything up to a finished store is timed: hashing, parsing, tokenising and writing."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    import numpy as np

    from semasia import read
    from semasia.corpus.text.spelling import is_word

    start = time.process_time()
    store = read(path).stores[0]
    seconds = time.process_time() - start
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    words = np.array([is_word(form) for form in store.types["form"]])[store.ids["form"]].sum()
    print(json.dumps([int(words), seconds, int(status["VmHWM"].split()[0]) / 1024]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--lang", default="en", help="for the lemmas of the tagged formats")
    parser.add_argument("--formats", default=",".join(FORMATS))
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(arguments.corpus)
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["SEMASIA_CACHE"] = str(folder / "cache")
        write_samples(arguments.corpus, arguments.lang, folder)
        print("format\twords\tM words per CPU second\tpeak MB")
        for suffix in arguments.formats.split(","):
            for copies in (1, 4):
                command = [
                    sys.executable,
                    __file__,
                    str(folder / f"x{copies}.{suffix}"),
                    "--measure",
                ]
                words, seconds, peak = json.loads(subprocess.check_output(command))
                print(f"{suffix}\t{words:,}\t{words / seconds / 1e6:.2f}\t{peak:.0f}", flush=True)


if __name__ == "__main__":
    main()
