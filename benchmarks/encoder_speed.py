"""Uses a second of the encoder against plain transformers loops, and how far the scores move.

    python benchmarks/encoder_speed.py WUG_FOLDER [--words 12] [--uses 8]

All read the same uses with the same model, and pool the same layers as `contextual`. The plain
loops take whole contexts in float32, in batches of 32. Loading the model is outside every clock.
"""

import argparse
import time
import timeit

import numpy as np
import torch
from plain_encoder import CONTEXT_WEIGHT, LAYERS, WINDOW, plain_loop
from scipy.stats import spearmanr
from transformers import AutoModel, AutoTokenizer

from semasia.api.read import read_periods
from semasia.encoders.checkpoints import locate
from semasia.encoders.network import Network
from semasia.encoders.pieces import Cutter
from semasia.encoders.runtime import choose_dtype, quiet
from semasia.encoders.sampling import Sampler
from semasia.encoders.settings import Settings
from semasia.statistics.distances import net_apd, smoothed

MODEL = "FacebookAI/xlm-roberta-base"


def sample(folder, words, uses):
    """Contexts by word, then by period."""
    corpus = read_periods([folder], None, [], reading={})
    ids = corpus.vocabulary.ids(map(corpus.matching.word, corpus.marked_words))
    ids = ids[corpus.use_counts[:, ids].min(axis=0) >= uses]
    sampler = Sampler(corpus, 0, 10_000, "tidy", True, False, False)
    return [
        context
        for word in np.random.default_rng(0).permutation(ids)[:words]
        for part in sampler.draw(word, [p.uses([word])[0] for p in corpus.periods], uses)
        for context in part.contexts
    ]


def scores(vectors, uses):
    standard = (vectors - vectors.mean(0)) / vectors.std(0)
    words = standard.reshape(-1, 2, uses, vectors.shape[1])
    return np.array([net_apd(*smoothed(*word)) for word in words])


def share_of_limit(tokenizer, model, contexts, rate):
    """The layers' multiply-adds, against a large matrix product at the same precision."""
    pieces = np.mean([len(w.ids) for w in Cutter(tokenizer, 512, WINDOW, None).windows(contexts)])
    weights = sum(part.numel() for part in model.encoder.layer[: max(LAYERS)].parameters())
    square = torch.ones(3072, 3072, dtype=choose_dtype("auto", torch.device("cpu")))
    limit = 2 * 3072**3 / min(timeit.repeat(lambda: square @ square, number=1))
    return f"{rate * pieces * 2 * weights / limit:.0%} of {limit / 1e9:.0f} GFLOPS"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("--words", type=int, default=12)
    parser.add_argument("--uses", type=int, default=8, help="per word and period")
    arguments = parser.parse_args()
    contexts = sample(arguments.folder, arguments.words, arguments.uses)
    checkpoint = locate(MODEL)
    with quiet():
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
        model = AutoModel.from_pretrained(checkpoint.folder, dtype=torch.float32).eval()

    def ours(window):
        settings = Settings(layers=LAYERS, window=window, context_weight=CONTEXT_WEIGHT)
        network = Network(checkpoint, settings)
        return lambda some: network.encode(some, None)["vectors"]

    ways = {
        "plain": lambda some: plain_loop(tokenizer, model, some, False),
        "plain, sorted by length": lambda some: plain_loop(tokenizer, model, some, True),
        "semasia, whole contexts": ours(None),
        "semasia": ours(WINDOW),
    }
    print(f"{len(contexts)} uses; scores are held against those of the plain loop")
    print("way", "uses/s", "speed-up", "Spearman", "mean change", "largest change", sep="\t")
    first = None
    for name, encode in ways.items():
        encode(contexts[:2])
        started = time.perf_counter()
        vectors = encode(contexts)
        rate, found = (
            len(contexts) / (time.perf_counter() - started),
            scores(vectors, arguments.uses),
        )
        first = first or (rate, found)
        moved = abs(found - first[1])
        figures = spearmanr(found, first[1]).statistic, moved.mean(), moved.max()
        print(
            name, f"{rate:.1f}", f"{rate / first[0]:.1f}", *(f"{x:.4f}" for x in figures), sep="\t"
        )
    print(f"The plain loop's scores have mean {first[1].mean():.3f} and SD {first[1].std():.3f}.")
    print(f"semasia reaches {share_of_limit(tokenizer, model, contexts, rate)}.")


if __name__ == "__main__":
    main()
