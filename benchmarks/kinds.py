"""Whether `discover` names planted kinds of change, and whether copies fake change.

    python benchmarks/kinds.py DATA kinds [--seeds 1 2 3]
    python benchmarks/kinds.py DATA copies [--seeds 1 2 3]

Both use the Slate articles of the Open American National Corpus, dealt to two periods at random.
Twenty words get each kind:

    sense       half of the later uses are traded with a word of the same class
    word class  half of the later uses are traded with a word of another class
    phrase      in 60% of the later uses, one fixed word replaces the word before
    topic       each period keeps only the uses in articles on one topic, and not the same one

Word classes are SemCor's and topics are k-means on TF-IDF, so neither is what semasia induces.
"""

import argparse
import json
import logging
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from xopen import xopen

import semasia
from semasia.api.read import read_periods
from semasia.corpus.periods.period import Text
from semasia.engine.plan import make_plan
from semasia.engine.runner import run
from semasia.methods import find_recipe

WORDS, TOPICS = 20, 8
PERIODS = "1900..1900,2000..2000"
FOOTER = (
    "All material on these pages is protected by copyright and may not be reproduced, stored or "
    "transmitted in any form without the written permission of the publisher. To subscribe, to "
    "change your address or to order back issues, please write to our customer service office."
)
HEADER = "The Evening Courier, city edition, page {}"


def rows(file):
    with xopen(file, encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def articles(data, seed, size=None):
    found = rows(Path(data) / "corpora" / "en-1990-2005.jsonl.xz")
    texts = [row["text"] for row in found if "slate" in row["id"]]
    order = np.random.default_rng(seed).permutation(len(texts))[:size]
    return [{"year": (1900, 2000)[n % 2], "text": texts[at]} for n, at in enumerate(order)]


def word_classes(data):
    """The lemmas that SemCor has in one class in nine uses of ten."""
    tags = defaultdict(Counter)
    for row in rows(Path(data) / "senses" / "semcor.jsonl.xz"):
        tags[row["lemma"]][row["pos"]] += 1
    leading = {lemma: (*found.most_common(1)[0], found.total()) for lemma, found in tags.items()}
    return {lemma: tag for lemma, (tag, n, total) in leading.items() if n >= max(0.9 * total, 8)}


def topics(corpus):
    """Per period, the topic of each document."""
    bags = [
        sparse.csr_array((np.ones(len(p.text.ids)), p.text.ids, p.document_edges), copy=True,
                         shape=(p.documents.height, len(corpus.vocabulary)))
        for p in corpus.periods
    ]  # fmt: skip
    bags = sparse.vstack(bags).tocoo().tocsr()[:, 200:10_000]
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(bags)
    points = normalize(TruncatedSVD(30, random_state=0).fit_transform(weighted))
    labels = KMeans(TOPICS, n_init=3, random_state=0).fit_predict(points)
    return np.split(labels, [corpus.periods[0].documents.height])


def plant(corpus, classes, seed):
    """The corpus with the planted words, and the kind of each."""
    random, spelled = np.random.default_rng(seed), corpus.vocabulary
    ids, totals = [p.text.ids.copy() for p in corpus.periods], corpus.counts.sum(axis=0)
    pool = random.permutation(np.flatnonzero((totals >= 200) & (totals < 1500))).tolist()
    pool = [word for word in pool if classes.get(spelled[word]) in ("NOUN", "VERB", "ADJ")]
    uses = dict(zip(pool, zip(*(p.uses(pool) for p in corpus.periods), strict=True), strict=True))
    truth = {}

    def take(fits):
        word = next(word for word in pool if fits(word))
        pool.remove(word)
        return word

    def some_later(word, share):
        return random.choice(uses[word][1], int(share * len(uses[word][1])), replace=False)

    for kind in ["sense", "word class"] * (WORDS // 2):
        first = take(lambda _: True)
        own, same = classes[spelled[first]], kind == "sense"
        second = take(
            lambda w, first=first, own=own, same=same: (
                (classes[spelled[w]] == own) == same and 0.6 < totals[w] / totals[first] < 1.6
            )
        )
        ids[1][some_later(first, 0.5)], ids[1][some_later(second, 0.5)] = second, first
        truth |= {first: kind, second: kind}
    for _ in range(WORDS):
        word, at = take(lambda _: True), random.integers(3_000, 6_000)
        ids[1][some_later(word, 0.6) - 1] = at
        truth[word] = "phrase"

    of_document = topics(corpus)

    def by_topic(word):
        triples = zip(corpus.periods, of_document, uses[word], strict=True)
        return [labels[period.document_of(at)] for period, labels, at in triples]

    def two_topics(word):
        counts = np.min([np.bincount(side, minlength=TOPICS) for side in by_topic(word)], axis=0)
        return np.flatnonzero(counts >= 40)

    for _ in range(WORDS):
        word = take(lambda word: len(two_topics(word)) >= 2)
        chosen = random.permutation(two_topics(word))
        for side, at, labels, topic in zip(ids, uses[word], by_topic(word), chosen, strict=False):
            side[at[labels != topic]] = len(spelled) - 1
        truth[word] = "topic"
    pairs = zip(corpus.periods, ids, strict=True)
    periods = tuple(replace(p, text=Text(own, p.text.sentences)) for p, own in pairs)
    return replace(corpus, periods=periods), {spelled[word]: kind for word, kind in truth.items()}


def kinds(arguments):
    classes, found = word_classes(arguments.data), defaultdict(Counter)
    for seed in arguments.seeds:
        corpus = read_periods([articles(arguments.data, seed)], PERIODS, [], lang="en", reading={})
        planted, truth = plant(corpus, classes, seed)
        table = run(make_plan(*find_recipe("discover")), planted, jobs=2).table
        given = dict(table.filter(changed=1)["word", "kind"].rows())
        for word, kind in truth.items():
            found[kind][given.get(word, "not changed")] += 1
    for kind, named in found.items():
        changed = named.total() - named["not changed"]
        print(f"{kind}: {named[kind]} of the {changed} called changed; {dict(named.most_common())}")


def reprinted(documents):
    later = [row for row in documents if row["year"] == 2000 and len(row["text"]) > 3_000][:10]
    headed = (f"From the wires, number {n}\n\n{row['text']}" for row in later for n in range(8))
    return documents + [{"year": 2000, "text": text} for text in headed]


def in_later(documents, change):
    return [
        row | {"text": change(row["text"])} if row["year"] == 2000 else row for row in documents
    ]


def with_header(text):
    """At the top of each page of 250 words, whatever sentence that cuts."""
    words = text.split(" ")
    pages = (" ".join(words[at : at + 250]) for at in range(0, len(words), 250))
    return "\n".join(f"{HEADER.format(n + 1)}\n{page}" for n, page in enumerate(pages))


def copies(arguments):
    for seed in arguments.seeds:
        plain = articles(arguments.data, seed, 900)
        trials = {
            "no copies": plain,
            "reprints": reprinted(plain),
            "footer": in_later(plain, lambda text: f"{text}\n\n{FOOTER}"),
            "header": in_later(plain, with_header),
        }
        for name, documents in trials.items():
            kept, once = (
                semasia.compare(documents, periods=PERIODS, settings={"run.copies": setting})
                for setting in ("keep", "once")
            )
            warned = [warning for warning in once.warnings if "copies" in warning]
            print(
                f"seed {seed}, {name}: {once.summary['changed']} false words "
                f"({kept.summary['changed']} with the copies kept) {' '.join(warned)}"
            )


def main():
    trials = {trial.__name__: trial for trial in (kinds, copies)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    logging.getLogger("semasia").setLevel(logging.ERROR)
    trials[arguments.trial](arguments)


if __name__ == "__main__":
    main()
