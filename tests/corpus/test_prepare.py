import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import PERIODS, command, planted, sentences, split, write_jsonl

import semasia
from semasia import SemasiaError
from semasia.corpus.preparing.cleaning import Cleaner
from semasia.corpus.text.spelling import read_variants

PAGE = """THE DAILY NEWS

The members of the parlia-
ment praised a well-
known man, and the well-known
man thanked them for their

very kind words.

Tlie qvick brwn f0x jmps ovr tbe lazy dgo.
"""
KEPT = (
    "The members of the parliament praised a well-known man, and the well-known man thanked them "
    "for their very kind words."
)


def text_of(corpus):
    return corpus.stores[0].text.tobytes().decode().strip()


def words_of(folder, **options):
    return sentences(split(folder, ["another period"], **options))


def test_cleaning_reports_each_step(tmp_path, capsys):
    (tmp_path / "1850.txt").write_text(PAGE)
    ran = command(capsys, "prepare", tmp_path / "1850.txt", "--lang", "en", "--out", tmp_path / "p")
    corpus = semasia.read(tmp_path / "p")
    assert (ran.status, text_of(corpus)) == (0, KEPT)
    done = corpus.stores[0].header["prepared"]["cleaning"]
    assert (done["paragraphs"], done["words"], done["hyphens_mended"]) == (3, 32, 2)
    assert (done["too_short"]["words"], done["too_few_known"]["words"]) == (3, 9)
    assert "THE DAILY NEWS" in ran.out
    assert "Cleaning dropped 38%" in ran.err
    assert words_of(tmp_path / "p")[0][:2] == ["the", "member"]  # lemmas, with no --lang


def test_own_dictionary_and_its_thresholds(tmp_path):
    (tmp_path / "words.txt").write_text("Aa\nbb\n")
    texts = ["aa bb aa xx yy", "aa bb xx yy zz", "aa bb aa bb 12"]
    corpus = semasia.prepare(texts, out=tmp_path / "p", dictionary=tmp_path / "words.txt")
    assert text_of(corpus) == texts[0]
    assert corpus.stores[0].header["prepared"]["documents_emptied"] == 2
    with pytest.raises(SemasiaError, match="--no-clean"):
        semasia.prepare(["too short"], out=tmp_path / "q")
    assert not (tmp_path / "q").exists()


def test_short_lines_end_paragraphs_where_no_blank_lines_do():
    lines = ["one two three four five six seven eight"] * 3 + ["Nine ten."]
    page = "\n".join(map(str.capitalize, lines * 12))
    assert len(list(Cleaner(set(), None).paragraphs([page]))) == 12


@given(st.text("aB .-\n", max_size=60), st.integers(0, 60))
def test_mending_loses_no_letter(text, cut):
    mended = " ".join(Cleaner(set(), None).paragraphs([text[:cut], text[cut:]]))
    assert list(filter(str.isalpha, mended)) == list(filter(str.isalpha, text))


def test_a_prepared_corpus_equals_its_source(tmp_path):
    rows = [row | {"author": "Zoë"} for row in planted(3, 5)]
    semasia.prepare(iter(rows), out=tmp_path / "p", clean=False)
    semasia.prepare(tmp_path / "p", out=tmp_path / "p")
    (tmp_path / "p").rename(tmp_path / "moved")
    prepared, direct = (split(source, periods=PERIODS) for source in (tmp_path / "moved", rows))
    assert prepared.digest == direct.digest
    columns = ["id", "date", "meta:author"]
    assert prepared.source.documents[columns].equals(direct.source.documents[columns])


def test_newer_format_and_foreign_folder(tmp_path):
    semasia.prepare(["some text"], out=tmp_path / "p", clean=False)
    header = tmp_path / "p" / "store.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"format": 99}))
    with pytest.raises(SemasiaError, match="newer semasia"):
        semasia.read(tmp_path / "p")
    with pytest.raises(SemasiaError, match="stays as it is"):
        semasia.prepare(["some text"], out=tmp_path)


def test_output_inside_the_source_is_not_read_back(tmp_path):
    (tmp_path / "1850.txt").write_text("one two three four five")
    for _ in range(2):
        corpus = semasia.prepare(tmp_path, out=tmp_path / "p", export="vertical")
    assert corpus.documents.height == 1


def test_variants_apply_to_words_and_targets_but_not_quotations(tmp_path):
    (tmp_path / "v.csv").write_text("Spellings\n\nStandard;Variant\nund;vnd\nvnd;vnnd\nsein;ſeyn\n")
    folder = tmp_path / "p"
    semasia.prepare(["Vnnd ſeyn und Seyn"], out=folder, clean=False, variants=tmp_path / "v.csv")
    assert words_of(folder) == [["und", "sein", "und", "sein"]]
    assert words_of(folder, keep_case=True) == [["Und", "sein", "und", "Sein"]]
    assert semasia.concordance(folder, words="seyn")["keyword"].to_list() == ["ſeyn", "Seyn"]


@pytest.mark.parametrize(
    ("table", "message"),
    [("a,b\nb,a\n", "back to itself"), ("a,b\na,c\n", "Line 2"), ("a,b\nc\n", "Line 2")],
)
def test_unusable_variants(tmp_path, table, message):
    (tmp_path / "v.csv").write_text(table)
    with pytest.raises(SemasiaError, match=message):
        read_variants(tmp_path / "v.csv")


def test_exports(tmp_path, capsys):
    rows = [{"year": 1850, "text": "The dogs ran. Cats sat!"}, {"year": -200, "text": "Mice hid."}]
    source, out = write_jsonl(tmp_path / "a.jsonl", rows), tmp_path / "p"
    flags = ["--lang", "en", "--no-clean", "--out", out]
    kinds = "semeval-form,semeval-lemma,vertical"
    assert command(capsys, "prepare", source, *flags, "--export", kinds).status == 0
    assert (out / "export/token/1850.txt").read_text() == "The dogs ran .\nCats sat !\n"
    assert (out / "export/lemma/1850.txt").read_text() == "the dog run\ncat sit\n"
    vertical = (out / "export/vertical/200BC.txt").read_text()
    assert vertical == "Mice\t_\tmouse\nhid\t_\thide\n.\t_\t.\n\n"
    assert split(out / "export/vertical").digest == split(out).digest

    command(capsys, "prepare", source, *flags, "--export", "vertical", "--periods", "1800..1899")
    assert [path.name for path in out.glob("export/*/*")] == ["1800..1899.txt"]


TREEBANK = "".join(
    f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t{misc}\n"
    for number, form, lemma, tag, misc in [
        (1, "Dogs", "dog", "NOUN", "_"),
        (2, "ran", "run", "VERB", "SpaceAfter=No"),
        (3, ".", ".", "PUNCT", "_"),
    ]
)
TAGGED = "Dogs\tNOUN\tdog\nran\tVERB\trun\n.\tPUNCT\t.\n\n"


def test_tags_of_the_input_are_kept(tmp_path):
    (tmp_path / "a.conllu").write_text(TREEBANK)
    corpus = semasia.prepare(tmp_path / "a.conllu", out=tmp_path / "p", export="vertical")
    assert text_of(corpus) == "Dogs ran."
    assert (tmp_path / "p/export/vertical/undated.txt").read_text() == TAGGED


def udpipe_model(folder):
    udpipe = pytest.importorskip("ufal.udpipe", reason="needs the udpipe extra")
    reader, examples = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText((TREEBANK + "\n") * 100)
    while reader.nextSentence(sentence := udpipe.Sentence()):
        examples.append(sentence)
    tokenizer, tagger = "epochs=2;dimension=16;segment_size=10", "iterations=1"
    model = udpipe.Trainer.train(
        "morphodita_parsito", examples, udpipe.Sentences(), tokenizer, tagger, "none"
    )
    (folder / "toy.udpipe").write_bytes(model)
    return f"udpipe:{folder / 'toy.udpipe'}"


def spacy_model(folder):
    pipeline = pytest.importorskip("spacy", reason="needs the spacy extra").blank("en")
    rules = pipeline.add_pipe("attribute_ruler")
    for form, tag, lemma in (line.split() for line in TAGGED.strip().splitlines()):
        rules.add([[{"ORTH": form}]], {"POS": tag, "LEMMA": lemma})
    pipeline.to_disk(folder / "toy")
    return f"spacy:{folder / 'toy'}"


@pytest.mark.parametrize("make_model", [udpipe_model, spacy_model])
def test_taggers(tmp_path, make_model):
    tagger, out = make_model(tmp_path), tmp_path / "p"
    texts = ["Dogs ran. Dogs ran."]
    corpus = semasia.prepare(texts, out=out, clean=False, tagger=tagger, export="vertical")
    assert (out / "export/vertical/undated.txt").read_text() == TAGGED * 2
    assert text_of(corpus) == texts[0]
    with pytest.raises(SemasiaError, match="toy-absent"):
        semasia.prepare(texts, out=out, tagger=tagger.replace("/toy", "/toy-absent"))
