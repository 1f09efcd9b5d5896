import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from tiny_encoder import save_bert
from transformers import AutoModel, AutoTokenizer

from semasia import SemasiaError
from semasia.encoders import runtime
from semasia.encoders.checkpoints import locate
from semasia.encoders.context import Context, top_up
from semasia.encoders.encoder import Encoder
from semasia.encoders.int8 import Int8Linear
from semasia.encoders.network import Network
from semasia.encoders.pieces import Cutter, batches
from semasia.encoders.settings import Settings

USE = Context("the farmad of a ", "mouse", " in the shipad.")


def encode(model, contexts, **settings):
    return Encoder(model, Settings(**{"precision": "float32", **settings})).encode(contexts)


def plain_states(model, text):
    """Every layer's states from transformers itself, as (layers, pieces, dimensions)."""
    inputs = AutoTokenizer.from_pretrained(model)(text, return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(model)(**inputs, output_hidden_states=True).hidden_states
    return torch.cat(states).numpy()


def pooled_pieces(model, context, width=None, marks=None):
    tokenizer = AutoTokenizer.from_pretrained(model)
    (window,) = Cutter(tokenizer, 64, width, marks).windows([context])
    pieces = tokenizer.convert_ids_to_tokens(window.ids)
    return [pieces[position] for position in window.pooled], pieces


def test_vectors_are_the_mean_of_the_chosen_layers_at_the_targets_pieces(bert):
    use = Context("the ", "mouses", " of a horse")  # [CLS] the mouse ##s of a horse [SEP]
    states = plain_states(bert, use.text)
    assert np.allclose(encode(bert, [use]).vectors[0], states[4, 2:4].mean(0), atol=1e-5)
    mixed = encode(bert, [use], layers=(0, -3), context_weight=1.5).vectors[0]
    expected = states[[0, 2], 2:4].mean((0, 1)) + 1.5 * states[[0, 2], 1:-1].mean((0, 1))
    assert np.allclose(mixed, expected, atol=1e-5)


def test_layers_above_the_last_one_needed_are_not_loaded(xlmr):
    network = Encoder(xlmr, Settings(layers=(1, 2)))._network
    assert len(network._model.encoder.layer) == 2


def test_word_700_of_800_gets_a_window_around_it_and_the_cut_is_reported(bert):
    use = Context("farmad " * 699, "mouse", " shipad" * 100)
    own, window = pooled_pieces(bert, use)
    assert own == ["mouse"]
    assert window == ["[CLS]", *["farmad"] * 30, "mouse", *["shipad"] * 31, "[SEP]"]
    assert encode(bert, [use, USE]).cut.tolist() == [True, False]
    narrow = encode(bert, [use, Context("farmad " * 3, "mouse", " shipad" * 3)], window=3)
    assert not narrow.cut.any()
    assert np.allclose(*narrow.vectors, atol=1e-5)


def test_room_that_one_side_leaves_goes_to_the_other(bert):
    _, window = pooled_pieces(bert, Context("farmad " * 99, "mouse", " shipad"))
    assert (len(window), window[-3:]) == (64, ["mouse", "shipad", "[SEP]"])


def test_a_lone_word_start_piece_is_not_pooled(xlmr):
    own, window = pooled_pieces(xlmr, Context("the ", "Qz", ", horse"))
    assert window == ["<s>", "▁the", "▁", "Q", "z", ",", "▁horse", "</s>"]
    assert own == ["Q", "z"]


def test_special_pieces_spelled_in_a_text_stay_text(bert):
    _, window = pooled_pieces(bert, Context("[SEP] ", "mouse", " [MASK]"))
    assert (window.count("[SEP]"), window.count("[MASK]")) == (1, 0)


@pytest.mark.parametrize("marks", [None, ("<t>", "</t>")])
def test_special_pieces_that_are_also_in_the_vocabulary_stay_text(xlmr, marks):
    _, window = pooled_pieces(xlmr, Context("<pad> </s> <", "s", "> the"), marks=marks)
    assert [window.count(piece) for piece in ("<s>", "</s>", "<pad>")] == [1, 1, 0]


def test_a_marked_target_pools_the_whole_window(xlmr):
    use = Context("the ", "mouse", " of")
    own, window = pooled_pieces(xlmr, use, marks=("<t>", "</t>"))
    assert own == window == ["<s>", "▁the", "<t>", "▁mouse", "</t>", "▁of", "</s>"]
    expected = plain_states(xlmr, "the <t> mouse </t> of")[-1].mean(0)
    assert np.allclose(encode(xlmr, [use], marks=("<t>", "</t>")).vectors[0], expected, atol=1e-5)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-6), ("bfloat16", 1e-3)])
def test_a_use_has_the_same_vector_beside_a_long_one(xlmr, precision, tolerance):
    long = Context("farmad " * 25, "horse", " shipad" * 25)
    alone = encode(xlmr, [USE], precision=precision).vectors[0]
    beside = encode(xlmr, [long, USE], precision=precision).vectors[1]
    assert 1 - alone @ beside / np.linalg.norm(alone) / np.linalg.norm(beside) < tolerance


def test_a_target_that_the_tokenizer_drops_has_no_vector(bert):
    vectors = encode(bert, [Context("the ", "\u200b", " of"), USE]).vectors
    assert np.isnan(vectors).all(axis=1).tolist() == [True, False]


def test_batches_hold_every_window_once_within_the_budget():
    lengths = np.random.default_rng(0).integers(1, 200, 500).tolist()
    found = list(batches(lengths, 1024))
    assert sorted(index for batch in found for index in batch) == list(range(500))
    padded = [len(batch) * max(lengths[index] for index in batch) for batch in found]
    assert max(padded) <= 1024
    assert sum(padded) < 1.05 * sum(lengths)


def test_vectors_are_cached_by_content_and_not_by_name(tmp_path, monkeypatch):
    model = save_bert(tmp_path, seed=1)
    first = encode(model, [USE]).vectors
    with monkeypatch.context() as patch:
        patch.delattr(Network, "__init__")
        assert np.array_equal(encode(model, [USE]).vectors, first)
    assert not np.allclose(encode(model, [USE], layers=(1,)).vectors, first)
    assert not np.allclose(encode(save_bert(tmp_path, seed=2), [USE]).vectors, first)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "has no tokenizer"),
        (lambda folder: (folder / "model.safetensors").unlink(), "has no weights"),
        (lambda folder: (folder / "model.safetensors").write_text("x"), "Cannot load the model"),
        (lambda folder: (folder / "config.json").write_text("{}"), "not a text encoder"),
        (lambda folder: reconfigure(folder, num_hidden_layers=5), "lack encoder.layer.4"),
        (shutil.rmtree, "is not a folder"),
    ],
)
def test_a_broken_model_is_named(bert, tmp_path, spoil, message):
    folder = Path(shutil.copytree(bert, tmp_path / "model"))
    spoil(folder)
    with pytest.raises(SemasiaError, match=message):
        encode(str(folder), [USE])


def reconfigure(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


def test_a_models_own_code_is_never_run(bert, tmp_path):
    folder = Path(shutil.copytree(bert, tmp_path / "model"))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    reconfigure(folder, model_type="own", auto_map={"AutoConfig": "own.C", "AutoModel": "own.M"})
    with pytest.raises(SemasiaError, match="never run"):
        encode(str(folder), [USE])
    assert not (tmp_path / "ran").exists()


def test_an_unreachable_model_gives_the_cause_and_a_remedy(monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError("no route\nand a long story")

    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)
    with pytest.raises(SemasiaError, match=r"'nobody/nothing'.*\(no route\)\. Check the name"):
        Encoder("nobody/nothing", Settings())


def test_impossible_layers_and_devices_are_refused(bert):
    with pytest.raises(SemasiaError, match="which has 4"):
        encode(bert, [USE], layers=(5,))
    with pytest.raises(SemasiaError, match="device 'abacus'"):
        encode(bert, [USE], device="abacus")


def test_crops_are_distinct_keep_the_target_and_four_fifths_of_the_sentence():
    ten = Context("a b c d (", "mouse", "), f g h i j")
    short = Context("a ", "mouse", " c")
    random = np.random.default_rng(0)
    crops = top_up([short, ten], 100, random)
    assert [source for source, _ in crops] == [1] * 4
    assert len({ten, *(crop for _, crop in crops)}) == 5
    for _, crop in crops:
        assert f" {crop.text} " in f" {ten.text} "
        assert "(mouse)," in crop.text
        assert len(crop.text.split()) >= 8
    assert sorted(source for source, _ in top_up([ten] * 3, 6, random)) == [0, 1, 2]
    assert top_up([ten] * 3, 2, random) == []


def test_a_real_model_tells_a_river_bank_from_a_savings_bank():
    try:
        encoder = Encoder("sentence-transformers/all-MiniLM-L6-v2", Settings(layers=(-3, -2)))
    except SemasiaError as error:
        pytest.skip(str(error))
    uses = [
        Context("They fished from the muddy ", "bank", " of the river."),
        Context("Willows grow along the ", "bank", " of the stream."),
        Context("She paid the cheque into the ", "bank", " on Monday."),
        Context("The ", "bank", " raised the interest on his loan."),
    ]
    vectors = encoder.encode(uses).vectors
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert (unit @ unit.T - 2 * np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_a_batch_is_halved_until_it_fits(bert, monkeypatch, empty_cache):
    uses = [USE._replace(before="the " * n) for n in range(20)]
    roomy, forward, room = encode(bert, uses).vectors, Network._forward, [3]

    def on_a_small_device(self, windows):
        if len(windows) > room[0]:
            raise torch.OutOfMemoryError
        return forward(self, windows)

    monkeypatch.setattr(Network, "_forward", on_a_small_device)
    assert np.allclose(encode(bert, uses[::-1]).vectors[::-1], roomy, atol=1e-5)
    room[0] = 0
    with pytest.raises(SemasiaError, match="does not fit in the memory"):
        encode(bert, [USE])


def test_apples_way_to_run_out_of_memory_halves_the_batch_too(bert, monkeypatch, empty_cache):
    forward, fault = Network._forward, ["MPS backend out of memory (MPS allocated: 9 GB)"]

    def on_a_mac(self, windows):
        if len(windows) > 1:
            raise RuntimeError(fault[0])
        return forward(self, windows)

    monkeypatch.setattr(Network, "_forward", on_a_mac)
    assert np.isfinite(encode(bert, [USE] * 4).vectors).all()
    fault[0] = "something else"
    with pytest.raises(RuntimeError, match="something else"):
        encode(bert, [USE] * 5)


def test_a_roberta_that_states_all_its_positions_is_still_cut_to_fit(xlmr, tmp_path):
    folder = Path(shutil.copytree(xlmr, tmp_path / "model"))
    stated = folder / "tokenizer_config.json"
    stated.write_text(json.dumps(json.loads(stated.read_text()) | {"model_max_length": 66}))
    vectors, cut = encode(str(folder), [Context("the " * 200, "mouse", " the" * 200)])
    assert cut.all()
    assert np.isfinite(vectors).all()


def test_auto_is_cached_under_the_precision_that_it_came_to(bert, monkeypatch, empty_cache):
    found = {}
    for precision, native in (("float32", False), ("bfloat16", True)):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda native=native: native)
        found[precision] = encode(bert, [USE], precision="auto", device="cpu").vectors
    assert not np.array_equal(*found.values())
    monkeypatch.setattr(Network, "encode", None)
    for precision, vectors in found.items():
        assert np.array_equal(encode(bert, [USE], precision=precision, device="cpu")[0], vectors)


def test_a_gpu_without_bfloat16_gets_float32(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: False)
    assert runtime.choose_dtype("auto", torch.device("cuda")) == torch.float32
    with pytest.raises(SemasiaError, match="int8 is for processors"):
        runtime.choose_dtype("int8", torch.device("cuda"))


def test_an_overflow_is_not_taken_for_a_dropped_target(bert):
    network = Network(locate(bert), Settings(layers=(4,), precision="float32"))
    network._model.encoder.layer[0].output.dense.bias.data[0] = torch.inf
    with pytest.raises(SemasiaError, match="not finite"):
        network.encode([USE], 1)


def test_int8_stays_close_to_float32_in_spite_of_a_huge_dimension():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(256, 64), torch.randn(50, 256)
    inputs[:, 0] *= 100
    layer.weight.data[:, 0] /= 100
    inputs[::2] /= 30
    outputs = []
    for linear in (layer, Int8Linear(layer, inputs, trainable=True)):
        given = inputs.clone().requires_grad_()
        made = linear(given) - layer.bias.detach()
        made.square().sum().backward()
        outputs.append((made.detach(), given.grad))
    for exact, rounded in zip(*outputs, strict=True):
        assert torch.cosine_similarity(exact, rounded).min() > 0.99


def test_a_commit_after_the_name_is_the_version_that_is_fetched(bert, tmp_path, monkeypatch):
    def fetch(repository, revision, **options):
        assert repository == "nobody/nothing"
        return shutil.copytree(bert, tmp_path / (revision or "latest"))

    monkeypatch.setattr("huggingface_hub.snapshot_download", fetch)
    assert locate("nobody/nothing@abc123").revision == "abc123"
    assert locate("nobody/nothing").pinned_name == "nobody/nothing@latest"
    with pytest.raises(SemasiaError, match="no commit after"):
        locate("nobody/nothing@")
