"""Loads a checkpoint into torch, on the best device there is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from semasia.encoders.checkpoints import Checkpoint, first_line
from semasia.support.errors import SemasiaError, some

# Families with nothing after their last layer, so that a shorter stack gives the same states.
_CUTTABLE = {"bert", "camembert", "deberta-v2", "distilbert", "electra", "roberta", "xlm-roberta"}
_POSITIONS_FROM_TWO = {
    *("camembert", "data2vec-text", "ibert", "longformer", "luke", "mpnet", "roberta"),
    *("roberta-prelayernorm", "xlm-roberta", "xlm-roberta-xl", "xmod"),
}


def choose_device(name: str) -> torch.device:
    """The device called `name`; `auto` is CUDA or MPS where present, and otherwise the CPU."""
    if name == "auto":
        if torch.cuda.is_available():
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise SemasiaError(
            f"The device '{name}' cannot be used ({first_line(error)}). Choose auto or cpu."
        ) from error


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """For `auto`, bfloat16 only where the hardware has it: emulated, it is slower than float32.

    float16 is never chosen, since some models overflow in it. int8 starts from float32.
    """
    if precision == "int8":
        if device.type != "cpu":
            raise SemasiaError(
                f"The precision int8 is for processors, and the device is {device}. Choose the "
                "precision auto or the device cpu."
            )
        return torch.float32
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def choose_precision(precision: str, device: str) -> str:
    """What `auto` comes to on this machine, or `fastest`, which also considers int8."""
    if precision not in ("auto", "fastest"):
        return precision
    chosen = choose_device(device)
    dtype = choose_dtype("auto", chosen)
    has_int8 = chosen.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if precision == "fastest" and dtype == torch.float32 and has_int8:
        return "int8"
    return str(dtype).removeprefix("torch.")


def is_out_of_memory(error: RuntimeError) -> bool:
    """Apple's MPS raises a plain RuntimeError."""
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error).lower()


def out_of_memory(device: torch.device) -> SemasiaError:
    """The error for when not even one passage fits."""
    return SemasiaError(
        f"The model does not fit in the memory of {device}. Close other programs that use it, or "
        "choose a smaller model or the device cpu."
    )


def explained(error: RuntimeError, device: torch.device) -> Exception:
    """`out_of_memory` if that is the cause, and otherwise the error itself."""
    return out_of_memory(device) if is_out_of_memory(error) else error


@contextmanager
def threads(count: int | None) -> Iterator[None]:
    """Hold torch to `count` threads for a while, and leave the caller's setting as it was."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    with _reading(checkpoint):
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            checkpoint.folder, trust_remote_code=False
        )
    if not tokenizer.is_fast:
        raise SemasiaError(
            f"The tokenizer of '{checkpoint.name}' does not say where its pieces are in the text. "
            "Choose a model that comes with a tokenizer.json."
        )
    return tokenizer


def load_stack(checkpoint: Checkpoint, top: int, dtype: torch.dtype) -> Any:
    """The encoder, without the layers above `top` where its family allows that."""
    with _reading(checkpoint):
        config = transformers.AutoConfig.from_pretrained(checkpoint.folder, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise SemasiaError(
            f"'{checkpoint.name}' is an encoder-decoder model. Choose an encoder like BERT, "
            "RoBERTa or XLM-R."
        )
    if config.model_type in _CUTTABLE:
        config.num_hidden_layers = max(top, 1)
    model, missing = _load(transformers.AutoModel, checkpoint, config=config, dtype=dtype)
    if missing := [name for name in missing if not name.startswith("pooler.")]:
        raise SemasiaError(
            f"The weights of '{checkpoint.name}' lack {some(missing, 2)}, so they are not those "
            "that its config.json describes. Download or save the model again."
        )
    return model.eval()


def load_masked_model(checkpoint: Checkpoint) -> Any:
    """The encoder with a head that predicts masked pieces: its own, or else an untrained one."""
    return _load(transformers.AutoModelForMaskedLM, checkpoint, dtype=torch.float32)[0]


def load_with_head(checkpoint: Checkpoint, dtype: torch.dtype) -> tuple[Any, list[str]]:
    """The same in any precision, and the names of the weights that the checkpoint lacks."""
    return _load(transformers.AutoModelForMaskedLM, checkpoint, dtype=dtype)


def longest_input(config: Any, tokenizer: Any) -> int:
    """Pieces the model can read at once. RoBERTa's family keeps two positions for itself."""
    positions = getattr(config, "max_position_embeddings", 512)
    stated = tokenizer.model_max_length
    if config.model_type in _POSITIONS_FROM_TWO:
        return min(stated, positions - 2)
    return stated if stated <= positions else positions - 2


@contextmanager
def quiet() -> Iterator[None]:
    """Silence the library's bars, and its report of the layers we left out on purpose."""
    log = transformers.logging
    verbosity, bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(verbosity)
        if bars:
            log.enable_progress_bar()


def _load(kind: Any, checkpoint: Checkpoint, **options: Any) -> tuple[Any, list[str]]:
    with _reading(checkpoint):
        model, report = kind.from_pretrained(
            checkpoint.folder,
            trust_remote_code=False,
            weights_only=True,
            output_loading_info=True,
            **options,
        )
    return model, sorted(report["missing_keys"])


@contextmanager
def _reading(checkpoint: Checkpoint) -> Iterator[None]:
    try:
        with quiet():
            yield
    except Exception as error:  # Each file format fails with an error class of its own.
        raise SemasiaError(
            f"Cannot load the model '{checkpoint.name}' ({first_line(error)}). If its files are "
            "damaged, get them again; a model that needs its own code is never run."
        ) from error
