"""Copies and names are no evidence, and guessed lemmas must be attested."""

import numpy as np
import pytest
from toy import PERIODS, planted, split

import semasia
from semasia.corpus.periods import copies
from semasia.corpus.periods.aside import without_copies

FOOTER = "Printed for the farmad shipad company by courtad and musicad of this town and sold there."
AS_THEY_ARE = {"run.copies": "keep", "decision.allow": "all"}


def discover(rows, **options):
    return semasia.compare(rows, periods=PERIODS, **options)


def changed(result):
    return result.table.filter(changed=1)["word"].to_list()


def later(rows, change):
    return [row | {"text": change(row["text"])} if row["year"] >= 1900 else row for row in rows]


def with_header(text):
    words = text.split()
    pages = (" ".join(words[at : at + 90]) for at in range(0, len(words), 90))
    return " ".join(
        f"the farmad shipad courtad musicad gazette page {n} {p}" for n, p in enumerate(pages)
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda text: f"{text}\n\n{FOOTER}",
        lambda text: f"Farmad shipad courtad {len(text)}\n\n{text}\n\nFarmad shipad courtad 2",
        with_header,
    ],
    ids=["footer", "short line", "running header"],
)
def test_a_repeated_passage_fakes_no_change_and_is_named(change):
    rows = later(planted(), change)
    assert {"farmad", "shipad"} & set(changed(discover(rows, settings=AS_THEY_ARE)))
    found = discover(rows)
    assert changed(found)[0] == "mouse"
    assert len(changed(found)) <= 2
    assert not {"farmad", "shipad", "courtad"} & set(changed(found))
    assert any("copies" in warning and "farmad shipad" in warning for warning in found.warnings)
    word = found.table.filter(word="shipad").row(0, named=True)
    assert word["count_2"] == sum(row["text"].lower().count("shipad") for row in rows[40:])
    assert word["set_aside"] >= 39


def test_reprints_with_misreadings_are_found_and_the_first_printing_stays():
    rows, random = planted(), np.random.default_rng(0)
    for number in range(3):
        words = [w if random.random() > 0.05 else "xqz" for w in rows[45]["text"].split()]
        rows.append({"id": f"r{number}", "year": 1990, "text": f"Heading. {' '.join(words)}"})
    warnings = []
    corpus, summary = without_copies(split(rows, periods=PERIODS), warnings.append, print)
    assert [sorted(period["documents"]) for period in summary] == [[], ["r0", "r1", "r2"]]
    assert "3 reprinted documents" in warnings[0]
    plain = split(rows[:-3], periods=PERIODS)
    mouse = [each.vocabulary.ids(["mouse"]) for each in (corpus, plain)]
    assert (corpus.periods[1].uses(mouse[0])[0] == plain.periods[1].uses(mouse[1])[0]).all()


@pytest.mark.parametrize("seed", range(5))
def test_long_repeats_are_those_of_a_plain_search(seed):
    random = np.random.default_rng(seed)
    words = random.choice([a + b for a in "bdfgklm" for b in "aeiou"], 900).tolist()
    for start, length in zip((300, 500, 700), random.integers(8, 20, 3), strict=True):
        words[start : start + length] = words[start - 250 : start - 250 + length]
    period = split([" ".join(words)], ["other"], tokenised=True).periods[0]
    expected, seen, size = np.zeros(900, bool), set(), copies.LONG_PASSAGE
    for start in range(900 - size + 1):
        expected[start : start + size] |= (run := tuple(words[start : start + size])) in seen
        seen.add(run)
    found = copies.find_copies(period, np.zeros(period.vocabulary_size, bool))
    assert found.edges.tolist() == copies.edges_of(expected).tolist()


def test_a_text_made_of_formulas_is_kept_whole_with_a_warning():
    rows = planted()
    rows = [row | {"text": rows[0]["text"]} for row in rows]
    found = discover(rows, targets=["horse"])
    assert found.table["status"].to_list() == ["ok"]
    assert any("too much to set aside" in warning for warning in found.warnings)


def test_no_quotation_comes_twice_whatever_the_recipe():
    rows = later(planted(), lambda text: "The mouse shipad shipan. " * 30)
    evidence = discover(rows, targets=["mouse"], recipe="freq-diff").evidence["mouse"]
    assert len(evidence.periods[1].sampled) == 1


def test_a_word_that_is_a_name_in_some_uses_is_judged_on_the_others():
    named = " Musicad musican {0} musicar musices{1}. Musicon musicor {0} musicus musicid{1}."
    lines = "".join(named.format(word, end) for word in ("Mouse", "Horse") for end in "abc")
    rows = later(planted(), lambda text: text + lines)
    asked = {"targets": ["mouse", "horse"]}
    kept = discover(rows, **asked, settings={"run.names": "keep", "run.copies": "keep"})
    assert kept.table["flag"].to_list() == ["name", "name"]
    found = discover(rows, **asked, settings={"run.copies": "keep"})
    assert found.table["word", "changed", "flag"].rows() == [("mouse", 1, None), ("horse", 0, None)]
    assert found.table["set_aside"].min() >= 240


def test_a_guessed_lemma_that_is_no_word_gives_way_to_its_commonest_form(tmp_path):
    texts = ["Growing masses preferred fixed engines.", "Fixing fixed prices."]
    expected = {"growing", "masses", "preferred", "fixed", "engine", "price"}
    assert set(split(texts[:1], texts[1:], lang="en").vocabulary.words) == expected
    rows = [{"year": 1800 + 100 * n, "text": text} for n, text in enumerate(texts)]
    prepared = semasia.prepare(rows, out=tmp_path / "corpus", lang="en", clean=False)
    assert set(split(prepared, periods=PERIODS).vocabulary.words) == expected
    found = discover(rows, lang="en", targets=["fixes"], recipe="freq-diff")
    assert found.table["count_1", "count_2"].rows() == [(1, 2)]


def test_inspect_names_the_copies():
    rows = later(planted(), lambda text: f"{text}\n\n{FOOTER}")
    (found,) = (f for f in semasia.inspect(rows, periods=PERIODS).findings if f.kind == "copies")
    assert 'comes 40 times ("printed for the farmad' in found.message


def test_a_timeline_a_second_recipe_and_later_evidence_set_copies_aside_too():
    rows = later(planted(), lambda text: f"{text}\n\n{FOOTER}")
    asked = {"targets": ["shipad"], "settings": {"decision.allow": "all"}}
    assert semasia.timeline(rows, every=20, **asked).table["score"].item() < 0.02
    confirmed = discover(rows, targets=["shipad"], settings={"confirm": "discover"}).table
    assert confirmed["confirm_score"].item() == confirmed["score"].item() < 0.02
    found = discover(rows)
    found.evidence.clear()
    assert "printed" not in found.explain("shipad").periods[1].collocates


def test_a_word_that_only_copies_have_says_so():
    rows = [row | {"text": f"{row['text']}\n\n{FOOTER}"} for row in planted()]
    table = discover(rows, targets=["town"]).table
    assert table["status", "set_aside", "kind"].row(0) == ("too rare outside copies", 78, None)


def test_tables_of_figures_are_no_copies():
    figures = np.random.default_rng(0).integers(10**5, size=(2, 400))
    rows = [*planted(), *({"year": 1950, "text": " ".join(map(str, row))} for row in figures)]
    assert not any("copies" in warning for warning in discover(rows, targets=["mouse"]).warnings)
