import gzip
import json

import pytest

from semasia import SemasiaError
from semasia.reading.dictionaries import read_dictionary

LEXICON = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
<Lexicon id="toy" label="Toy" language="en" email="" license="" version="1">
<LexicalEntry id="w"><Lemma writtenForm="bank" partOfSpeech="n"/><Sense id="s1" synset="y"/>
</LexicalEntry>
<Synset id="y" ili="" partOfSpeech="n"><Definition>a shore</Definition>
<Example>"on the bank"</Example></Synset>
</Lexicon></LexicalResource>"""


def read(name, lang=None):
    found = read_dictionary(name, lambda word: word.lower() == "bank", lang)
    return [(d.sense, d.gloss, d.examples) for d in found]


@pytest.mark.parametrize(
    "text",
    [
        "word,sense,gloss,example\nbank,1,a shore,one\nbank,1,,two\nbank,2,a firm,\nfar,1,away,\n",
        "My glossary\n\nLemma;Sense ID;Definition;Examples\n"
        "bank;1;a shore;one | two\n\nbank;2;a firm;\n",
    ],
)
def test_a_table(text, tmp_path):
    (tmp_path / "d.csv").write_text(text)
    assert read(tmp_path / "d.csv") == [("1", "a shore", ["one", "two"]), ("2", "a firm", [])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,sense,gloss\nbank,1.1,a shore\nbank,1.1,a firm\n", "1.10 into 1.1"),
        ("word,sense,gloss\nbank,,a shore\n", "lacks a word or a sense"),
        ("word,sense,gloss\nbank,1,\n", "no gloss and no example"),
        ("word,sense\nbank,1\n", "needs a header"),
    ],
)
def test_a_faulty_table(text, message, tmp_path):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(SemasiaError, match=message):
        read(tmp_path / "d.csv")


def test_wiktextract(tmp_path):
    example = {"text": "two banks", "bold_text_offsets": [[4, 9]]}
    senses = [{"glosses": ["An edge.", "A shore."], "examples": [example]}, {"tags": ["no-gloss"]}]
    senses.append({"glosses": ["plural of ban"], "form_of": [{"word": "ban"}]})
    entries = [
        {"word": "bank", "pos": "noun", "lang_code": "en", "senses": senses},
        {"word": "bank", "pos": "noun", "lang_code": "nl", "senses": [{"glosses": ["bench"]}]},
    ]
    file = tmp_path / "words.jsonl.gz"
    file.write_bytes(gzip.compress("\n".join(map(json.dumps, entries)).encode()))
    assert read(file, "en") == [("bank-noun-1", "An edge. A shore.", ["two *banks*"])]
    with pytest.raises(SemasiaError, match="--lang"):
        read(file)


def test_wordnets_files(tmp_path, monkeypatch):
    (tmp_path / "index.noun").write_text("  1 notice\nbank n 2 0 2 0 00000090 00000010\n")
    (tmp_path / "data.noun").write_text(
        '00000010 14 n 02 firm 0 Bank 0 000 | a firm; "the bank shut"\n'
        "00000090 17 n 01 bank a 000 | a shore\n"
    )
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    assert read("WordNet") == [
        ("bank%1:17:10::", "a shore", []),
        ("bank%1:14:00::", "a firm", ["the bank shut"]),
    ]


def test_the_wn_library(tmp_path, monkeypatch):
    import wn

    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    (tmp_path / "toy.xml").write_text(LEXICON)
    wn.add(tmp_path / "toy.xml", progress_handler=None)
    assert read("wn:toy:1") == [("s1", "a shore", ["on the bank"])]
    with pytest.raises(SemasiaError, match="no lexicon"):
        read("wn:other")
