import csv
import json
import re
import signal
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file
from tiny_encoder import save_bert
from toy import GLUE, command, topic_words

from semasia import SemasiaError
from semasia.benchmark.wug_gold import judged_senses
from semasia.encoders import adapters
from semasia.encoders.context import Context
from semasia.encoders.encoder import Encoder
from semasia.encoders.labelled import Label, Passage, pair_auc, reworded
from semasia.encoders.sense_losses import Objective
from semasia.encoders.sense_training import SenseTrainer
from semasia.encoders.settings import SenseTraining
from semasia.reading.sense_tables import Example, read_labelled_uses


def labelled(size):
    """The sense of `mouse` shows in one word of its sentence, and the others are noise."""
    random = np.random.default_rng(0)
    for number in range(size):
        sense = ("farm", "ship")[number % 2]
        words = [*random.choice([*GLUE, *topic_words("court")], 6), topic_words(sense)[0], "mouse"]
        yield "mouse", sense, " ".join(random.permutation(words))


def write(path, rows, header=("word", "sense", "text"), **options):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **options).writerows([header, *rows])
    return path


@pytest.fixture(scope="module")
def base(tmp_path_factory, one_thread):
    return save_bert(tmp_path_factory.mktemp("base"), attentive=True)


@pytest.fixture
def train(tmp_path, capsys, base):
    table = write(tmp_path / "uses.csv", labelled(240))

    def run(out, *more, model=base, uses=table):
        settings = ["--epochs", 2, "--learning-rate", 0.01, "--jobs", 1]
        return command(
            capsys, "train", uses, "--model", model, "--out", tmp_path / out, *settings, *more
        )

    return run


def aucs(ran):
    return [float(figure) for figure in re.findall(r"\d\.\d{3}", ran.out.splitlines()[1])]


@pytest.mark.parametrize("more", [[], ["--int8"]])
def test_training_separates_held_out_senses_and_a_comparison_gets_the_same_vectors(
    more, train, tmp_path
):
    before, after = aucs(train("model", *more))
    assert before < 0.9 < 0.95 < after
    model = adapters.find(str(tmp_path / "model"))
    label = Label(4, 9, "mouse", "mouse", "farm")
    passage = Passage("the mouse of a farmad", [label])
    trainer = SenseTrainer(model, [passage], {}, SenseTraining(), "cpu")
    encoder = Encoder(model.name, model.shape.settings(precision="float32"))
    merged = encoder.encode([Context.at(passage.text, 4, 9)]).vectors
    assert np.allclose(merged, trainer._read([passage]).vectors.detach(), atol=1e-4)


def test_a_trained_model_can_be_trained_further(train, tmp_path):
    _, reached = aucs(train("first"))
    start, _ = aucs(train("second", "--epochs", 1, model=tmp_path / "first"))
    assert start == pytest.approx(reached, abs=0.005)


def test_an_interrupted_run_ends_with_the_same_weights(train, tmp_path, monkeypatch):
    train("whole")
    gradients = SenseTrainer._gradients

    def interrupt_the_fifth(self, step):
        if step == 4:
            signal.raise_signal(signal.SIGINT)
        return gradients(self, step)

    with monkeypatch.context() as patch:
        patch.setattr(SenseTrainer, "_gradients", interrupt_the_fifth)
        assert "carries on" in train("broken").err
    with pytest.raises(SemasiaError, match="unfinished"):
        adapters.find(str(tmp_path / "broken"))
    assert "5 of them in an earlier run" in train("broken").out
    whole, broken = ((tmp_path / out / adapters.FILE).read_bytes() for out in ("whole", "broken"))
    assert whole == broken
    assert "other settings" in train("broken", "--seed", 1).err


def test_a_damaged_or_newer_adapter_and_a_changed_base_are_refused(train, tmp_path):
    own = save_bert(tmp_path / "own")
    train("model", "--epochs", 1, model=own)
    folder, file = str(tmp_path / "model"), tmp_path / "model" / adapters.FILE
    save_bert(own, seed=1)
    with pytest.raises(SemasiaError, match="trained over other weights"):
        adapters.find(folder)
    save_file(load_file(file), file, {"semasia": json.dumps({"format": 99})})
    with pytest.raises(SemasiaError, match="newer semasia"):
        adapters.find(folder)
    file.write_bytes(b"nonsense")
    with pytest.raises(SemasiaError, match="damaged"):
        adapters.find(folder)


def test_a_use_may_be_marked_in_any_of_four_ways(tmp_path):
    text, wanted = "Two mice ran", [Example("mouse", "1.1", "Two ", "mice", " ran")]
    tables = [
        (("Lemma", "Sense", "Text", "Start", "End"), ("mouse", "1,1", text, "4", "8")),
        (("word", "sense", "left", "keyword", "right"), ("mouse", "1.1", "Two", "mice", "ran")),
        (("word", "sense", "sentence"), ("mouse", "1.1", "Two *mice* ran")),
        (("word", "sense", "context"), ("mouse", "1.1", text)),
    ]
    for header, row in tables:
        unlabelled = (row[0], "", *row[2:])
        path = write(tmp_path / "uses.csv", [row, (), unlabelled], header, delimiter=";")
        assert read_labelled_uses(path, lambda form: form.replace("mice", "mouse")) == wanted


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("mouse", "a", "Two mice ran", 5, 9)], "which is no word"),
        ([("mouse", "a", "Two mice, then", 5, 9)], "which is no word"),
        ([("fama", "a", "famamque", 0, 5), ("tür", "a", "Haustür", 4, 7)], "with two senses"),
        ([("mouse", "a", "Two mice ran", 4, 99)], "which is no word"),
        ([("mouse", "a", "Two mice ran", "", "")], "Put asterisks"),
        ([("mouse", "", "a mouse", 2, 7)], "has no labels"),
        ([("mouse", "a", "a mouse", 2, 7), ("mouse", "a", "no mouse", 3, 8)], "with two senses"),
    ],
)
def test_uses_that_cannot_be_learnt_from_are_refused(rows, message, train, tmp_path):
    table = write(tmp_path / "bad.csv", rows, ("word", "sense", "text", "start", "end"))
    ran = train("model", uses=table)
    assert (ran.status, message in ran.err) == (2, True)
    assert not (tmp_path / "model").exists()


def test_a_wug_folder_s_judgments_give_its_senses(train, tmp_path):
    folder = tmp_path / "wug" / "data" / "mouse"
    folder.mkdir(parents=True)
    rows = [
        (number, 1, text, f"{text.index('mouse')}:{text.index('mouse') + 5}")
        for number, (_, _, text) in enumerate(labelled(9))
    ]
    header = "identifier", "grouping", "context", "indexes_target_token"
    write(folder / "uses.csv", rows, header, delimiter="\t")
    assert "no judgments" in train("model", uses=tmp_path / "wug").err
    judged = [(n, n + 2, 4) for n in range(6)] + [(0, 1, 1), (2, 5, 2), (7, 8, 0)]
    header = "identifier1", "identifier2", "judgment"
    write(folder / "judgments.csv", judged, header, delimiter="\t")
    assert judged_senses(tmp_path / "wug") == {"mouse": {str(n): str(n % 2) for n in range(8)}}
    assert "on 8 uses" in train("model", uses=tmp_path / "wug").out


def test_rewording_keeps_every_label_on_its_word():
    text = "the ships' masts fell as the mice fled"
    spans = {(4, 9): "ship", (11, 16): "mast", (29, 33): "mouse"}
    labels = [Label(*span, lemma, lemma, "1") for span, lemma in spans.items()]
    for seed in range(20):
        shown = reworded(Passage(text, labels), 0.5, True, np.random.default_rng(seed))
        for label, old in zip(shown.labels, labels, strict=True):
            assert shown.text[label.start : label.end] in (old.lemma, text[old.start : old.end])


def test_the_auc_compares_only_uses_of_one_word():
    labels = [Label(0, 1, "", *pair) for pair in ("a1", "a1", "a2", "b1")]
    # The pair with one sense is closer than one of the two others.
    angles = np.array([0, 0.5, 0.7, 0])
    assert pair_auc(np.c_[np.cos(angles), np.sin(angles)], labels) == 0.5
    assert pair_auc(np.eye(2), labels[:2]) is None


def test_the_loss_on_a_case_worked_by_hand():
    labels = [Label(0, 1, "", "a", sense) for sense in "112"]
    vectors = torch.tensor([[1.0, 0], [1, 0], [0, 1]])
    # Every pair is half a cosine on the right side of the border: log(1 + e^-4) for each answer.
    plain = Objective(labels, 2, {}, 0.5)(vectors, labels, [0, 1, 2]).item()
    assert plain == pytest.approx(2 * np.log1p(np.exp(-4)), rel=1e-4)
    glossed = Objective(labels, 2, {"1": np.array([1, 0]), "2": np.array([0, 1])}, 0.5)
    glossed.to_gloss.data = torch.eye(2).flip(0)  # each use chooses the wrong gloss, by 16 nats
    assert glossed(vectors, labels, [0, 1, 2]).item() == pytest.approx(plain + 0.5 * 20, rel=1e-4)


@pytest.mark.parametrize("name", adapters.SHIPPED)
def test_a_shipped_adapter_is_small_and_its_base_is_pinned(name):
    from safetensors import safe_open

    file = Path(adapters.SHIPPED[name])
    assert file.stat().st_size < 12e6
    with safe_open(file, "np") as stored:
        base, commit = json.loads(stored.metadata()["semasia"])["base"]
    assert re.fullmatch(rf"[\w-]+/[\w-]+@{commit}", base)
    assert f"`{commit}`" in file.with_name("README.md").read_text(encoding="utf-8")
