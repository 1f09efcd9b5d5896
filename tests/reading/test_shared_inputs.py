"""The small files in published layouts that lie beside the public data."""

import pytest

import semasia


@pytest.fixture(scope="module")
def inputs(shared):
    if not (folder := shared.parent / "inputs").is_dir():
        pytest.skip("needs the sample inputs in ../shared/inputs")
    return folder


@pytest.mark.parametrize(
    ("name", "years", "words", "uses"),
    [
        ("dracor", [-430, 1609, 1775], 14, {}),
        ("gutenberg", [1660], 6, {}),
        ("nexis", [1995, 2011], 16, {}),
        ("tempowic", [2019, 2019, 2020, 2020], 20, {}),
        ("tcp-gap", [1641], 6, {"cor•ner": 1}),
        ("tcp-date", [1711], 4, {}),
        ("reddit", [2010, 2020], 11, {}),
        ("twarc", [2012, 2012, 2021, 2021], 16, {}),
        ("twitter-v1", [2018, 2018], 17, {"bakery": 1}),
        ("openiti", [None], 8, {}),
        ("coha-wlp", [1823, 1951], 7, {}),
        ("parlamint-msd", [2019], 4, {"table/NOUN": 1, "table/VERB": 1}),
        ("parlamint-vert", [2016, 2021], 8, {"table/NOUN": 1}),
        ("alto", [1831], 4, {"engine": 1}),
        ("sprakbanken", [1851, 1902], 5, {"häst": 2}),
        ("sprakbanken-text", [1851], 3, {}),
    ],
)
def test_dates_and_words(inputs, name, years, words, uses):
    corpus = semasia.read(inputs / name)
    assert corpus.documents["earliest"].sort().to_list() == years
    assert semasia.inspect(corpus).summary["words"] == words
    for word, number in uses.items():
        assert semasia.concordance(corpus, words=word).height == number


def test_the_others(inputs):
    with pytest.raises(semasia.SemasiaError, match="n-grams"):
        semasia.read(inputs / "ngrams")
    assert semasia.concordance(inputs / "chinese", words=["水", "魚"])["date"].to_list() == [
        *["1850", "1950"] * 2
    ]
    assert semasia.inspect(inputs / "axolotl", periods="old,new").table["words"].to_list() == [5, 4]
    coha = semasia.read(inputs / "coha-wlp", metadata=inputs / "coha-sources" / "sources.tsv")
    assert (coha.documents["meta:title"].count(), coha.stores[0].notes) == (2, [])
    for name, gold in (("jasemchange", "gold.tsv"), ("wug-duplicate", "")):
        assert (
            semasia.evaluate(inputs / name / "predictions.txt", inputs / name / gold)["spearman"]
            == 1
        )
