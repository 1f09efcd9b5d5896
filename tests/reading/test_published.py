"""Corpora in the layouts in which they are published."""

import gzip
from xml.sax.saxutils import escape

import pytest
from toy_formats import ALTO, EPUB, GUTENBERG, HTML, SAMPLES, docx, json_lines, zipped

from semasia.support.errors import SemasiaError


def seen(documents):
    return [(d.date, " ".join([*d.text.split(), *d.forms])) for d in documents]


@pytest.mark.parametrize("kind", SAMPLES)
def test_dates_and_texts_however_saved(read, write, tmp_path, kind):
    sample = SAMPLES[kind]
    saved = {
        f"plain/{sample.name}": sample.saved(),
        f"windows/{sample.name}": sample.saved(lambda text: "\ufeff" + text.replace("\n", "\r\n")),
        f"spaced/{sample.name}": sample.saved(lambda text: f"\n{text}\n\n"),
        f"packed/{sample.name}.gz": gzip.compress(sample.saved()),
        "zipped/all.zip": zipped({sample.name: sample.saved()}),
    }
    for name, content in saved.items():
        assert seen(read(write(name, content))[0]) == sample.documents, name
    assert seen(read(tmp_path / "plain")[0]) == sample.documents


@pytest.mark.parametrize("kind", ["gutenberg", "nexis", "nexis uni", "factiva"])
def test_a_publishers_layout_in_any_format(read, write, kind):
    sample = SAMPLES[kind]
    paragraphs = escape(sample.content).split("\n\n" if kind in ("gutenberg", "nexis") else "\n")
    page = "".join(f"<p>{text}</p>" for text in paragraphs).replace("\n", "<br>")
    runs = (text.replace("\n", "</w:t><w:br/><w:t>") for text in paragraphs)
    body = "".join(f"<w:p><w:r><w:t>{run}</w:t></w:r></w:p>" for run in runs)
    for path in (write("a.html", page), write("a.DOCX", zipped(docx(body)))):
        assert seen(read(path)[0]) == sample.documents


def test_fields_of_news_articles(read, write):
    def first(kind):
        return read(write("a.txt", SAMPLES[kind].saved()))[0][0]

    assert first("nexis").metadata == {
        "title": "Neue Brücke",
        "source": "Der Bote",
        "author": "Eine Autorin",
        "language": "GERMAN",
    }
    for kind in ("nexis uni", "factiva", "factiva with codes"):
        assert first(kind).metadata.items() >= {("source", "The Courier"), ("author", "A Reporter")}
    assert first("factiva").id == "COUR000020011109dp1300001"


def test_lemmas_and_tags(read, write):
    for kind, lemmas, tags in [
        ("sparv", ["katt", "", ""], ["NN", "VB", "MAD"]),
        ("korp", ["hund", "sova"], ["NN", "VB"]),
        ("coha", ["mill", ""], ["nn2", "vv0"]),
        ("conllu plus", ["andare", "a", "il"], ["VERB", "ADP", "DET"]),
    ]:
        document = read(write(SAMPLES[kind].name, SAMPLES[kind].saved()))[0][0]
        assert (document.lemmas, document.tags) == (lemmas, tags)


def test_gutenberg_by_name_by_header_and_as_it_is(read, write):
    assert read(write("bees_1653.txt", GUTENBERG))[0][0].year == 1653
    printed = GUTENBERG.replace("Title:", "Original publication: London: A Press, 1890\nTitle:")
    assert read(write("pg1342.txt", printed))[0][0].year == 1890
    assert read(write("a.txt", GUTENBERG), input_format="text")[0][0].text == GUTENBERG
    assert len(read(write("a.txt", GUTENBERG * 2))[0]) == 2


def test_coha_with_its_table_of_sources(read, write, tmp_path):
    write("coha/wlp_1820s.txt", SAMPLES["coha"].content)
    table = write("coha/sources.txt", "textID\t # words \tyear\n11\t2\t1823\n12\t1\t1829\n")
    assert "Give it with --metadata" in read(tmp_path / "coha")[1]
    documents, notes = read(tmp_path / "coha", metadata=table)
    assert ([d.year for d in documents], notes) == ([1823, 1829], "")


def test_parlamint_with_its_table_of_speeches(read, write, tmp_path):
    sample = SAMPLES["parlamint"]
    write(sample.name, sample.content)
    rows = [f"t\tParlaMint-XX_2019-02-05.u{n}\tLower house\t{p}\n" for n, p in ((1, "A"), (2, "B"))]
    write(sample.name.replace(".txt", "-meta.tsv"), "Text_ID\tID\tBody\tParty\n" + "".join(rows))
    documents, notes = read(tmp_path)
    assert ([d.metadata["party"] for d in documents], notes) == (["A", "B"], "")


def test_pages_are_dated_by_their_mets(read, write, tmp_path):
    write("issue/text/1004.xml", ALTO)
    write(
        "issue/issue_mets.xml",
        "<mets><originInfo eventType='digitization'><dateIssued>2014</dateIssued></originInfo>"
        "<relatedItem><originInfo><dateIssued>1800</dateIssued></originInfo></relatedItem>"
        "<originInfo><dateIssued>1831-04-05</dateIssued></originInfo></mets>",
    )
    documents, notes = read(tmp_path)
    assert ([d.date for d in documents], notes) == (["1831-04-05"], "")


def test_a_web_page(read, write):
    [document], notes = read(write("sermon_1850.html", HTML))
    assert document.year == 1850
    assert "took 1850, not 2004-06-01" in notes
    old = '<meta charset="iso-8859-1"><p>“schön”'.encode("cp1252")
    assert read(write("a.html", old))[0][0].text == "“schön”\n\n"
    with pytest.raises(SemasiaError, match="--encoding"):
        read(write("a.html", "<p>schön".encode("cp1252")))
    assert read(write("a.html", "<font>a " * 1000 + "end"))[0][0].text.endswith("a end\n\n")
    with pytest.raises(SemasiaError, match="cannot be read as HTML"):
        read(write("a.html", "<font>a " * 5000))


def test_other_platforms(read, write):
    comment = {"body": "yes", "created_utc": 1e9}
    post = {"title": "Why", "selftext": "", "created_utc": 1e9}
    post["replies"] = {"data": {"children": [{"data": comment}]}}
    rows = json_lines(
        {"kind": "Listing", "data": {"children": [{"data": post}]}},
        {"created_at": "2022", "account": {}, "spoiler_text": "", "content": "<p>a &amp; b</p>"},
        {
            "author": {"handle": "h", "createdAt": "2023"},
            "record": {"$type": "app.bsky.feed.post", "text": "sky", "createdAt": "2024"},
        },
    )
    assert [(d.year, d.text) for d in read(write("a.jsonl", rows))[0]] == [
        (2001, "Why"),
        (2001, "yes"),
        (2022, "a & b"),
        (2024, "sky"),
    ]
    assert read(write("a.csv", "body,created_utc\na &gt; b,1000000000\n"))[0][0].text == "a > b"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("eng-2gram-20120701-th", "the sea\t1850\t12\t3\nthe sea\t1851\t7\t2\n", "n-grams"),
        ("1-00001-of-00024", "sea_NOUN\t1850,12,3\t1851,7,2\n", "n-grams"),
        ("eng-1gram-20090715-0.csv", "sea\t1850\t12\t9\t3\n" * 9, "n-grams"),
        ("db.txt", "7\t1\t20\n7\t2\t31\n7\t3\t5\n", "COHA's database form"),
        ("a.xml", "<ETS><HEADER/></ETS>", "TCP's older P4"),
        ("a.xml", "<records>\n<record/>\n</records>", "starts with <records>"),
        ("a.txt", zipped({"a": "b"}), "zip archive"),
        ("a.tif", b"II*\0\xff", "a picture"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n", "subtitles"),
        (
            "a.epub",
            zipped(EPUB | {"META-INF/encryption.xml": '<e><CipherReference URI="O/a.xhtml"/></e>'}),
            "copy protection",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_read_is_named_and_no_flag_is_offered(read, write, name, content, kind):
    with pytest.raises(SemasiaError, match=kind) as refusal:
        read(write(name, content))
    assert " --" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "Length: short\nBody\nSlim, with a long tail.\n",
        "Write about Factiva.\n500 words\nDue on Monday.\n",
        "I found it at Project Gutenberg.\n",
    ],
)
def test_prose_that_only_mentions_a_publishers_signs(read, write, text):
    assert read(write("a.txt", text))[0][0].text == text
