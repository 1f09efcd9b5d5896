"""Word-in-context models: a public base model and an adapter, the small file that training leaves.

An adapter holds two thin matrices, `down` and `up`, for each linear layer that it changes (Hu et
al. 2022, LoRA). Its metadata names the format, the base model and the `Shape`.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
import numpy as np

from semasia.encoders.checkpoints import Checkpoint, first_line, locate
from semasia.encoders.settings import Shape
from semasia.support.errors import SemasiaError, require
from semasia.support.hashing import digest, file_digest

FILE = "adapter.safetensors"
SHIPPED = {
    name: Path(__file__).parent / "weights" / f"{name}.safetensors"
    for name in ("meaning", "meaning-fast")
}
_FORMAT = 1


@dataclass(frozen=True)
class Model:
    """A base model, and its adapter if it has been trained."""

    name: str
    base: Checkpoint
    shape: Shape
    adapter: Path | None = None

    @property
    def revision(self) -> str:
        """Changes with the weights of either."""
        if self.adapter is None:
            return self.base.revision
        return digest(self.base.revision, file_digest(self.adapter))


def adapter_of(name: str) -> Path | None:
    """The adapter that comes with semasia under this name, or that in the folder `name`."""
    own = Path(name).expanduser() / FILE
    if name not in SHIPPED and own.with_name("training.json").is_file() and not own.is_file():
        raise SemasiaError(f"The training in {name} is unfinished. Repeat its command to carry on.")
    return SHIPPED.get(name) or (own if own.is_file() else None)


def find(name: str) -> Model:
    """A trained model, or any other encoder in the shape from which training would start."""
    file = adapter_of(name)
    if file is None:
        base = locate(name)
        layers = max(base.depth - 1, 1)  # the last layer serves to predict masked pieces
        return Model(name, base, Shape(layers=layers, frozen=layers // 3))
    require("encoders", "torch", "transformers", purpose="Running an encoder")
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(file, "np") as stored:
            about = json.loads((stored.metadata() or {})["semasia"])
        if about["format"] > _FORMAT:
            raise SemasiaError(f"{file} is from a newer semasia. Upgrade it to use this model.")
        shape = msgspec.convert(about["shape"], Shape)
        base_name, revision = msgspec.convert(about["base"], tuple[str, str])
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise SemasiaError(
            f"{file} is damaged or not from `semasia train` ({first_line(error)}). Copy or train "
            "the model again."
        ) from error
    base = locate(base_name)
    if base.revision != revision:
        raise SemasiaError(
            f"The model '{name}' was trained over other weights than {base_name} holds now. "
            "Restore that folder, or train again."
        )
    return Model(name, base, shape, file)


def save(weights: Mapping[str, np.ndarray], start: Model, file: Path) -> None:
    """Write an adapter, with its base pinned."""
    from safetensors.numpy import save as serialised

    about = {
        "format": _FORMAT,
        "base": [start.base.pinned_name, start.base.revision],
        "shape": asdict(start.shape),
    }
    halved = {name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()}
    draft = file.with_suffix(".draft")
    draft.write_bytes(serialised(halved, {"semasia": json.dumps(about)}))
    draft.replace(file)
