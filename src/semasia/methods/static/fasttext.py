"""fastText (Bojanowski et al. 2017): skip-gram in which a word is the mean of its subwords."""

import zlib
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from semasia.corpus.periods.period import Text
from semasia.spaces import kernel, simd
from semasia.spaces.space import Matrix, Space, row_table, trained_ids
from semasia.spaces.windows import Source
from semasia.spaces.word2vec import Training, finished, random_rows, schedule

_BUCKETS = 2_000_000


def fasttext(
    text: Text,
    words: Sequence[str],
    training: Training,
    seed: int,
    *,
    lengths: tuple[int, int] = (3, 6),
    label: str = "Training",
) -> Space:
    """Vectors for the words seen `min_count` times. `words` spells each vocabulary id."""
    ids = trained_ids([text], len(words), training.min_count)
    means = subword_means([words[word] for word in ids], lengths)
    inputs = random_rows(means.shape[1], training.dim, seed)
    outputs = simd.matrix(len(ids), training.dim)
    subwords = means.indptr.astype(np.int64), means.indices.astype(np.int64) * inputs.shape[1]
    memory = kernel.scratch(training.window)
    ring = simd.matrix(2 * (2 * training.window + 1), training.dim)
    rows = row_table(ids, len(words))
    sources = [Source(text, rows, rows)]
    for batch, rate in schedule(sources, training, seed, label, (inputs, outputs)):
        kernel.subword_skip_gram(
            batch.arrays, inputs, outputs, memory, training.window, rate, subwords, ring
        )
    return Space(ids, finished(means @ inputs, training))


def ngrams(word: str, lengths: tuple[int, int]) -> list[str]:
    """The character n-grams of a word between its boundary marks.

    >>> ngrams("rex", (3, 4))
    ['<re', 'rex', 'ex>', '<rex', 'rex>']
    """
    marked = f"<{word}>"
    sizes = range(lengths[0], min(lengths[1], len(marked)) + 1)
    return [marked[at : at + size] for size in sizes for at in range(len(marked) - size + 1)]


def subword_means(words: Sequence[str], lengths: tuple[int, int]) -> Matrix:
    """The sparse matrix that averages each word's own row and its hashed n-grams' rows.

    Only the hash buckets in use get a row.
    """
    buckets, starts = [], [0]
    for own, word in enumerate(words, _BUCKETS):
        buckets += [own, *(zlib.crc32(gram.encode()) % _BUCKETS for gram in ngrams(word, lengths))]
        starts.append(len(buckets))
    used, columns = np.unique(np.array(buckets, np.int32), return_inverse=True)
    sizes = np.diff(starts)
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    return sparse.csr_array((shares, columns, starts), shape=(len(words), len(used)))
