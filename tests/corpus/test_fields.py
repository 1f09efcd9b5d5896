"""Documents chosen by `where`, and periods that are labels."""

import pytest
from toy import command
from toy_formats import DRACOR, GUTENBERG, json_lines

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


def test_a_result_finds_its_chosen_documents_again(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json_lines(*ROWS))
    asked = {"recipe": "freq-diff", "targets": ["five"]}
    groups = {"where": ["id!=c"], "period_field": "party", "periods": "left,right"}
    semasia.compare(path, **groups, **asked).save(tmp_path / "result")
    apart = [semasia.read(path, where=f"id={name}") for name in "ab"]
    for number, result in enumerate(
        [semasia.load(tmp_path / "result"), semasia.compare(*apart, **asked)]
    ):
        assert result.sample(tmp_path / str(number), min_uses=1).rows() == [("five", 1, 1)]


def test_a_concordance_prints_metadata(tmp_path, capsys):
    (path := tmp_path / "a.jsonl").write_text(json_lines(*(r | {"source": "s"} for r in ROWS)))
    asked = ("concordance", path, "--word", "five", "--where", "party=left")
    header, row = (
        line.split("\t") for line in command(capsys, *asked, "--format", "tsv").out.splitlines()
    )
    cells = dict(zip(header, row, strict=True))
    assert (cells["country"], cells["meta_source"], cells["keyword"]) == ("USA", "s", "five")
    assert "USA" in command(capsys, *asked, "--show", "country").out


def test_inspect_shows_how_each_kind_of_file_was_read(tmp_path, capsys):
    (tmp_path / "bees_1653.txt").write_text(GUTENBERG, "utf-8")
    (tmp_path / "king.xml").write_text(DRACOR, "utf-8")
    book, play = sorted(
        semasia.inspect(tmp_path).summary["formats"], key=lambda kind: kind["format"]
    )
    assert (book["format"], book["dated_by"]) == ("gutenberg (text)", {"file or folder name": 1})
    assert book["example"]["lines"] == ["Bees swarm in May."]
    assert sum(book["left_out"].values()) == len(GUTENBERG.split()) - 4
    assert (play["dated_by"], play["left_out"]) == ({"event 'written'": 1}, {"speakers' names": 1})
    printed = command(capsys, "inspect", tmp_path).out
    assert "Left out: speakers' names (1 word)" in printed
    assert "took 1599–1601, not 1970" in printed


@pytest.mark.parametrize("form", ["table", "tsv", "json"])
def test_a_corpus_cannot_steer_the_terminal(tmp_path, capsys, form):
    escape = "\x1b]0;title\x07\x9b2J"
    rows = [{"text": ["a", f"b{escape}"], "id": escape, "g": escape + g, escape: "v"} for g in "xy"]
    (path := tmp_path / "a.jsonl").write_text(json_lines(*rows, {"text": "c", "date": escape}))
    for line in (
        ("inspect", "--period-field", "g"),
        ("concordance", "--word", "a"),
        ("compare", "--period-field", "g", "--recipe", "freq-diff", "--set", "run.min_uses=1"),
        ("inspect", "--where", "g=none"),
    ):
        ran = command(capsys, line[0], path, *line[1:], "--format", form)
        assert ran.status == (2 if "--where" in line else 0), ran.err
        assert not {"\x1b", "\x07", "\x9b"} & set(ran.out + ran.err)
