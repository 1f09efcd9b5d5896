"""Documents chosen by `where`, and periods that are labels."""

import pytest

import semasia
from semasia import SemasiaError

ROWS = [
    {"id": "a", "date": "1850-03-01", "Country": "USA", "party": "left", "pages": 9},
    {"id": "b", "date": "1900-06-01", "Country": "GBR", "party": "Right", "pages": 10},
    {"id": "c", "date": "1950s", "Country": "Korea, South", "party": "right", "pages": 100},
    {"id": "d", "party": "green"},
]
ROWS = [row | {"text": f"the five words of {row['id']} are these"} for row in ROWS]


@pytest.fixture(scope="module")
def corpus():
    return semasia.read(ROWS)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("country=USA,gbr", "ab"),
        ("country != USA", "bcd"),
        ("country=Korea, South", "c"),
        ('country=USA,"Korea, South"', "ac"),
        ("year=1850..1900", "ab"),
        ("year=..1955", "ab"),
        ("year=1850,1950s", "ac"),
        ("year>1900", "c"),
        ("year<=1900", "ab"),
        ("date>=1850-04,date<1901", "b"),
        ("pages=10..", "bc"),
        (["party=right", "pages<50"], "b"),
        ("party=right,left,country!=GBR", "ac"),
        ({"party": ["left", "green"]}, "ad"),
    ],
)
def test_conditions(corpus, where, ids):
    assert "".join(semasia.read(corpus, where=where).documents["id"]) == ids


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("contry=USA", "Did you mean 'country'"),
        ("country=US", "No document meets.*Did you mean 'USA'"),
        ("country", "Cannot read --where"),
        ("year=soon", "Cannot read the date"),
    ],
)
def test_unusable_conditions(corpus, where, message):
    with pytest.raises(SemasiaError, match=message):
        semasia.read(corpus, where=where)


def test_a_misspelled_value_among_others_is_reported(corpus, caplog):
    assert semasia.concordance(corpus, words="five", where="country=USA,GB").height == 1
    assert "No document has the country 'GB'" in caplog.text


def test_what_was_not_chosen_is_neither_prepared_nor_remembered(tmp_path):
    path = tmp_path / "a.vert"
    texts = [(year, group) for year in (1800, 1900) for group in "abb"]
    path.write_text("".join(f'<doc year="{y}" g="{g}">\n{g}\tX\t{g}\n' for y, g in texts))
    for group, uses in (("a", 1), ("b", 2)):
        result = semasia.compare(path, recipe="freq-diff", targets=["a", "b"], where=f"g={group}")
        assert result.table["count_1"].sum() == uses
        semasia.prepare(path, out=tmp_path / "out", where=f"g={group}")
        assert (tmp_path / "out" / "text.bin").read_text().split() == [group] * 2 * uses


@pytest.mark.parametrize("named", [{"period_field": "Party"}, {}])
def test_periods_by_label(corpus, named):
    table = semasia.inspect(corpus, periods="right,left", **named).table
    assert table.select("period", "documents").rows() == [("Right", 2), ("left", 1)]


def test_labels_in_place_of_dates():
    rows = [{"text": "a b", "date": name, "period": name} for name in ("old", "new")]
    for periods in (None, "old,new"):
        assert semasia.inspect(rows, periods=periods).table["period"].to_list() == ["old", "new"]


def test_unusable_labels(corpus):
    with pytest.raises(SemasiaError, match="The values are: left, Right, green"):
        semasia.inspect(corpus, period_field="party", periods="left,centre")
    with pytest.raises(SemasiaError, match="--period-field"):
        semasia.timeline(corpus, period_field="party")
    with pytest.raises(SemasiaError, match="Name one with --period-field"):
        semasia.inspect([{"text": "a", "x": n, "y": n} for n in "pq"], periods="p,q")
