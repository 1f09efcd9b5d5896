import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import sentences, split

import semasia
from semasia.corpus.periods.quotations import quote
from semasia.corpus.store import writer
from semasia.reading.document import Document, Mark, Tokens


def cut(text, **options):
    return sentences(split([text], ["other"], **options))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bag_nn dico#2 null nan NA", ["bag_nn", "dico#2", "null", "nan", "na"]),
        ('"Well-known," (he) said--twice', ["well-known", "he", "said", "twice"]),
        ("किताब schoͤn", ["किताब", "schön"]),
        ("ſenſe Uͤber ﬁne soft\u00adly", ["sense", "über", "fine", "softly"]),
        (unicodedata.normalize("NFD", "café"), ["café"]),
        ("John’s o'clock don't", ["john", "'s", "o'clock", "don't"]),
        ("dell'acqua l’homme", ["dell'", "acqua", "l'", "homme"]),
        ("U.S. paid 1,000.50 _italics_", ["u.s.", "paid", "1,000.50", "italics"]),
        ("ad\u00a0hoc", ["ad", "hoc"]),
        ("parlia-\nment, well-\r\nknown, well-known.", ["parliament", "well-known", "well-known"]),
        ("Ein-\nund Ausgang.", ["ein", "und", "ausgang"]),
    ],
)
def test_words(text, words):
    assert [word for sentence in cut(text) for word in sentence] == words


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("Mr. Smith met J. Doe. They spoke! Did they? yes.", [5, 2, 3]),
        ('He said "go." Then he went.', [3, 3]),
        ("one two three\nfour five\nsix", [3, 2, 1]),
        ("A line that is\nwrapped in the\nmiddle. And one\nmore.\n\nTitle\n\nText.", [8, 3, 1, 1]),
        ("a tokenised line .\nanother one .\n", [3, 2]),
    ],
)
def test_sentences(text, lengths):
    assert [len(sentence) for sentence in cut(text)] == lengths


def test_tokenised_text_is_cut_at_spaces_and_lines_only():
    assert cut("C++ a/b . It\nad\u00a0hoc", tokenised=True) == [["c++", "a/b", "it"], ["ad hoc"]]


def test_case_is_kept_on_request():
    assert cut("Bush bush", keep_case=True) == [["Bush", "bush"]]


def test_quotations_keep_the_original_spelling():
    corpus = split(["Erſt dies. Nun, „Uͤber\ndem Waſ-\nſer“ ſteht es. Dann das."], ["other"])
    period = corpus.periods[0]
    (found,) = quote(period, period.uses(corpus.vocabulary.ids(["über"]))[0])
    assert (found.left, found.keyword, found.right) == (
        "Nun, „",
        "Uͤber",
        " dem Waſ- ſer“ ſteht es.",
    )


def test_a_line_of_megabytes_loses_no_token(tmp_path):
    (tmp_path / "long.txt").write_text("alpha beta " * 300_000 + "omega")
    corpus = split(tmp_path / "long.txt", ["other"])
    period = corpus.periods[0]
    assert period.text.sentences.tolist() == [0, 600_001]
    (context,) = period.contexts(period.uses(corpus.vocabulary.ids(["omega"]))[0], reach=2)
    assert context[:3] == ("alpha beta ", "omega", "")


def test_block_size_changes_nothing(monkeypatch):
    text = "The parlia-\nment sat. It rose\nagain, and Mr. Pitt\nspoke.\n\nThen night\nfell. " * 40
    whole = cut(text)
    for size in (97, 128, 331):
        monkeypatch.setattr(writer, "_BATCH_BYTES", size)
        assert cut(text) == whole


@given(st.lists(st.text("abÉſ\u0364कि1_#'’-.,\" \n\r\t\u00a0\x01😀", max_size=40), max_size=4))
def test_every_letter_is_in_exactly_one_token(texts):
    store = semasia.read([Document(str(n), [text]) for n, text in enumerate([*texts, "x"])]).stores[
        0
    ]
    ends = store.starts + store.lengths
    assert (store.starts[1:] >= ends[:-1]).all()
    tokens = "".join(store.original(a, b) for a, b in zip(store.starts, ends, strict=True))
    assert [c for c in tokens if c.isalnum()] == [c for c in "".join(texts) + "x" if c.isalnum()]
    assert store.documents["tokens"].sum() == len(ends)
    assert (np.diff(store.sentences) > 0).all()


def test_given_tokens_keep_their_lemmas_spaces_and_text():
    tokens = Tokens(
        ["Männer", "ad hoc", ",", "gingen", "."],
        [3, 5],
        lemmas=["Mann", "", ",", "gehen", "."],
        glued=[False, True, False, True, False],
    )
    documents = [Document("raw", ["Just text"]), Document("tagged", [tokens])]
    corpus = split(documents, documents)
    assert corpus.matching.layer == "lemma"
    assert sorted(sentences(corpus)) == [["gehen"], ["just", "text"], ["mann", "ad hoc"]]
    period = corpus.periods[0]
    (context,) = period.contexts(period.uses(corpus.vocabulary.ids(["ad hoc"]))[0], 9, True)
    assert context[:3] == ("Männer ", "ad hoc", ", gingen.")
    assert ["männer", "ad hoc"] in sentences(corpus.with_layer("form"))


def test_a_marked_use_counts_as_its_word():
    marked = Document("1", ["Él saw planes. A plane_nn."], mark=Mark("plane_nn", 7, 13))
    corpus = split([marked], [marked])
    period, word = corpus.periods[0], corpus.vocabulary.index["plane_nn"]
    assert (period.counts[word], period.use_counts[word]) == (2, 1)
    assert period.contexts(period.uses([word])[0])[0][:3] == ("Él saw ", "planes", ". A plane_nn.")


def test_lemmas_follow_the_language():
    assert cut("The engines were bag_nn", lang="en") == [["the", "engine", "be", "bag_nn"]]
    assert cut("engines", lang="en", layer="form") == [["engines"]]
    assert cut("engines", lang="xx") == [["engines"]]
    with pytest.raises(semasia.SemasiaError, match="--lang"):
        cut("engines", layer="lemma")
