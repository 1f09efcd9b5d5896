"""A small made-up file in each published layout, with the dates and texts that it holds."""

import io
import json
import zipfile
from typing import NamedTuple


class Sample(NamedTuple):
    name: str
    content: str | dict[str, str]
    """A text, or the parts of a zip archive."""
    documents: list[tuple[str | None, str]]

    def saved(self, change=lambda text: text):
        if isinstance(self.content, str):
            return change(self.content).encode()
        return zipped({name: change(part) for name, part in self.content.items()})


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return buffer.getvalue()


def docx(body):
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
    return {
        "_rels/.rels": f'<Relationships><Relationship Type="{kind}" Target="word/document.xml"/>'
        "</Relationships>",
        "word/document.xml": f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>',
    }


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


ALTO = """<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v3#">
<Description><processingDateTime>2014-01-01</processingDateTime></Description>
<Layout><Page><TopMargin><TextBlock><TextLine><String CONTENT="GAZETTE"/></TextLine></TextBlock>
</TopMargin><PrintSpace><ComposedBlock><TextBlock>
<TextLine><String CONTENT="Coal"/><SP/>
<String CONTENT="ar" SUBS_TYPE="HypPart1" SUBS_CONTENT="arrives"/><HYP CONTENT="-"/></TextLine>
</TextBlock><TextBlock>
<TextLine><String CONTENT="rives" SUBS_TYPE="HypPart2" SUBS_CONTENT="arrives"/><SP/>
<String CONTENT="to"/><HYP CONTENT="¬"/></TextLine>
<TextLine><String CONTENT="day."/></TextLine>
</TextBlock></ComposedBlock></PrintSpace></Page></Layout></alto>
"""

PAGE = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Metadata><Created>2020-01-01T00:00:00</Created></Metadata><Page>
<ReadingOrder><OrderedGroup><RegionRefIndexed index="1" regionRef="b"/>
<RegionRefIndexed index="0" regionRef="a"/></OrderedGroup></ReadingOrder>
<TextRegion id="n" type="page-number"><TextEquiv><Unicode>7</Unicode></TextEquiv></TextRegion>
<TextRegion id="b"><TextEquiv><Unicode>Then tea.</Unicode></TextEquiv></TextRegion>
<TextRegion id="a"><TextLine><Word><TextEquiv><Unicode>First</Unicode></TextEquiv></Word>
<TextEquiv index="2"><Unicode>Firft bred.</Unicode></TextEquiv>
<TextEquiv index="1"><Unicode>First bread.</Unicode></TextEquiv></TextLine>
<TextEquiv><Unicode>First bread.</Unicode></TextEquiv></TextRegion>
</Page></PcGts>
"""

HOCR = """<!DOCTYPE html>
<html><head><title></title><meta name="ocr-system" content="tesseract"/></head><body>
<div class='ocr_page'><span class="ocr_pageno">12</span><p class='ocr_par'>
<span class='ocr_line'>
<span class='ocrx_word'>Ships</span><span class='ocrx_word'>sail</span></span>
<span class='ocr_line'>at <em>dawn</em>.</span></p></div></body></html>
"""

HTML = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Site</title><style>p {}</style>
<meta property="article:published_time" content="2004-06-01T10:00:00Z"></head>
<body><nav><a href="/">Home</a></nav><script>let a = "<p>";</script>
<h1>Caf&eacute; news</h1><p>A <b>b</b>un<br>costs<!-- once --> more.<p hidden>Sign in
<table><tr><td>one<td>two</table><footer>Imprint</footer></body></html>
"""

EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="O/book.opf"/></container>',
    "O/book.opf": """<package xmlns:dc="urn:dc"><metadata><dc:title>Tides</dc:title>
<dc:date>2019-01-01</dc:date></metadata><manifest>
<item id="b" href="a.xhtml"/><item id="a" href="first%20part.xhtml"/>
<item id="n" href="nav.xhtml" properties="nav"/></manifest>
<spine><itemref idref="n"/><itemref idref="a"/><itemref idref="b"/></spine></package>""",
    "O/first part.xhtml": '<?xml version="1.0" encoding="UTF-8"?>\n<html><head><title/></head>'
    '<body><p>Ebb<a epub:type="noteref">1</a> came.</p></body></html>',
    "O/a.xhtml": "<html><body><p>Flood followed.</p></body></html>",
    "O/nav.xhtml": "<html><body>Contents</body></html>",
}

DOCX = docx("""<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Dear Mo</w:t></w:r>
<w:r><w:t>ther,</w:t><w:tab/></w:r><w:del><w:r><w:delText>no</w:delText></w:r></w:del>
<w:ins><w:r><w:t>all</w:t></w:r></w:ins><w:r><w:instrText>PAGE</w:instrText></w:r></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>is well.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>""")

ODT = {
    "content.xml": '<o:document-content xmlns:o="urn:o" xmlns:t="urn:t"><o:body><t:h>Rain</t:h>'
    "<t:p>It<t:s/>fell<t:note><t:p>A note</t:p></t:note>.</t:p></o:body></o:document-content>"
}

RTF = r"""{\rtf1\ansi{\fonttbl{\f0 Times;}}Sch\'f6n\par
{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt warm}} hier.\par}
"""

GUTENBERG = """The Project Gutenberg eBook of Bees

Title: Bees
Author: A. Keeper
Release date: June 1, 2003 [eBook #1661]

*** START OF THE PROJECT GUTENBERG EBOOK BEES, OR THE
HIVE ***

Produced by some volunteers
and their friends.

Bees swarm in May.

[Illustration]

End of Project Gutenberg's Bees

*** END OF THE PROJECT GUTENBERG EBOOK BEES ***
The licence follows.
"""

NEXIS = """Time Of Request: 21 October 2017

        Dokument 1 von 2

        Der Bote

        27. Februar 2012 Montag 9:50 PM GMT+1
        Spätausgabe

Neue Brücke

AUTOR: Eine Autorin

LÄNGE: 5 Wörter

MEIER: Sie steht seit
März 1999.

UPDATE: 28. Februar 2013

SPRACHE: GERMAN

ZEITUNGS-CODE: bote

        Copyright 2012 Der Bote

        Dokument 2 von 2

        Der Bote

        März 2001

Kurz

LÄNGE: 2 Wörter

Nichts geschah.

        Copyright 2001 Der Bote
"""

NEXIS_UNI = """Date and Time: Monday, May 4, 2020
Job Number: 1
1. Ferry of June 2, 1950 found
Ferry of June 2, 1950 found
The Courier
July 9, 1998 Thursday
Copyright 1998 The Courier All Rights Reserved
Section: NEWS
Length: 4 words
Byline: A Reporter
Body
Divers saw it first.
Classification
Language: ENGLISH
Load-Date: May 1, 2004
End of Document
Tolls rise
The Courier
January 2, 2010
Copyright 2010 The Courier
Length: 2 words
Body
Drivers pay.
Load-Date: January 3, 2010
End of Document
"""

FACTIVA = """Mill closes
By A Reporter
1,204 words
3 January 1993
10:15
The Courier
COUR
English
(c) 1993 The Courier
The last shift ended.
Page 1 of 2 © 2020 Factiva, Inc. All rights reserved.
Document COUR000020011109dp1300001
Mill opens
12 words
5 May 2005
The Courier
English
Copyright 2005
Flats are for sale.
Document COUR000020050505e15500002
Search Summary
"""

FACTIVA_CODES = """HD Mill closes
BY A Reporter
WC 9 words
PD 3 January 1993
SN The Courier
CY (c) 1993 The Courier
LP
The last shift ended.
TD
IN THE END it rained.
NS gcat : General News
AN Document COUR000020011109dp1300001
"""

SPARV = """<?xml version="1.0" encoding="UTF-8"?>
<corpus id="c"><forum title="Djur"><text datefrom="18500101" dateto="18591231"><paragraph>
<sentence><token pos="NN" baseform="|till exempel:1|katt|" _tail="\\s">Katten</token>
<ne><token pos="VB" baseform="|">spinner</token></ne><token pos="MAD">.</token></sentence>
</paragraph></text></forum></corpus>
"""

KORP = """<!-- #vrt positional-attributes: word pos msd lemma/ -->
<text datefrom="19010304" dateto="19010304">
<sentence>
Hundar\tNN\tNN.PLU\t|hund|hundar|
sover\tVB\tVB.PRS\t|sova|
</sentence>
</text>
"""

COHA = """11\t1\t@@11\t\tfo
11\t2\tMills\tmill\tnn2
11\t3\t@\t@\tii
11\t4\tturn\t\0\tvv0
12\t5\t<p>\t<p>\tnull
12\t6\tRain\train\tnn1
"""

OPENITI = """######OpenITI#
#META# 000.SortField :: 1
#META#Header#End#
### |EDITOR|
# مقدمة المحقق
### | باب الماء
# شرب @QB@ الولد PageV01P002
~~الماء ms0001 %~% البارد
"""

DRACOR = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<publicationStmt><date>2020</date></publicationStmt><sourceDesc><bibl type="digitalSource">
<date>2004</date><bibl type="originalSource"><date>1970</date></bibl></bibl></sourceDesc>
</fileDesc></teiHeader><standOff><listEvent><event type="print" when="1604"/>
<event type="written" notBefore="1599" notAfter="1601"/></listEvent></standOff>
<text><body><sp><speaker>KING</speaker><l>Who ca<gap reason="illegible" extent="2 letters">
<desc>••</desc></gap>s?</l></sp></body></text></TEI>
"""

CONLLU_PLUS = """# global.columns = ID FORM UPOS LEMMA MISC
# meta::date = 1850
1\tVado\tVERB\tandare\t_
2-3\tal\t_\t_\t_
2\ta\tADP\ta\t_
3\til\tDET\til\t_

# meta::date = 1950
1\tResto\tVERB\trestare\t_
"""

OLD = "Wed Oct 10 20:19:24 +0000 2012"
TWEETS = json_lines(
    {
        "created_at": OLD,
        "id_str": "1",
        "text": "RT @a: tea &amp; ca…",
        "user": {"screen_name": "b", "created_at": "Mon Mar 02 10:00:00 +0000 2009"},
        "retweeted_status": {"extended_tweet": {"full_text": "tea &amp; cake https://t.co/x"}},
    },
    {"created_at": OLD, "id_str": "2", "text": "so true", "quoted_status": {"full_text": "no"}},
    {"delete": {"status": {"id": 3}}},
)
TWARC = json_lines(
    {
        "data": [
            {"id": "1", "text": "a lo…", "note_tweet": {"text": "a long one"}, "created_at": "2023"}
        ],
        "meta": {"result_count": 1},
    },
    {"meta": {"result_count": 0}},
    {"data": {"id": "2", "text": "live", "created_at": "2022-01-01"}, "matching_rules": []},
)
REDDIT = json_lines(
    {"title": "Help", "selftext": "[removed]", "created_utc": "1300000000.0"},
    {"body": "see [my list](/r/a_(b)) &lt;3 www.example.org", "created_utc": 1600000000},
    {"body": "[deleted]", "created_utc": 1600000001},
)

SAMPLES = {
    "alto": Sample("18310405.xml", ALTO, [("1831-04-05", "Coal arrives to- day.")]),
    "page": Sample("1790.xml", PAGE, [("1790", "First bread. Then tea.")]),
    "hocr": Sample("1901.html", HOCR, [("1901", "Ships sail at dawn.")]),
    "html": Sample("a.html", HTML, [("2004-06-01", "Café news A bun costs more. one two")]),
    "epub": Sample("a.epub", EPUB, [(None, "Ebb came. Flood followed.")]),
    "docx": Sample("1916.docx", DOCX, [("1916", "Dear Mother, all is well.")]),
    "odt": Sample("1916.odt", ODT, [("1916", "Rain It fell.")]),
    "rtf": Sample("1916.rtf", RTF, [("1916", "Schön warm hier.")]),
    "gutenberg": Sample("1661-0.txt", GUTENBERG, [(None, "Bees swarm in May.")]),
    "nexis": Sample(
        "2017-10-21.TXT",
        NEXIS,
        [
            ("2012-02-27", "Neue Brücke MEIER: Sie steht seit März 1999."),
            ("2001-03", "Kurz Nichts geschah."),
        ],
    ),
    "nexis uni": Sample(
        "Files (2).txt",
        NEXIS_UNI,
        [
            ("1998-07-09", "Ferry of June 2, 1950 found Divers saw it first."),
            ("2010-01-02", "Tolls rise Drivers pay."),
        ],
    ),
    "factiva": Sample(
        "Factiva-20200101.txt",
        FACTIVA,
        [
            ("1993-01-03", "Mill closes The last shift ended."),
            ("2005-05-05", "Mill opens Flats are for sale."),
        ],
    ),
    "factiva with codes": Sample(
        "a.txt",
        FACTIVA_CODES,
        [("1993-01-03", "Mill closes The last shift ended. IN THE END it rained.")],
    ),
    "sparv": Sample("a.xml", SPARV, [("1850–1859", "Katten spinner .")]),
    "korp": Sample("a.vrt", KORP, [("1901-03-04", "Hundar sover")]),
    "coha": Sample("wlp_1820s.txt", COHA, [("1820s", "Mills turn"), ("1820s", "Rain")]),
    "coha text": Sample(
        "mag_1951_1875.txt",
        "\n@@1875\n\nCars @ @ @ @ @ @ @ @ @ @ roar . <p> Go",
        [("1951", "Cars roar . Go")],
    ),
    "openiti": Sample(
        "1111Katib.Kitab.X1-ara1.completed", OPENITI, [(None, "باب الماء شرب الولد الماء البارد")]
    ),
    "parlamint": Sample(
        "ParlaMint-XX_2019-02-05.txt",
        "ParlaMint-XX_2019-02-05.u1\tOrder! [[Laughter]]\nParlaMint-XX_2019-02-05.u2\tNo.\n",
        [("2019-02-05", "Order!"), ("2019-02-05", "No.")],
    ),
    "dracor": Sample("a.xml", DRACOR, [("1599–1601", "Who ca••s?")]),
    "conllu plus": Sample("a.conllup", CONLLU_PLUS, [("1850", "Vado a il"), ("1950", "Resto")]),
    "tweets": Sample("a.jsonl", TWEETS, [("2012-10-10", "tea & cake"), ("2012-10-10", "so true")]),
    "twarc": Sample("a.jsonl", TWARC, [("2023", "a long one"), ("2022-01-01", "live")]),
    "twitter archive": Sample(
        "tweets.js",
        f'window.YTD.tweets.part0 = [{{"tweet": {{"id_str": "1", "created_at": "{OLD}", '
        '"full_text": "hello"}}]',
        [("2012-10-10", "hello")],
    ),
    "reddit": Sample("a.jsonl", REDDIT, [("2011-03-13", "Help"), ("2020-09-13", "see my list <3")]),
    "pairs": Sample(
        "a.jl",
        json_lines({"id": 1, "a": {"text": "x", "year": 2019}, "b": {"text": "y", "year": 2020}}),
        [("2019", "x"), ("2020", "y")],
    ),
    "play": Sample(
        "1890.txt",
        "ANN\tWho is it?\nTOM\tOnly me.\nANN\tGo.\n",
        [("1890", "ANN Who is it? TOM Only me. ANN Go.")],
    ),
    "csv": Sample("a.csv", 'year,text\n1850,"a, b"\n1950,c\n', [("1850", "a, b"), ("1950", "c")]),
    "tsv": Sample("a.tsv", 'year\ttext\n1850\t"a\n1950\tc\n', [("1850", '"a'), ("1950", "c")]),
}
