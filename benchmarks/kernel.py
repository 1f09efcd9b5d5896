"""Training speed on one thread, against gensim at equal settings, on the earlier Latin corpus.

    python benchmarks/kernel.py DATA [--epochs 2] [--repeats 2]

Both sides get the text in memory with its vocabulary counted. Ours pays for its tables and starting
weights inside the clock, and gensim does not. Words a second count the text before subsampling.
The limit is the rate of a large float32 matrix product on one thread.
"""

import argparse
import time
import timeit

import numpy as np
from gensim.models import FastText, Word2Vec
from measuring import latin
from threadpoolctl import threadpool_limits

from semasia.api.read import read_periods
from semasia.methods.static.fasttext import fasttext
from semasia.spaces.space import row_table, trained_ids
from semasia.spaces.windows import Source
from semasia.spaces.word2vec import Training, schedule, train

CASES = [("sgns", 100), ("sgns", 300), ("cbow", 100), ("cbow", 300), ("fasttext", 100)]


def ours(text, words, kind, training):
    started = time.perf_counter()
    if kind == "fasttext":
        fasttext(text, words, training, 0)
    else:
        train([text], len(words), training, 0)
    return time.perf_counter() - started


def theirs(sentences, kind, training):
    model = (FastText if kind == "fasttext" else Word2Vec)(
        sg=kind != "cbow",
        vector_size=training.dim,
        window=training.window,
        negative=training.negatives,
        sample=training.subsample,
        min_count=training.min_count,
        alpha=training.rate,
        workers=1,
    )
    model.build_vocab(sentences)
    started = time.perf_counter()
    model.train(sentences, total_examples=len(sentences), epochs=training.epochs)
    return time.perf_counter() - started


def share_of_limit(text, words, training, seconds):
    """Each pair of a context word and an output row costs three multiply-adds a dimension."""
    rows = row_table(trained_ids([text], len(words), training.min_count), len(words))
    batches = schedule([Source(text, rows, rows)], training, 0, "Counting")
    pairs = sum(int((batch.last - batch.first - 1).sum()) for batch, _ in batches)
    rate = pairs * (training.negatives + 1) * 3 * 2 * training.dim / seconds
    square = np.ones((2048, 2048), np.float32)
    with threadpool_limits(1):
        limit = 2 * 2048**3 / min(timeit.repeat(lambda: square @ square, number=1))
    return f"{rate / limit:.0%} of {limit / 1e9:.0f} GFLOPS"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=2, help="the best time counts")
    arguments = parser.parse_args()
    corpus = read_periods(latin(arguments.data).corpora, None, [], reading={})
    text, words = corpus.periods[0].text, corpus.vocabulary.words
    edges = zip(text.sentences[:-1], text.sentences[1:], strict=True)
    sentences = [[words[word] for word in text.ids[a:b].tolist()] for a, b in edges]

    print("| Model | Dimensions | semasia | gensim | Ratio | Limit |\n|---|--:|--:|--:|--:|--:|")
    for kind, dim in CASES:
        architecture = "cbow" if kind == "cbow" else "sgns"
        ours(text, words, kind, Training(architecture, dim, epochs=1, min_count=10_000))  # compiles
        training = Training(architecture, dim, epochs=arguments.epochs)
        with threadpool_limits(1):
            rounds = [
                (ours(text, words, kind, training), theirs(sentences, kind, training))
                for _ in range(arguments.repeats)
            ]
        fast, slow = len(text.ids) * arguments.epochs / np.min(rounds, axis=0)
        speeds = f"{round(fast, -3):,.0f} | {round(slow, -3):,.0f} | {fast / slow:.1f}"
        share = share_of_limit(text, words, training, min(rounds)[0]) if kind == "sgns" else ""
        print(f"| {kind} | {dim} | {speeds} | {share} |", flush=True)


if __name__ == "__main__":
    main()
