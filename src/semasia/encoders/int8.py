"""A stack's matrix products in 8-bit integers, which a processor does about twice as fast.

Plain dynamic quantisation damages the vectors, because a few dimensions are huge. Here those are
shrunk first (Xiao et al. 2023, SmoothQuant), and each piece has a scale of its own.
"""

import warnings
from typing import Any

import torch

from semasia.support.errors import SemasiaError

_ENGINES = ("onednn", "qnnpack")
_LARGEST_WEIGHT = 63  # without VNNI, products of full bytes overflow
_SMOOTHING = 0.6
# Only to find the huge dimensions, which are the same in any text.
_PROBES = (
    "The old mill by the river was sold in 1874, and nobody has worked there since.",
    "Am nächsten Morgen fuhr sie mit dem Zug in die Stadt, um ihren Bruder zu besuchen.",
    "Вчера мы долго говорили о том, как изменился наш город.",
    "他们在河边建了一座新的学校。",
    "Les prix ont beaucoup augmenté pendant la guerre (voir le tableau 3).",
)


class Int8Linear(torch.nn.Module):
    """Stands in for a frozen linear layer. If `trainable`, gradients pass through it."""

    def __init__(self, layer: torch.nn.Linear, inputs: torch.Tensor, trainable: bool) -> None:
        super().__init__()
        self.in_features, self.out_features = layer.in_features, layer.out_features
        weight = layer.weight.detach()
        sizes = (inputs.square().mean(0).sqrt() + inputs.abs().amax(0) / 4).clamp_min(1e-3)
        excess = (sizes / sizes.median()).clamp_min(1) ** _SMOOTHING
        self.shrink = 1 / excess
        self.packed, lost = _packed(weight * excess)
        self.bias = lost @ (inputs.mean(0) * self.shrink)
        if layer.bias is not None:
            self.bias += layer.bias.detach()
        self.transposed = _packed(weight.T.contiguous())[0] if trainable else None

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return _Product.apply(inputs, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, layer: Int8Linear) -> torch.Tensor:
        context.layer = layer
        return _times(inputs * layer.shrink, layer.packed).add_(layer.bias)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _times(gradients[0], context.layer.transposed), None


def quantise(model: Any, tokenizer: Any, trainable: bool = False) -> None:
    """Replace the linear layers of a float32 model on the processor."""
    seen: dict[str, list[torch.Tensor]] = {}
    hooks = [
        layer.register_forward_pre_hook(
            lambda _, given, name=name: seen.setdefault(name, []).append(given[0].flatten(0, -2))
        )
        for name, layer in model.named_modules()
        if isinstance(layer, torch.nn.Linear) and not name.startswith("pooler")
    ]
    longest = getattr(model.config, "max_position_embeddings", 512) - 2
    with torch.no_grad():
        for text in _PROBES:
            model(tokenizer(text, return_tensors="pt")["input_ids"][:, :longest])
    for hook in hooks:
        hook.remove()
    for name, inputs in seen.items():
        layer = Int8Linear(model.get_submodule(name), torch.cat(inputs), trainable)
        model.set_submodule(name, layer)


def _times(rows: torch.Tensor, packed: Any) -> torch.Tensor:
    peaks = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
    peaks.clamp_min_(1e-20)
    return torch.ops.quantized.linear_dynamic(rows / peaks, packed, False).mul_(peaks)


def _packed(weight: torch.Tensor) -> tuple[Any, torch.Tensor]:
    """The matrix as the processor wants it, and what rounding took from it."""
    backend: Any = torch.backends.quantized
    usable = [name for name in _ENGINES if name in backend.supported_engines]
    if not usable:
        raise SemasiaError("This build of torch cannot compute in int8. Choose float32.")
    steps = weight.abs().amax(1).clamp_min(1e-8).double() / _LARGEST_WEIGHT
    before, backend.engine = backend.engine, usable[0]
    try:
        with warnings.catch_warnings(action="ignore"):  # torch means to move these elsewhere
            zeros = torch.zeros(len(weight), dtype=torch.long)
            rounded = torch.quantize_per_channel(weight, steps, zeros, 0, torch.qint8)
            return torch.ops.quantized.linear_prepack(rounded, None), weight - rounded.dequantize()
    finally:
        if before in backend.supported_engines:
            backend.engine = before
