"""An adapter's matrices inside a loaded model: apart while they are trained, merged afterwards."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file


class LowRank(torch.nn.Module):
    """A frozen linear layer, and a change to it that is being trained."""

    def __init__(self, frozen: Any, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        inputs, outputs = frozen.in_features, frozen.out_features
        self.down = torch.nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = torch.nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.frozen(inputs) + inputs @ self.down.T @ self.up.T


def linear_layers(model: Any, lowest: int, highest: int) -> list[str]:
    """The names of the linear maps in a range of the model's layers, which count from 0."""
    numbers = set(map(str, range(lowest, highest)))
    return [
        name
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear)
        and next(filter(str.isdigit, name.split(".")), None) in numbers
    ]


def merge(model: Any, adapter: Path) -> None:
    """Add the changes to the model's own weights, after which they cost no time."""
    tensors = load_file(adapter)
    with torch.no_grad():
        for name, layer in model.named_modules():
            if f"{name}.up" in tensors:
                layer.weight += tensors[f"{name}.up"].float() @ tensors[f"{name}.down"].float()
