"""Dictionary entries as files: Markdown, Word and TEI Lex-0."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from semasia.corpus.periods.quotations import Quotation
from semasia.report.layout import plain
from semasia.results.entry import EntryData
from semasia.senses.sense import Sense
from semasia.support.errors import SemasiaError, count
from semasia.support.folders import check_new_file, replacing
from semasia.support.sheets import for_xml

FATES = {"uncertain": "too few uses to tell"}

_MARKUP = re.compile(r"[\\`*_{}\[\]<>#|~&$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_TEI, _XML = "http://www.tei-c.org/ns/1.0", "{http://www.w3.org/XML/1998/namespace}"


def authority(sense: Sense) -> str:
    """What of a sense is people's work; empty if nothing is."""
    said = ["set up by people"] * (sense.origin == "people")
    said += ["named by people"] * bool(sense.name and not said)
    said += ["merged by people"] * sense.merged
    said += [f"{count(sense.by_people, 'use')} labelled by people"] * bool(sense.by_people)
    return ", ".join(said)


def basis(entry: EntryData) -> str:
    """Which uses the entry rests on, and who gave them their senses."""
    senses = entry.senses
    unclear = sum(senses.unclear)
    size = unclear + sum(sum(sense.uses) for sense in senses.senses)
    read = f"all {count(size, 'use')}" if senses.complete else f"a sample of {count(size, 'use')}"
    how = {
        "contexts": "the words around them, so a sense may be only a topic or a set phrase",
        "encoder": "an encoder's vectors",
    }[senses.basis]
    left = f"; {unclear:,} fit{'s' * (unclear == 1)} no sense clearly" if unclear else ""
    corrected = " People have corrected that." * any(map(authority, senses.senses))
    return f"Based on {read}{left}. A program grouped them by {how}.{corrected}"


def facts(entry: EntryData, sense: Sense) -> Iterator[tuple[str, str]]:
    """All that is said of a sense besides its title and quotations, under labels."""
    if sense.name and sense.gloss:
        yield "gloss", sense.gloss
    if sense.origin != "dictionary" and entry.senses.lack is not None:
        yield "dictionary", "lacks this sense"
    if said := authority(sense):
        yield "corrected", said
    if sense.synonyms and (sense.name or sense.gloss):
        yield "used like", ", ".join(sense.synonyms)
    if sense.construction and (sense.name or sense.gloss):
        yield "typically", sense.construction
    if sense.labels:
        yield "context words", ", ".join(sense.labels)
    for n, period in enumerate(entry.periods if len(entry.senses.senses) > 1 else ()):
        if any(other.uses[n] for other in entry.senses.senses):
            interval = f" ({sense.low[n]:.0%} to {sense.high[n]:.0%})" if sense.low else ""
            rests = f", {count(sense.uses[n], 'use')} in {count(sense.documents[n], 'document')}"
            yield period, f"{sense.shares[n]:.0%}{interval}" + rests * bool(sense.uses[n])
    if sense.carried_by:
        when = "before" if sense.fate == "gained" else "later"
        yield f"similar words {when}", ", ".join(sense.carried_by)


def quotations(entry: EntryData, sense: Sense) -> Iterator[tuple[str, Quotation]]:
    """Each once, with what it shows."""
    sampled, shown = "" if entry.senses.complete else " sampled", set[str]()
    kinds: dict[str, Sequence[Quotation | None]] = {
        f"earliest{sampled}": [sense.earliest],
        "typical": sense.typical,
        f"latest{sampled}": [sense.latest] * (sense.fate == "shrank" or not sense.uses[-1]),
        "doubtful": sense.doubtful,
    }
    for kind, quoted in kinds.items():
        for quotation in quoted:
            if quotation and quotation.wording not in shown:
                shown.add(quotation.wording)
                yield kind, quotation


def heading(entry: EntryData, sense: Sense) -> str:
    has_fate = len(entry.senses.senses) > 1 and len(entry.periods) > 1
    return f"Sense {sense.id}" + f", {FATES.get(sense.fate, sense.fate)}" * has_fate


class _Block(NamedTuple):
    """A paragraph. Its runs of text are by turns plain and stressed."""

    style: str
    runs: Sequence[str]


def _blocks(entry: EntryData) -> Iterator[_Block]:
    yield _Block("Heading 1", [entry.word])
    if entry.verdict or entry.note:
        yield _Block("Normal", ["", f"{entry.verdict or 'note'}: ".capitalize(), entry.note])
    for sense in entry.senses.senses:
        yield _Block("Heading 2", [f"{heading(entry, sense)}: {sense.title}"])
        for label, text in facts(entry, sense):
            yield _Block("List Bullet", ["", f"{label}:", f" {text}"])
        for kind, q in quotations(entry, sense):
            cited = f"{q.right} — {q.citation}" + f" [{kind}]" * (kind != "typical")
            yield _Block("Quote", [q.left, q.keyword, cited])
    if entry.senses.unattested:
        yield _Block("Heading 2", ["In the dictionary, but not found in the texts"])
        for name, gloss in entry.senses.unattested.items():
            yield _Block("List Bullet", ["", f"{name}:", f" {gloss}"])
    if entry.by is not None and len(entry.by):
        yield _Block("Heading 2", [f"By {entry.by['field'][0]}"])
        for (value,), rows in entry.by.group_by("value", maintain_order=True):
            shares = "; ".join(map(_share_in_group, rows.filter(rows["uses"] > 0).to_dicts()))
            yield _Block("List Bullet", ["", f"{value or '(none)'}:", f" {shares}"])
    yield _Block("Normal", [basis(entry)])


def _share_in_group(row: dict[str, Any]) -> str:
    since = f", from {row['earliest']}" if row["earliest"] else ""
    return f"sense {row['sense']} {row['share']:.0%} ({count(row['uses'], 'use')}{since})"


def _markdown(entries: Sequence[EntryData], path: Path) -> None:
    openings = {"Heading 1": "# ", "Heading 2": "## ", "List Bullet": "- ", "Quote": "> "}
    text, last = "", ""
    for style, runs in (block for entry in entries for block in _blocks(entry)):
        escaped = (_MARKUP.sub(r"\\\g<0>", plain(run)) for run in runs)
        line = "".join(
            f"**{run.rstrip()}**" + " " * run.endswith(" ") if n % 2 else run
            for n, run in enumerate(escaped)
        )
        text += "\n" * bool(last and not style == last == "List Bullet")
        text, last = f"{text}{openings.get(style, '')}{line.strip()}\n", style
    path.write_text(text, encoding="utf-8")


def _word(entries: Sequence[EntryData], path: Path) -> None:
    import docx

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for style, runs in (block for entry in entries for block in _blocks(entry)):
        paragraph = document.add_paragraph(style=style)
        for number, run in enumerate(runs):
            paragraph.add_run(for_xml(plain(run))).bold = bool(number % 2) or None
    document.save(str(path))


def _tei(entries: Sequence[EntryData], path: Path) -> None:
    from lxml import etree
    from lxml.builder import ElementMaker

    maker = ElementMaker(namespace=_TEI, nsmap={None: _TEI})

    def tag(name: str, /, *content: Any, **attributes: str) -> Any:
        names = {"id": f"{_XML}id", "lang": f"{_XML}lang"}
        parts = (for_xml(part) if isinstance(part, str) else part for part in content)
        return maker(name, *parts, {names.get(k, k): for_xml(v) for k, v in attributes.items()})

    def sense_element(entry: EntryData, sense: Sense, name: str) -> Any:
        parts = [tag("def", text) for text in (sense.name, sense.gloss) if text]
        parts += [tag("note", sense.title, type="description")] * (not parts)
        parts += [tag("xr", tag("ref", w, type="entry"), type="related") for w in sense.synonyms]
        parts += [tag("note", sense.fate, type="fate")] * (len(entry.periods) > 1)
        parts += [tag("note", f"{label}: {text}") for label, text in facts(entry, sense)]
        for kind, q in quotations(entry, sense):
            cited = [tag("title", q.source or q.document), *[tag("date", q.date)] * bool(q.date)]
            quote = tag("quote", q.left, tag("ref", q.keyword, type="oRef"), q.right)
            parts.append(
                tag("cit", quote, tag("bibl", *cited), type="example", subtype=kind.split()[0])
            )
        return tag("sense", *parts, id=name, n=sense.id)

    lang, body = entries[0].lang or "und", []
    for number, entry in enumerate(entries, start=1):
        senses = enumerate(entry.senses.senses, start=1)
        parts = [sense_element(entry, sense, f"e{number}.{n}") for n, sense in senses]
        notes = [basis(entry), *filter(None, (entry.verdict, entry.note))]
        notes += [f"Not found in the texts: {k}, {v}" for k, v in entry.senses.unattested.items()]
        form = tag("form", tag("orth", entry.word), type="lemma")
        parts += [tag("note", note) for note in notes]
        body.append(tag("entry", form, *parts, id=f"e{number}", lang=lang))
    terms = tag("availability", tag("p", "The quotations are under the terms of their sources."))
    title = tag("titleStmt", tag("title", "Entries made with semasia"))
    languages = (
        tag("language", ident=code, role=role)
        for code, role in ((lang, "objectLanguage"), ("en", "workingLanguage"))
    )
    header = tag(
        "teiHeader",
        tag("fileDesc", title, tag("publicationStmt", tag("publisher"), terms)),
        tag("profileDesc", tag("langUsage", *languages)),
    )
    root = tag("TEI", header, tag("text", tag("body", *body)), type="lex-0")
    etree.ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True, pretty_print=True)


WRITERS: dict[str, Callable[[Sequence[EntryData], Path], None]] = {
    ".md": _markdown,
    ".docx": _word,
    ".xml": _tei,
    ".tei": _tei,
}


def check_export(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise SemasiaError(
            f"Cannot tell the format from the name {path.name}. End it with .md (Markdown), "
            ".docx (Word) or .xml (TEI Lex-0)."
        )
    check_new_file(path)


def export(entries: Sequence[EntryData], path: Path) -> None:
    """In the format that the file's name says."""
    check_export(path)
    with replacing(path) as draft:
        WRITERS[path.suffix.lower()](entries, draft)
