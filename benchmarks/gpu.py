"""The encoder and `adapt` on CUDA: speed, agreement with the CPU, and running out of memory.

    python benchmarks/gpu.py [--words 40]

It needs no data and no download. The model has the shape of XLM-R base and random weights, and the
uses are random words in sentences of about DWUG's lengths. As in `contextual`, semasia encodes each
word's 200 uses by themselves. The plain loops take whole contexts in float32, in batches of 32.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from plain_encoder import CONTEXT_WEIGHT, LAYERS, WINDOW, plain_loop
from transformers import AutoModel, XLMRobertaConfig, XLMRobertaForMaskedLM, XLMRobertaTokenizer

from semasia.encoders.adapting import adapt
from semasia.encoders.checkpoints import locate
from semasia.encoders.context import Context
from semasia.encoders.network import Network
from semasia.encoders.runtime import quiet
from semasia.encoders.settings import Settings, Training

USES = 200
WORDS = [np.base_repr(number, 36).lower() for number in range(249_997)]


def save_model(folder):
    pieces = [(piece, 0.0) for piece in ("<s>", "<pad>", "</s>", "<unk>")]
    pieces += [*(("▁" + word, -1.0) for word in WORDS), ("<mask>", 0.0)]
    tokenizer = XLMRobertaTokenizer(vocab=pieces, model_max_length=512)
    torch.manual_seed(0)
    model = XLMRobertaForMaskedLM(
        XLMRobertaConfig(vocab_size=len(pieces), max_position_embeddings=514, type_vocab_size=1)
    )
    with quiet():
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    return tokenizer


def made_up_uses(count):
    random = np.random.default_rng(0)
    for length in np.clip(random.lognormal(np.log(45), 0.6, count), 5, 400).astype(int):
        words, at = [WORDS[n] for n in random.integers(len(WORDS), size=length)], length // 2
        yield Context(" ".join(words[:at]) + " ", words[at], " " + " ".join(words[at + 1 :]))


def by_word(network, contexts):
    starts = range(0, len(contexts), USES)
    return np.vstack([network.encode(contexts[at : at + USES], None)["vectors"] for at in starts])


def farthest(first, second):
    return 1 - torch.cosine_similarity(*(torch.tensor(v).double() for v in (first, second))).min()


def leave_free(megabytes):
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + megabytes * 2**20
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])


def encoding(checkpoint, tokenizer, contexts):
    def network(window=WINDOW, **where):
        settings = Settings(layers=LAYERS, window=window, context_weight=CONTEXT_WEIGHT, **where)
        return Network(checkpoint, settings)

    with quiet():
        model = AutoModel.from_pretrained(checkpoint.folder, dtype=torch.float32).eval().cuda()
    ours, whole = network(), network(None)
    ways = {
        "plain": lambda: plain_loop(tokenizer, model, contexts, False),
        "plain, sorted by length": lambda: plain_loop(tokenizer, model, contexts, True),
        "semasia, whole contexts": lambda: by_word(whole, contexts),
        "semasia": lambda: by_word(ours, contexts),
    }
    for name, encode in ways.items():
        rates = []
        for _ in range(2):
            started = time.perf_counter()
            encode()
            rates.append(f"{len(contexts) / (time.perf_counter() - started):,.0f}")
        print(f"{name}: {rates[0]} uses a second at first, then {rates[1]}", flush=True)

    some = contexts[:USES]
    on_cpu = by_word(network(device="cpu", precision="float32"), some)
    for precision in ("float32", "bfloat16", "float16"):
        distance = farthest(on_cpu, by_word(network(precision=precision), some))
        print(f"{precision}: largest cosine distance from the CPU's float32 {distance:.1e}")
    roomy = by_word(ours, some)
    leave_free(40)
    distance, failures = farthest(roomy, by_word(ours, some)), torch.cuda.memory_stats()["num_ooms"]
    print(f"With 40 MB free: {failures} batches halved, largest distance {distance:.1e}")
    torch.cuda.set_per_process_memory_fraction(1.0)


def adapting(model, work, contexts):
    def seconds(name, **settings):
        started = time.perf_counter()
        texts = (context.text for context in contexts)
        found = adapt(texts, str(model), work / name, Training(epochs=9, **settings))
        print(f"adapt, {name}: loss from {found.loss_before:.2f} to {found.loss_after:.2f}")
        return time.perf_counter() - started

    seconds("warm-up", max_steps=5)
    extra = seconds("long", max_steps=405) - seconds("short", max_steps=5)
    print(f"adapt: {400 * 16 * 128 / extra:,.0f} pieces a second")
    before = torch.cuda.memory_stats()["num_ooms"]
    leave_free(4_000)
    seconds("4 GB", max_steps=5, batch_size=128)
    print(f"With 4 GB free: {torch.cuda.memory_stats()['num_ooms'] - before} batches halved")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, default=40)
    contexts = list(made_up_uses(parser.parse_args().words * USES))
    print(torch.cuda.get_device_name(), "with torch", torch.__version__)
    with tempfile.TemporaryDirectory() as work:
        model = Path(work, "model")
        tokenizer = save_model(model)
        encoding(locate(str(model)), tokenizer, contexts)
        adapting(model, Path(work), contexts)


if __name__ == "__main__":
    main()
