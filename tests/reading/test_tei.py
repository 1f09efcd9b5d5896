from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semasia.reading import limits
from semasia.support.errors import SemasiaError


def tei(body, source="<bibl><date>1850</date></bibl>"):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>Title</title><author>Ada</author></titleStmt>
<publicationStmt><date>2021</date></publicationStmt><sourceDesc>{source}</sourceDesc>
</fileDesc></teiHeader><text><body>{body}</body></text></TEI>"""


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<head>One</head><p>two<note>not <hi>this</hi></note>\n three</p>", "One\n\ntwo three"),
        (
            "<p><hi>Magnet</hi>nadel d<subst><del>ſ</del><add>i</add></subst>e</p>",
            "Magnetnadel die",
        ),
        ("<p>a <choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice>n</p>", "a then"),
        ("<p><choice><expan>daß</expan><abbr>dß</abbr></choice></p>", "daß"),
        ("<p><app><rdg>cat</rdg><lem>cot</lem></app></p>", "cot"),
        ('<p>parlia-\n <lb break="no"/>ment</p>', "parliament"),
        ("<p>Er¬<lb/>\n<fw>Er</fw><pb/>\nde</p>", "Erde"),
        ("<p>well-<lb/>\nknown one<lb/>two</p>", "well-\nknown one two"),
        ("<lg><l>one</l>,<l>two</l></lg>", "one , two"),
        ("<p>the word <w>bag</w> is old</p>", "the word bag is old"),
        ("<p>caf&eacute; &amp; bar</p>", "café & bar"),
        ("<p><app><rdgGrp><rdg>A</rdg><rdg>B</rdg></rdgGrp></app></p>", "A"),
        ("<p><app><rdg>A</rdg><rdgGrp><rdg>B</rdg><lem>C</lem></rdgGrp></app></p>", "C"),
        ("<p>ma<am>~</am><ex>n</ex></p>", "man"),
        (
            '<p>a<gap extent="1 word"><desc>〈◊〉</desc></gap>b c</p>',
            "a b c",
        ),
        ('<p><gap quantity="1" unit="chars"/>oat</p>', "•\u2060oat"),
        ('<p>com<g ref="char:EOLhyphen"/>mand</p>', "command"),
        ("<u><seg>One</seg><seg>two</seg></u>", "One\n\ntwo"),
    ],
)
def test_running_text(read, write, body, text):
    [document], _ = read(write("a.xml", tei(body)))
    assert document.text == text + "\n\n"
    assert document.metadata == {"title": "Title", "author": "Ada"}


@pytest.mark.parametrize(
    ("source", "date"),
    [
        ('<bibl><date when="1745-06-19">1745</date></bibl>', "1745-06-19"),
        (
            '<bibl><date>1889</date></bibl><bibl type="firstEdition"><date>1887</date></bibl>',
            "1887",
        ),
        ("<bibl><author>Ada <date>1815</date></author><date>anno 1843</date></bibl>", "1843"),
        ('<msDesc><origDate notBefore="1400" notAfter="1450"/></msDesc>', "1400–1450"),
        ('<bibl type="digitalSource"><date>2004</date></bibl>', None),
        (
            "<bibl><date>1900</date></bibl><listPerson><birth><date>1820</date></birth></listPerson>",
            "1900",
        ),
        (
            "<bibl><date>1900</date></bibl><listEvent><event><date>1066</date></event></listEvent>",
            "1900",
        ),
        ("<bibl><date>1900</date><relatedItem><date>1605</date></relatedItem></bibl>", "1900"),
        (
            '<origin notBefore="1450" notAfter="1475"/><binding><date>1890</date></binding>',
            "1450–1475",
        ),
        ('<date notBefore="1850">undated, after the fire of 1666</date>', "1850 or later"),
        ('<date notBefore-iso="1850" notAfter-iso="1852"/>', "1850–1852"),
        ("<date>1712 [1711]</date>", "1711"),
        ("<date>1641 [i.e. 1642].</date>", "1642"),
        ("<date>M.DC.XLI. [1641]</date>", "1641"),
        ("<date>[1641?]</date>", "c. 1641"),
        (
            '<bibl type="digitalSource"><bibl type="originalSource">'
            '<date type="print" when="1772"/></bibl></bibl>',
            "1772",
        ),
    ],
)
def test_date_of_the_source(read, write, source, date):
    assert read(write("a.xml", tei("<p>a</p>", source)))[0][0].date == date


def test_tokens_and_a_corpus_of_two(read, write):
    words = '<p><s><w lemma="know|knowing" pos="V">knowing</w><pc join="left">.</pc></s>'
    words += "<s><w>No</w></s></p>"
    both = tei(words) + tei("<p>b</p>", "<date>1900</date>")
    first, second = read(write("a.xml", f"<teiCorpus>{both}</teiCorpus>"))[0]
    assert (first.sentences, first.lemmas) == ([["knowing", "."], ["No"]], ["know", "", ""])
    assert first.glued == [True, False, False]
    assert (first.year, second.year, second.text) == (1850, 1900, "b\n\n")


def test_declared_and_named_encodings(read, write):
    content = tei("<p>schön</p>").encode("latin-1")
    declared = write("a.xml", b'<?xml version="1.0" encoding="ISO-8859-1"?>' + content)
    assert read(declared)[0][0].text == "schön\n\n"
    with pytest.raises(SemasiaError, match=r"line 4.*--encoding"):
        read(write("b.xml", content))
    assert read(write("b.xml", content), encoding="latin-1")[0][0].text == "schön\n\n"


def test_outside_entities_are_not_fetched(read, write):
    chapter = write("chapter.txt", "fetched")
    doctype = f'<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY ch SYSTEM "{chapter}"><!ENTITY me "Ada">]>'
    [document], notes = read(write("a.xml", doctype + tei("<p>&me; &ch; &other;</p>")))
    assert document.text == "Ada\n\n"
    assert "Left out 2 references" in notes


def test_limits(read, write):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<!DOCTYPE TEI [<!ENTITY e0 "{"word" * 50}">{entities}]>'
    with pytest.raises(SemasiaError, match="entities that expand"):
        read(write("a.xml", doctype + tei("<p>&e9;</p>")))
    with pytest.raises(SemasiaError, match="over 500 elements"):
        read(write("a.xml", tei("<hi>" * 600)))
    with pytest.raises(SemasiaError, match="not TEI"):
        read(write("a.xml", "<book><p>a</p></book>"))


words = st.lists(st.text("abé<&", min_size=1, max_size=4), min_size=1, max_size=6)


@given(
    st.lists(words, min_size=1, max_size=4),
    st.sampled_from([" ", "<lb/>", "\n<note>x</note>"]),
    st.integers(1, 40),
)
def test_words_survive_at_any_block_size(read, scratch, paragraphs, gap, block):
    body = "".join(f"<p>{gap.join(map(escape, words))}</p>" for words in paragraphs)
    (scratch / "a.xml").write_bytes(tei(body).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BLOCK", block)
        [document], _ = read(scratch / "a.xml")
    assert document.text.split() == [word for words in paragraphs for word in words]


def test_real_editions(read, shared):
    documents, notes = read(shared / "formats" / "tei")
    assert ([document.year for document in documents], notes) == ([1828, 1745, 1887, 1887], "")
    lecture, letter, plain, tagged = documents
    assert "daß jeder davon weiß" in lecture.text
    assert "Akademie" not in letter.text
    assert "".join(filter(str.isalpha, plain.text)) == "".join(
        filter(str.isalpha, "".join(tagged.forms))
    )


def test_a_stamp_of_download_and_a_warning(read, write):
    sitting = tei("<p>a</p>", "<url/><date>2015-06-01</date>").replace("2021", "1997-03-12")
    [document], notes = read(write("a.xml", sitting))
    assert document.date == "1997-03-12"
    assert "disagree widely" in notes
    assert "not 2015-06-01" in notes
    assert "not 1950 in its name" in read(write("1950.xml", tei("<p>a</p>")))[1]


def test_the_date_of_a_corpus_is_inherited(read, write):
    header = "<teiHeader><sourceDesc><date>1700</date></sourceDesc></teiHeader>"
    path = write("a.xml", f"<teiCorpus>{header}{tei('<p>a</p>')}{tei('<p>b</p>', '')}</teiCorpus>")
    assert [document.year for document in read(path)[0]] == [1850, 1700]
    assert [d.year for d in read(path, date_path="//sourceDesc//date")[0]] == [1850, 1700]


def test_words_within_words(read, write):
    words = '<w hw="go" msd="UPosTag=VERB|Tense=Past" pos="Vmis">went</w>'
    words += '<w>al<w norm="a" lemma="a"/><w norm="el" lemma="el"/></w>'
    words += '<w lemma="seaside"><w>sea</w><w>sides</w></w>'
    [document], _ = read(write("a.xml", tei(f"<s>{words}</s>")))
    assert document.forms == ["went", "a", "el", "seasides"]
    assert (document.lemmas, document.tags[0]) == (["go", "a", "el", "seaside"], "VERB")
    assert document.passages[0].contractions == {1: ("al", 2)}
