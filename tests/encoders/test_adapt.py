import signal

import pytest
import torch
from safetensors.torch import load_file
from toy import PERIODS, command, planted, write_jsonl

from semasia.encoders.training import Trainer


@pytest.fixture
def adapt(tmp_path, capsys):
    source = write_jsonl(tmp_path / "texts.jsonl", planted(documents=6, sentences=20))

    def run(model, out, *more):
        settings = ["--length", 24, "--max-steps", 12, "--epochs", 2, "--learning-rate", 0.003]
        places = ["--model", model, "--out", tmp_path / out]
        return command(capsys, "adapt", source, *places, *settings, "--jobs", 1, *more)

    return run


def test_training_lowers_the_loss_and_gives_a_model_for_any_recipe(adapt, xlmr, tmp_path, capsys):
    ran = adapt(xlmr, "model")
    before, after = (float(word) for word in ran.out.splitlines()[1].split() if word[0].isdigit())
    assert after < before - 0.02
    start = ["compare", tmp_path / "texts.jsonl", "--periods", PERIODS, "--word", "mouse"]
    recipe = ["--recipe", "mbert-token", "--set", f"encoder.model={tmp_path / 'model'}"]
    assert (
        command(capsys, *start, *recipe, "--jobs", 1, "--format", "tsv").rows[0]["status"] == "ok"
    )
    assert not (tmp_path / "model" / "unfinished").exists()


def test_an_interrupted_run_ends_with_the_same_weights(adapt, bert, tmp_path, monkeypatch):
    adapt(bert, "whole")
    take_step = Trainer._fitted

    def interrupt_the_fifth(self, rows, step):
        if step == 4:
            signal.raise_signal(signal.SIGINT)
        return take_step(self, rows, step)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "_fitted", interrupt_the_fifth)
        assert "carries on" in adapt(bert, "broken").err
    assert "5 of them in an earlier run" in adapt(bert, "broken").out
    whole, broken = (load_file(tmp_path / out / "model.safetensors") for out in ("whole", "broken"))
    assert all(torch.equal(whole[name], broken[name]) for name in whole)
    original, trained = (
        load_file(f"{bert}/model.safetensors"),
        "bert.encoder.layer.0.output.dense.weight",
    )
    assert not torch.equal(whole[trained], original[trained])


def test_no_folder_is_overwritten(adapt, bert, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("keep")
    assert "not written by semasia adapt" in adapt(bert, "mine").err
    assert adapt(bert, "model").status == 0
    assert "12 of them in an earlier run" in adapt(bert, "model").out
    assert "other settings" in adapt(bert, "model", "--seed", 1).err


@pytest.mark.parametrize(("room", "message"), [(4, ""), (0, "does not fit in the memory")])
def test_a_batch_is_split_until_it_fits(room, message, adapt, bert, monkeypatch):
    loss, sizes = Trainer._loss, []

    def on_a_small_device(self, rows, random):
        if torch.is_grad_enabled():
            sizes.append(len(rows))
            if len(rows) > room:
                raise torch.OutOfMemoryError
        return loss(self, rows, random)

    monkeypatch.setattr(Trainer, "_loss", on_a_small_device)
    ran = adapt(bert, "model")
    assert (ran.status, message in ran.err, sizes[:3]) == (2 * bool(message), True, [16, 8, 4])
