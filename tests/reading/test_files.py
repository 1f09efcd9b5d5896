import bz2
import gzip
import lzma
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semasia.reading import limits
from semasia.reading.options import ReadOptions
from semasia.reading.sources import fingerprint
from semasia.reading.stream import blocks
from semasia.support.errors import SemasiaError

COMPRESSORS = {"gz": gzip.compress, "xz": lzma.compress, "bz2": bz2.compress}


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_compressed_text(read, write, kind):
    path = write(f"1850.TXT.{kind}", COMPRESSORS[kind]("\ufeffschön\r\nda".encode()))
    [document], _ = read(path)
    assert (document.id, document.year, document.text) == ("1850", 1850, "schön\nda")


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_cut_short(read, write, kind):
    path = write(f"a.txt.{kind}", COMPRESSORS[kind](str(list(range(9999))).encode())[:-40])
    with pytest.raises(SemasiaError, match=r"a\.txt\..* is damaged"):
        read(path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_need_the_flag(read, write, encoding):
    path = write("old.txt", "ein schöner Tag".encode(encoding))
    with pytest.raises(SemasiaError, match=r"old\.txt is not UTF-8.*--encoding"):
        read(path)
    assert read(path, encoding=encoding)[0][0].text == "ein schöner Tag"


def test_bad_byte_far_into_a_file(read, write):
    with pytest.raises(SemasiaError, match="--encoding"):
        read(write("a.txt", b"word " * 300_000 + b"\xff"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "is empty"),
        ("a.doc", "PK", "is a Word 97 file.*Save it as .docx"),
        ("a.docx", "PK", "damaged"),
        ("a.zip", "not a zip", "damaged"),
        ("a.xlsx", "text,year", "damaged"),
        ("a.parquet", "text,year", "damaged"),
    ],
)
def test_unusable_files(read, write, name, content, message):
    with pytest.raises(SemasiaError, match=message):
        read(write(name, content))


def test_missing_path_and_unknown_encoding(read, tmp_path):
    with pytest.raises(SemasiaError, match="no file or folder"):
        read(tmp_path / "absent")
    with pytest.raises(SemasiaError, match="Unknown encoding 'ansii'"):
        ReadOptions(encoding="ansii")


ARCHIVE = {
    "1850/a.txt": "one",
    "1850/1023.txt": "two",
    "letters/to-anne_1901-03-04.txt": "three",
    "letters/undated.txt": "four",
    "letters/1984_orwell_1949.txt": "five",
    "README.txt": "about",
    ".DS_Store": "\0\0\0\0",
    "__MACOSX/1850/._a.txt": "\0\0\0\0",
    "cover.jpg": "picture",
    "prices.csv": "item,price\nbook,3\n",
}


@pytest.mark.parametrize("zipped", [False, True])
def test_folder_and_zip(read, write, tmp_path, zipped):
    source = tmp_path / ("export-2024.zip" if zipped else "export-2024")
    if zipped:
        with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in ARCHIVE.items():
                archive.writestr(name, text)
    else:
        for name, text in ARCHIVE.items():
            write(f"{source.name}/{name}", text)
    documents, notes = read(source)
    assert [(document.text, document.year) for document in documents] == [
        ("two", 1850),
        ("one", 1850),
        ("five", None),
        ("three", 1901),
        ("four", None),
    ]
    assert "Skipped 4 hidden or stray files" in notes
    assert "prices.csv" in notes
    assert "1984 or 1949" in notes


def test_serial_numbers_are_no_years(read, write, tmp_path):
    for number in (84, 98, 1342):
        write(f"books/pg{number}.txt", "text")
    documents, notes = read(tmp_path / "books")
    assert [document.year for document in documents] == [None] * 3
    assert "pg1342.txt" in notes


def test_metadata_table(read, write, tmp_path):
    for name in ("Emma.txt", "007.txt", "sub/x_1999.txt", "lost.txt"):
        write(f"texts/{name}", "text")
    table = "Shelf list\n\nFile Name;Year;Author\n"
    table += "emma;1815;Austen\n7;1953;\nx_1999.txt;1700;\ngone;1800;\n"
    documents, notes = read(tmp_path / "texts", metadata=write("list.csv", table))
    assert {document.id: document.year for document in documents} == {
        "007": 1953,
        "Emma": 1815,
        "lost": None,
        "sub/x_1999": 1700,
    }
    assert documents[1].metadata == {"author": "Austen"}
    assert "no row for 1 document" in notes
    assert "'gone' in" in notes


def test_metadata_table_inside_the_folder(read, write, tmp_path):
    write("texts/a.txt", "text")
    write("texts/metadata.csv", "id,year,abstract\na,1815,A summary\n")
    assert [(d.id, d.year) for d in read(tmp_path / "texts")[0]] == [("a", 1815)]


@pytest.mark.parametrize(
    ("table", "message"),
    [("title,year\na,1800\n", "'file' or 'id'"), ("id,year\na,1800\na,1900\n", "one date in")],
)
def test_unusable_metadata(read, write, table, message):
    with pytest.raises(SemasiaError, match=message):
        read(write("a.txt", "text"), metadata=write("list.csv", table))


def test_fingerprint_follows_all_that_matters(write, tmp_path):
    def now(**options):
        return fingerprint(tmp_path / "texts", ReadOptions(**options))

    text = write("texts/1850.txt", "one")
    seen = [now(), now(encoding="latin-1")]
    write("texts/.DS_Store", "x")
    assert now() == seen[0]
    text.write_text("two")
    seen.append(now())
    text.rename(text.with_stem("1851"))
    seen.append(now())
    for year in (1800, 1900):
        seen.append(now(metadata=write("list.csv", f"id,year\n1851,{year}")))
    seen += [fingerprint(write(f"{year}/a.txt", "one"), ReadOptions()) for year in (1800, 1900)]
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize("name", ["a.txt.gz", "a.zip"])
def test_limit_on_expansion(read, tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 6_000_000)
    content = b"a a\n" * 2_000_000
    if name.endswith("gz"):
        (tmp_path / name).write_bytes(gzip.compress(content))
    else:
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.txt", content)
    with pytest.raises(SemasiaError, match=r"expands to over 6 MB.*unpack it"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.txt", ""),
        ("a.csv", "text\n"),
        ("a.jsonl", '{"text": "'),
        ("a.vert", ""),
        ("a.conllu", ""),
        ("a.xml", '<TEI n="'),
    ],
)
def test_limit_on_lines(read, write, monkeypatch, name, start):
    monkeypatch.setattr(limits, "LINE", 1_000_000)
    monkeypatch.setattr(limits, "WORD", 1_000_000)
    with pytest.raises(SemasiaError, match=r"over 1,000,000 characters.*limit"):
        read(write(name, start + "x" * 3_000_000))


@given(st.lists(st.text("ab \n", max_size=12)))
def test_blocks_lose_nothing_and_split_no_word(pieces):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BLOCK", 4)
        cut = list(blocks(pieces, "test"))
    assert "".join(cut) == "".join(pieces)
    assert all(block[-1].isspace() for block in cut[:-1])


def test_metadata_table_inside_an_archive(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("corpus/texts/a.txt", "text")
        archive.writestr("corpus/Metadata.csv", "file,year\na.txt,1815\n")
    documents, notes = read(tmp_path / "a.zip")
    assert [document.year for document in documents] == [1815]
    assert "Skipped" not in notes


def test_texts_in_another_format_are_not_called_strays(read, write, tmp_path):
    write("a.txt", "text")
    write("b.doc", "PK")
    assert "b.doc. Save it as .docx" in read(tmp_path)[1]


def test_an_unusable_table_that_nobody_named_stops_nothing(read, write, tmp_path):
    write("1850.txt", "text")
    write("metadata.csv", "shelf,year\n3,1900\n")
    documents, notes = read(tmp_path)
    assert [document.year for document in documents] == [1850]
    assert "metadata.csv has no column that says which file" in notes


def test_a_folder_named_by_the_day_of_export_dates_no_file_that_has_a_year(read, write, tmp_path):
    write("2024-05-01/1850.txt", "text")
    [document], notes = read(tmp_path / "2024-05-01")
    assert document.year == 1850
    assert "(1850, not 2024-05-01)" in notes
