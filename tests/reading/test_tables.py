import csv
import datetime
import io
import json

import openpyxl
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semasia.reading import limits
from semasia.support.errors import SemasiaError

ROWS = [
    {"year": 1850, "author": "Ann", "text": 'She said, "go"; he went.'},
    {"year": 1950, "author": "Bob", "text": "null"},
]
EXPECTED = [(row["year"], {"author": row["author"]}, row["text"]) for row in ROWS]
QUOTED = '"She said, ""go""; he went."'


def seen(documents):
    return [(document.year, document.metadata, document.text) for document in documents]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"year,author,text\n1850,Ann,{QUOTED}\n1950,Bob,null\n"),
        (
            "a.CSV",
            f"\ufeffYEAR ;Author; Full Text\r\n1850.0;Ann ;{QUOTED}\r\n\r\n1950;Bob;null\r\n;;",
        ),
        ("a.csv", f"sep=;\ryear;author;text;\r1850;Ann;{QUOTED};\r  \r1950;Bob;null;"),
        (
            "a.csv",
            f"Speeches\nContent,all\n\nyear, author, text\n1850, Ann, {QUOTED} \n1950, Bob, null",
        ),
        ("a.csv", f"year,author,text\n1850,Ann,{QUOTED}\nyear,author,text\n1950,Bob,null\n"),
        ("a.tsv", f"year\tauthor\ttext\n1850\tAnn\t{QUOTED}\n1950\tBob\tnull\n"),
        ("a.txt", f"year\tauthor\ttext\n1850\tAnn\t{ROWS[0]['text']}\n1950\tBob\tnull\n"),
        ("a.jsonl", "\n\n".join(map(json.dumps, ROWS))),
        ("a.txt", "\n".join(map(json.dumps, ROWS))),
        ("a.jsonl", json.dumps(ROWS, indent=2)),
        ("a.json", json.dumps({"version": 1, "documents": ROWS})),
        ("a.json", pd.DataFrame(ROWS).to_json()),
        ("a.json", json.dumps(pd.DataFrame(ROWS).to_dict("list"))),
        ("a.json", json.dumps([{"text": row["text"], "meta": row} for row in ROWS])),
    ],
)
def test_the_same_table_however_saved(read, write, name, content):
    documents, notes = read(write(name, content))
    assert (seen(documents), notes) == (EXPECTED, "")


@pytest.mark.parametrize("make", [list, iter, pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_python_objects(read, make):
    assert seen(read(make(ROWS))[0]) == EXPECTED


def test_missing_values_and_a_date_index(read):
    frame = pd.DataFrame({"text": ["a", None, "c"]}, pd.to_datetime(["1850-03-01", None, None]))
    documents, notes = read(frame)
    assert [(document.date, document.text) for document in documents] == [
        ("1850-03-01", "a"),
        (None, "c"),
    ]
    assert notes == "Skipped 1 row with no text: row 2."


def test_strings_and_lists_of_tokens(read):
    documents, _ = read(["plain \ud83d text", ["bag_nn", "dico#2"]])
    assert (documents[0].text, documents[1].forms) == ("plain \ufffd text", ["bag_nn", "dico#2"])


def test_parquet(read, tmp_path):
    pl.DataFrame(ROWS * 1500).write_parquet(tmp_path / "a.parquet")
    assert seen(read(tmp_path / "a.parquet")[0]) == EXPECTED * 1500


def test_excel(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Comment", "collected by us"])
    book.active.append(["a note", "and another"])
    sheet = book.create_sheet("Data")
    for row in (
        ["Speeches"],
        [],
        [None, "Date", "Text"],
        [None, datetime.date(1950, 3, 1), "one_x000D_\ntwo"],
        [],
        [None, "1 March 1850", "x" * 32_767],
        [None, 1850, "three"],
    ):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    documents, notes = read(tmp_path / "a.xlsx")
    assert [document.date for document in documents] == ["1950-03-01", "1850-03-01", "1850"]
    assert documents[0].text == "one\ntwo"
    assert "Skipped 1 sheet" in notes
    assert "cut off 1 text" in notes
    assert "sheet 'Data', row 6" in notes


def test_unquoted_tsv_keeps_lone_quotation_marks(read, write):
    path = write("a.tsv", 'year\ttext\n1850\t"Open\n1851\tmiddle\n1852\tclose"\n')
    assert [document.text for document in read(path)[0]] == ['"Open', "middle", 'close"']


def test_prose_that_looks_a_little_like_a_table(read, write):
    prose = "On sources\nauthor, date, text\nall matter, he said, greatly.\n"
    assert read(write("a.txt", prose))[0][0].text == prose


def test_columns_by_flag(read, write):
    path = write("a.csv", "wann,was,date\n1850,eins,2020\n")
    [document], _ = read(path, text_column="WAS", date_column="wann")
    assert (document.year, document.text, document.metadata) == (1850, "eins", {"date": "2020"})
    with pytest.raises(SemasiaError, match=r"--text-column.*wann, was, date"):
        read(path)
    with pytest.raises(SemasiaError, match="no column 'when'"):
        read(path, text_column="was", date_column="when")


def test_doubtful_dates_are_reported_with_their_line(read, write):
    table = 'date,text\n01/02/50,"a\nb"\n18622,c\n,d\n'
    documents, notes = read(write("in_1999.csv", table))
    assert [document.year for document in documents] == [None, 1950, None]
    assert "'01/02/50' in" in notes
    assert "in_1999.csv, line 2" in notes
    assert "18622 as 1950-12-25" in notes
    assert "line 4" in notes


def test_year_outranks_a_date_that_disagrees(read):
    rows = [
        {"year": 1850, "date": "2020-01-01", "text": "a"},
        {"year": 1850, "date": "1850-03-01", "text": "b"},
        {"year": 18500, "date": None, "text": "c"},
    ]
    documents, notes = read(rows)
    assert [document.date for document in documents] == ["1850", "1850-03-01", None]
    assert "year and date disagree" in notes


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "year,text\n1850,one, two\n", "line 2 has more cells"),
        ("a.csv", 'year,text\n1850,a\n1851,"open\n1852,b\n', "line 3, has a cell that opens"),
        ("a.csv", "text,year,Text\na,1850,b\n", "two columns"),
        ("a.jsonl", '{"text": "a"}\n{"text": b}\n', "line 2, is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "line 2, is not valid JSON"),
        ("a.json", '[{"text": "a"},', "ends before its array"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"words": "a"}', "--text-column.*words"),
    ],
)
def test_faults_are_named(read, write, name, content, message):
    with pytest.raises(SemasiaError, match=message):
        read(write(name, content))


texts = st.text('ab é,;|\t"\n\\{}[]', max_size=15).map(lambda text: f"x{text}y")
tables = st.lists(st.tuples(st.integers(1000, 2020), texts), min_size=1, max_size=5)


@given(tables, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_csv_round_trip(read, scratch, rows, separator, quoting):
    written = io.StringIO()
    csv.writer(written, delimiter=separator, quoting=quoting).writerows([("year", "text"), *rows])
    (scratch / "a.csv").write_bytes(written.getvalue().encode())
    assert [(document.year, document.text) for document in read(scratch / "a.csv")[0]] == rows


@given(tables, st.booleans(), st.integers(1, 30))
def test_json_round_trip_at_any_block_size(read, scratch, rows, as_lines, block):
    objects = [{"year": year, "text": text, "ok": False} for year, text in rows]
    written = "\n".join(map(json.dumps, objects)) if as_lines else json.dumps(objects, indent=1)
    (scratch / "a.json").write_text(written)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BLOCK", block)
        assert [(document.year, document.text) for document in read(scratch / "a.json")[0]] == rows


@given(
    st.sampled_from(["a.csv", "a.tsv", "a.json", "a.txt", "a.vert", "a.conllu", "a.xml"]),
    st.lists(
        st.sampled_from(
            [
                *'\n\t ,;"{}[]:<>#1a\0',
                *["text", '"text"', "year", "<s>", "<doc>", "</doc>", "<TEI>", "<text>", "%%"],
            ]
        ),
        max_size=12,
    ),
)
def test_scraps_are_read_or_refused_in_words(read, scratch, name, scraps):
    (scratch / name).write_text("".join(scraps))
    try:
        documents, _ = read(scratch / name)
    except SemasiaError as error:
        assert name in str(error)
    else:
        assert all(document.id for document in documents)


def test_real_tables(read, shared):
    folder = shared / "formats" / "tabular"
    from_csv, from_json = (
        read(folder / name)[0] for name in ("inaugCorpus.csv", "inaugural_sample.json")
    )
    assert [document.year for document in from_csv] == [1789, 1793, 1797, 1801, 1805]
    assert [d.text.split() for d in from_json] == [d.text.split() for d in from_csv[:3]]
    assert len(read(folder / "varnhagen_rahel01_1834.jsonl")[0]) == 21


def test_day_numbers_that_could_be_years_are_named(read, write):
    assert "may count days" not in read(write("a.csv", "date,text\n1850,a\n"))[1]
    notes = read(write("a.csv", "date,text\n1850,a\n18622,b\n"))[1]
    assert "1 number for a year that, like the others, may count days" in notes


def test_a_tsv_without_texts_is_no_vertical_file(read, write):
    with pytest.raises(SemasiaError, match="--text-column"):
        read(write("a.tsv", "date\tauthor\n1850\tAnn\n1851\tBob\n"))


def test_bare_numbers_under_century_and_decade(read):
    assert read([{"text": "a", "Century": 19}])[0][0].date == "1801–1900"
    assert read([{"text": "a", "decade": "1850"}])[0][0].date == "1850–1859"


def test_a_text_column_in_doubt_is_named(read):
    assert "column 'article'" in read([{"article": "17", "year": 1850}])[1]
    assert "'text', not 'rede'" in read([{"text": "Title", "rede": "word " * 99}])[1]


def test_lone_quotation_marks_merge_no_rows(read, write):
    path = write("a.tsv", 'year\ttext\n1850\t"Open\n1851\n1852\tclose"\n1853\tlast\n')
    with pytest.raises(SemasiaError, match=r"line 2, .* up to line 4"):
        read(path)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_row_of_values_is_no_header(read, write, gap):
    lines = ["text,kind,status", "one,letter,draft", "two,speech,published", "three,letter,draft"]
    documents, _ = read(write("a.csv", gap.join(lines)))
    assert [(d.text, d.date) for d in documents] == [("one", None), ("two", None), ("three", None)]
    with pytest.raises(SemasiaError, match="the header has: words, kind"):
        read(write("a.csv", "\n".join(lines).replace("text", "words")))


def test_day_numbers_of_the_first_years_of_1900(read, write):
    path = write("a.csv", "date,text\n410,a\n2191,b\n")
    with pytest.raises(SemasiaError, match="--date-numbers days"):
        read(path)
    assert [d.date for d in read(path, date_numbers="days")[0]] == ["1901-02-13", "1905-12-30"]
    assert [d.date for d in read(path, date_numbers="years")[0]] == ["410", None]
    assert "--date-numbers" in read(write("a.csv", "date,text\n410,a\n"))[1]


def test_a_sheet_as_the_user_sees_it(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["year", None, "text"], [1850, "Ann", "a"], [None, "Bob", "b"], [1900, None, "c"]):
        book.active.append(row)
    book.active["A5"] = 1901
    book.active.append([1902, None, "filtered out"])
    book.active.row_dimensions[6].hidden = True
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("C4:C5")
    hidden = book.create_sheet("Old")
    hidden.append(["year", "text"])
    hidden.append([1700, "draft"])
    hidden.sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    documents, notes = read(tmp_path / "a.xlsx")
    assert seen(documents) == [
        (1850, {"column b": "Ann"}, "a"),
        (1850, {"column b": "Bob"}, "b"),
        (1900, {}, "c"),
    ]
    assert "Skipped 1 hidden sheet" in notes
    assert "Skipped 1 hidden row" in notes
