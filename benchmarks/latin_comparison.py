"""The whole Latin comparison against gensim's reading and training alone, and its quality by seed.

    python benchmarks/latin_comparison.py DATA [--seeds 5]

Both run as fresh processes on two threads at the settings of `sgns-op-cd`; ours starts from an
empty cache. gensim's vectors are then scored by the same alignment and measure, off the clock.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from measuring import cold_comparison, cold_run, latin

import semasia
from semasia.benchmark.gold import read_answers
from semasia.benchmark.metrics import spearman
from semasia.spaces.alignment import procrustes
from semasia.spaces.formats import read_word2vec
from semasia.spaces.similarity import word_distances
from semasia.spaces.space import Space

GENSIM = """
import sys
from gensim.models.word2vec import LineSentence, Word2Vec
for number, file in enumerate(sys.argv[2:]):
    model = Word2Vec(list(LineSentence(file)), sg=1, vector_size=100, window=10, negative=5,
                     epochs=5, sample=1e-3, min_count=3, workers=2)
    model.wv.save_word2vec_format(f"{sys.argv[1]}/{number}.bin", binary=True)
"""


def gensim_spearman(work, gold):
    ids, spaces = {}, []
    for number in (0, 1):
        words, vectors = read_word2vec(work / f"{number}.bin")
        own = np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
        spaces.append(Space(np.sort(own), vectors[np.argsort(own)]))
    scores = read_answers(gold).scores
    distances = word_distances(*procrustes(*spaces), [ids[word] for word in scores])
    return spearman(distances, np.array(list(scores.values())))


def described(cost):
    return "{:.1f} s, {:.1f} s of processor, {:.0f} MB".format(*cost)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    dataset = latin(arguments.data)

    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        ours = cold_comparison(dataset, "sgns-op-cd", work / "result", "--jobs", 2)
        print("semasia:", described(ours), flush=True)
        theirs = cold_run("-c", GENSIM, work, *dataset.corpora)
        print("gensim:", described(theirs))
        print(f"ratio: {theirs.seconds / ours.seconds:.1f}")
        print(f"gensim's Spearman: {gensim_spearman(work, dataset.gold):.3f}", flush=True)

    found = []
    for seed in range(arguments.seeds):
        result = semasia.compare(
            *dataset.corpora, targets=dataset.targets, recipe="sgns-op-cd", seed=seed
        )
        found.append(semasia.evaluate(result, dataset.gold)["spearman"])
        print(
            f"seed {seed}: Spearman {found[-1]:.3f}, {result.summary['scored']} scored", flush=True
        )
    if found:
        print(f"mean: {np.mean(found):.3f}")


if __name__ == "__main__":
    main()
