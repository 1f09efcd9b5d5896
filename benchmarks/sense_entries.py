"""Senses as a lexicographer gets them: from all uses, with a dictionary, and after corrections.

    python benchmarks/sense_entries.py DATA WORK [dwug corrections axolotl semcor] [--split dev]

dwug         agreement with DWUG's clusters, and with its labels of gained and lost senses
corrections  the agreement on the other uses, after five uses of each sense are corrected
axolotl      AXOLOTL-24's Finnish uses, with the old senses as the dictionary
semcor       held-out lemmas with the glosses of WordNet, and then with a sense hidden

`--split dev` takes the data that settings were chosen on: AXOLOTL's dev set and every other
SemCor word. All goes through the public functions.
"""

import argparse
import csv
import logging
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import sense_data
from sklearn.metrics import adjusted_rand_score, f1_score

import semasia
from semasia.benchmark.wug_gold import clusters

CORRECTED = 5


def row(name, *cells):
    texts = (cell if isinstance(cell, str) else f"{cell:.3f}" for cell in cells)
    print(f"| {name} | {' | '.join(texts)} |", flush=True)


def labels(given, source, **options):
    """By word and use, the likeliest sense; and the whole table."""
    table = semasia.sense_uses(source, recipe=given.recipe, jobs=given.jobs, **options)
    found = defaultdict(dict)
    for word, use, sense in table["word", "use", "nearest"].rows():
        found[word][use] = sense
    return found, table


def agreement(gold, found, skipped=()):
    """The mean over words of the adjusted Rand index. A use that was not read is a sense apart."""
    return np.mean(
        [
            adjusted_rand_score(
                *zip(
                    *((s, found[w].get(u, "")) for u, s in uses.items() if u not in skipped),
                    strict=True,
                )
            )
            for w, uses in gold.items()
        ]
    )


def dwug(given):
    results = defaultdict(list)
    for code in ("en", "de"):
        folder = given.data / "dwug" / code
        gold, (found, table) = clusters(folder), labels(given, folder)
        results["Adjusted Rand index"].append(agreement(gold, found))
        results["  one sense a word"].append(agreement(gold, defaultdict(dict)))
        table = table.with_columns(
            gold=pl.Series([gold[w].get(u) for w, u in table["word", "use"].rows()])
        ).drop_nulls("gold")
        usual = pl.col("gold").mode().sort().first().over("word", "nearest")
        table = table.with_columns(right=pl.col("gold") == usual)
        results["Uses called unclear"].append(table["sense"].is_null().mean())
        for low, high in ((0, 2 / 3), (2 / 3, 0.95), (0.95, 1.1)):
            band = table.filter(pl.col("confidence").is_between(low, high, "left"))
            name = (
                f"In their group's commonest cluster, at confidence {low:.2f} to {min(high, 1):.2f}"
            )
            results[name].append(band["right"].mean())
        with (folder / "stats" / "opt" / "stats_groupings.csv").open(encoding="utf-8") as file:
            stats = {r["lemma"]: r for r in csv.DictReader(file, delimiter="\t")}
        entries = semasia.entries(folder, recipe=given.recipe, quotations=0, jobs=given.jobs)
        entries = [entry for entry in entries if entry.word in stats]
        for fate, column in (("gained", "change_binary_gain"), ("lost", "change_binary_loss")):
            truth = [int(stats[entry.word][column]) for entry in entries]
            said = [any(s.fate == fate for s in entry.senses.senses) for entry in entries]
            results[f"F1, {fate} a sense"].append(f1_score(truth, said))
            results[f"  every word {fate} one"].append(f1_score(truth, np.ones(len(truth))))
    row("DWUG", "English", "German", "mean")
    for name, values in results.items():
        row(name, *values, np.mean(values))


def corrections(given):
    """A cluster counts as a sense if it has more uses than are corrected."""
    row("Adjusted Rand index on the other uses", "before", "after", "with every taught sense right")
    for code in ("en", "de"):
        folder, random = given.data / "dwug" / code, np.random.default_rng(0)
        gold, (before, _), chosen = clusters(folder), labels(given, folder), []
        for word, uses in gold.items():
            for sense in sorted(set(uses.values())):
                members = [use for use, own in uses.items() if own == sense and use in before[word]]
                if len(members) > CORRECTED:
                    drawn = random.choice(members, CORRECTED, replace=False)
                    chosen += [(word, str(use), f"cluster {sense}") for use in drawn]
        sheet, file = given.work / f"{code}.csv", given.work / f"{code}.toml"
        pl.DataFrame(chosen, ["word", "use", "sense"], orient="row").write_csv(sheet)
        file.unlink(missing_ok=True)
        semasia.correct(
            folder, labels=sheet, corrections=file, recipe=given.recipe, jobs=given.jobs
        )
        after, skipped = labels(given, folder, corrections=file)[0], {use for _, use, _ in chosen}
        taught = {word: {name for w, _, name in chosen if w == word} for word in gold}
        commonest = {
            word: Counter(uses.values()).most_common(1)[0][0] for word, uses in gold.items()
        }
        ceiling = {
            w: {u: s if f"cluster {s}" in taught[w] else commonest[w] for u, s in uses.items()}
            for w, uses in gold.items()
        }
        several = {word: uses for word, uses in gold.items() if len(taught[word]) > 1}
        for name, words in ((code, gold), (f"{code}, words with several senses", several)):
            row(name, *(agreement(words, found, skipped) for found in (before, after, ceiling)))


def axolotl(given):
    task = sense_data.axolotl(given.data, given.split, given.work)
    listed, first = defaultdict(set), {}
    for sense in task.senses:
        listed[sense["word"]].add(sense["sense"])
        first.setdefault(sense["word"], sense["sense"])
    one = {word: dict.fromkeys(uses, first.get(word, "")) for word, uses in task.gold.items()}
    row(f"AXOLOTL-24 Finnish, {given.split}", "adjusted Rand index", "F1")
    found = labels(given, task.uses, dictionary=task.dictionary())[0]
    for name, said in ((given.recipe, found), ("one sense a word", one)):
        scores = [old_sense_f1(task.gold[word], said[word], listed[word]) for word in task.gold]
        row(name, agreement(task.gold, said), np.nanmean(scores))


def old_sense_f1(gold, found, old):
    """The task's: macro F1 over the uses with an old sense, where any other answer is one class."""
    said = {use: found.get(use) if found.get(use) in old else "novel" for use in gold}
    uses = [use for use, sense in gold.items() if sense in old]
    if not uses:
        return float(set(said.values()) == {"novel"})
    return f1_score(
        [gold[u] for u in uses], [said[u] for u in uses], average="macro", zero_division=0
    )


def semcor(given):
    task = sense_data.semcor(given.data, given.work)
    words = sorted(task.gold)[given.split == "test" :: 2]
    found = labels(given, task.uses, words=words, dictionary=task.dictionary())[0]
    sizes = {word: Counter(task.gold[word].values()) for word in words}
    commonest = {word: max(n.values()) / n.total() for word, n in sizes.items()}
    row(f"SemCor, {given.split}", "words", "accuracy", "most frequent sense")
    for name, some in (("all", words), ("balanced", [w for w in words if commonest[w] <= 0.6])):
        right = [np.mean([found[w].get(u) == s for u, s in task.gold[w].items()]) for w in some]
        row(name, str(len(some)), np.mean(right), np.mean([commonest[word] for word in some]))
    random = np.random.default_rng(0)
    hidden = {str(random.choice(sorted(sizes[word]))) for word in words}
    options = {"words": words, "recipe": given.recipe, "jobs": given.jobs}
    whole, lacking = (
        semasia.dictionary_gaps(task.uses, dictionary=task.dictionary(gone), **options)
        for gone in ((), hidden)
    )
    row("With a sense hidden", "reported", "false alarms")
    bar = np.quantile(whole["lack"], 0.9)
    row("at 10% false alarms", *((table["lack"] > bar).mean() for table in (lacking, whole)))
    row("as shipped", *((table["unlisted_uses"] > 0).mean() for table in (lacking, whole)))


def main():
    parts = {part.__name__: part for part in (dwug, corrections, axolotl, semcor)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--recipe", default="meaning")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    logging.getLogger("semasia").setLevel(logging.ERROR)
    given.work.mkdir(parents=True, exist_ok=True)
    for name in given.parts:
        parts[name](given)
        print()


if __name__ == "__main__":
    main()
