"""Words in any script, and quotations as they were written."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_formats import CONLLU_PLUS

import semasia
from semasia.corpus.periods.matching import choose_matching
from semasia.corpus.text.lemmas import can_lemmatise, language_code


def sentences(*texts):
    store = semasia.read([{"text": text} for text in texts]).stores[0]
    forms = store.types["form"].gather(store.ids["form"]).to_list()
    edges = store.sentences.tolist()
    return ["/".join(forms[start:end]) for start, end in pairwise(edges)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "他说：“我们喜欢中国。”「学生」来了",
            ["他/说/：/“/我们/喜欢/中国/。/”", "「/学生/」/来/了"],
        ),
        ("𠀀は東京でiPhoneを買う。", ["𠀀/は/東京/で/iPhone/を/買う/。"]),
        ("ฉันชอบกินข้าว และอ่านหนังสือ", ["ฉัน/ชอบ/กิน/ข้าว/และ/อ่าน/หนังสือ"]),
        ("中华人民共和国 成立 了 。", ["中华人民共和国/成立/了/。"]),
        ("ฉัน ชอบ กินข้าว มาก", ["ฉัน/ชอบ/กินข้าว/มาก"]),
        ("cor•ner, wal\u2060• and• •item", ["cor•ner/,/wal\u2060•/and/•/•/item"]),
    ],
)
def test_words_and_sentences(text, expected):
    assert sentences(text) == expected
    assert sentences("Ça va.", text, "Go.") == ["Ça/va/.", *expected, "Go/."]


@settings(max_examples=25)
@given(st.lists(st.text("我们水𠀀のーกิน。」\u3000 \na\u0301", max_size=12), min_size=1, max_size=4))
def test_segmenting_loses_nothing_and_tokens_point_at_their_letters(texts):
    store = semasia.read([{"text": f"{text}水"} for text in texts]).stores[0]
    forms = store.types["form"].gather(store.ids["form"]).to_list()
    spans = zip(store.starts, store.starts + store.lengths, strict=True)
    assert [store.original(*span) for span in spans] == forms
    assert "".join(forms) == "".join("".join(f"{text}水" for text in texts).split())


def test_quotations_and_phrases_keep_the_original():
    uses = semasia.concordance([{"text": "我们喜欢中国文化。"}], words=["我们", "中国文化"])
    assert uses.select("left", "keyword", "right").rows() == [
        ("", "我们", "喜欢中国文化。"),
        ("我们喜欢", "中国文化", "。"),
    ]


def test_a_contraction_is_two_words_and_quoted_as_one(tmp_path):
    (tmp_path / "a.conllup").write_text(CONLLU_PLUS.replace("il\t_\n", "il\t_\n4\tmare\tX\t_\t_\n"))
    (tmp_path / "b.txt").write_text("Raw text makes prepare write every document anew.")
    prepared = semasia.prepare(tmp_path, out=tmp_path / "out")
    for source in (tmp_path / "a.conllup", prepared):
        uses = semasia.concordance(source, words=["a", "il", "mare"], layer="form")
        assert uses.select("left", "keyword", "right").rows() == [
            ("Vado ", "al", " mare"),
            ("Vado ", "al", " mare"),
            ("Vado al ", "mare", ""),
        ]


@pytest.mark.parametrize(
    ("code", "known_as"),
    {
        "swe": "sv",
        "ENG": "en",
        "ger": "de",
        "no": "nb",
        "nor": "nb",
        "hr": "hbs",
        "srp": "hbs",
    }.items(),
)
def test_language_codes(code, known_as):
    assert language_code(code) == known_as
    assert can_lemmatise(known_as)


def test_a_language_without_lemmas_says_so():
    notes = []
    assert choose_matching(semasia.read(["a b"]).stores, None, "kor", False, notes).layer == "form"
    assert "no lemmatiser for 'ko'" in notes[0]
