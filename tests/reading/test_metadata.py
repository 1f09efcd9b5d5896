"""Fields from names and from joined tables, and dates where the user says they are."""

import pytest
from toy_formats import DRACOR, GUTENBERG, HTML, json_lines

from semasia.support.errors import SemasiaError

PATTERN = "{country}_{session}_{year}"


@pytest.fixture
def speeches(write, tmp_path):
    for name in ("GBR_01_1946", "USA_01_1946", "USA_1875_2020"):
        write(f"un/Session/{name}.txt", "text")
    return tmp_path / "un"


def test_fields_from_names(read, speeches, write):
    write("un/notes.txt", "text")
    documents, notes = read(speeches, name_pattern=PATTERN)
    assert [(d.year, d.metadata) for d in documents] == [
        (None, {}),
        (1946, {"country": "GBR", "session": "01"}),
        (1946, {"country": "USA", "session": "01"}),
        (2020, {"country": "USA", "session": "1875"}),
    ]
    assert "does not fit the name for 1 document" in notes


@pytest.mark.parametrize(
    ("name", "pattern", "date", "metadata"),
    [
        ("news/1850/03/01.txt", "{genre}/{year}/{month}/{day}", "1850-03-01", {"genre": "news"}),
        ("1984_orwell_1949.txt", "*_{Author}_{year}.txt", "1949", {"author": "orwell"}),
        ("times 18500301.txt", "{paper} {date}", "1850-03-01", {"paper": "times"}),
        ("fic_1875.txt", "{genre}_{number}", None, {"genre": "fic", "number": "1875"}),
        ("verse/a_1700.txt", "{genre}/*", "1700", {"genre": "verse"}),
    ],
)
def test_patterns(read, write, tmp_path, name, pattern, date, metadata):
    write(name, "text")
    [document], notes = read(tmp_path, name_pattern=pattern)
    assert (document.date, document.metadata, notes) == (date, metadata, "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name_pattern": "{year}-{title}"}, "fits none of the names, such as Session/GBR"),
        ({"name_pattern": "country_year"}, "in braces"),
        ({"date_pattern": "("}, "Cannot read --date-pattern"),
        ({"join": "year"}, "Add --metadata"),
    ],
)
def test_unusable_flags(read, speeches, options, message):
    with pytest.raises(SemasiaError, match=message):
        read(speeches, **options)


def test_a_table_joined_on_shared_fields(read, speeches, write):
    table = write("t.csv", "Speakers\n\nYear;Country;Name\n1946;usa;A\n1946;GBR;B\n1950;USA;C\n")
    documents, notes = read(speeches, name_pattern=PATTERN, metadata=table)
    assert [d.metadata.get("name") for d in documents] == ["B", "A", None]
    assert "on country and year" in notes
    assert "no row for 1 document" in notes
    assert "no document for 1 row" in notes


def test_a_table_joined_on_named_fields(read, speeches, write):
    rows = "id,Session,ISO code,post,bloc\n1,1,USA,A,west\n2,1,USA,B,west\n3,1,GBR,C,west\n"
    options = {"name_pattern": PATTERN, "metadata": write("t.csv", rows)}
    documents, notes = read(speeches, join="session, country=ISO code", **options)
    assert [(d.metadata.get("post"), d.metadata.get("bloc")) for d in documents] == [
        ("C", "west"),
        (None, "west"),
        (None, None),
    ]
    assert "Several rows of the metadata table fit 1 document" in notes
    with pytest.raises(SemasiaError, match=r"--join names 'country'.*ISO code"):
        read(speeches, join="country", **options)


def test_rows_are_joined_as_files_are(read, write):
    parties = write("parties.csv", "speaker,party\nAnn,left\n")
    [document], _ = read([{"text": "a", "Speaker": "ann", "date": "1850-03-01"}], metadata=parties)
    assert (document.date, document.metadata["party"]) == ("1850-03-01", "left")


@pytest.mark.parametrize(
    ("name", "content", "options", "year"),
    [
        ("a.xml", DRACOR, {"date_path": "//event[@type='print']"}, 1604),
        ("a.xml", DRACOR, {"date_path": "/tei:TEI//tei:bibl/tei:bibl/tei:date"}, 1970),
        ("a.xml", DRACOR.replace("<l>", "<l n='1655'>"), {"date_path": "//l/@n"}, 1655),
        ("1850.html", HTML, {"date_path": "//meta[@property]/@content"}, 2004),
        (
            "a.jsonl",
            json_lines({"text": "a", "year": 2020, "log": [{"on": "1850-03-01"}]}),
            {"date_path": "$.log[0].on"},
            1850,
        ),
        ("a.json", '{"held": 1850, "speeches": [{"text": "a"}]}', {"date_path": "held"}, 1850),
        ("1999.txt", "Of 1066.\nPrinted in 1641.", {"date_pattern": "Printed in {year}"}, 1641),
        ("a.txt", "Date: 3 May 1850, Leeds\nSir,", {"date_pattern": "^Date: {date}"}, 1850),
        ("a.txt", GUTENBERG, {"date_pattern": r"Release date: .*?(\d{4})"}, 2003),
    ],
    ids=range(9),
)
def test_a_date_that_the_user_names(read, write, name, content, options, year):
    [document], notes = read(write(name, content), **options)
    assert (document.year, notes) == (year, "")


def test_a_named_date_that_is_not_there(read, write):
    [document], notes = read(write("a.xml", DRACOR), date_path="//docDate")
    assert document.date is None
    assert "--date-path finds nothing" in notes
    assert "does not apply" in read(write("a.txt", "text"), date_path="//docDate")[1]
    for name, content, path in [("a.xml", DRACOR, "//["), ("a.json", '{"text": "a"}', "$[")]:
        with pytest.raises(SemasiaError, match="Cannot follow --date-path"):
            read(write(name, content), date_path=path)
