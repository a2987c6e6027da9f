"""Run an encoder's frozen projections in 8-bit integers on an x86 CPU, where they take half the time.

Each token has a scale of its own, so a result does not depend on what else is in the batch.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

# Without VNNI, oneDNN adds two products in 16 bits, and full 8-bit weights would overflow them.
_LARGEST_WEIGHT, _LARGEST_INPUT, _ZERO = 63, 127, 128
# A few channels are twenty times as large as the others. These sentences show which.
CALIBRATION = (
    "Биыл Атырау облысында жол жөндеуге 2,5 млрд теңге бөлінді.",
    "Министрдің айтуынша, 2021 жылы «Нұрлы жер» бағдарламасымен 140 мыңнан астам отбасы баспаналы болмақ.",
    "Өткен тәулікте Алматыда 37 адам ауруханадан жазылып шықты, ал науқастар саны 12%-ға азайды.",
)


class _Matrix:
    def __init__(self, weight: Tensor) -> None:
        self._scales = weight.abs().amax(1) / _LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        whole = (weight / self._scales[:, None]).round_().to(torch.int8).contiguous()
        self._weight = torch.ops.onednn.qlinear_prepack(whole, None)

    def times(self, rows: Tensor, bias: Tensor) -> Tensor:
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = largest.clamp_(min=1e-20) / _LARGEST_INPUT
        whole = torch.addcdiv(torch.tensor(_ZERO + 0.5), rows, scales).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, self._weight, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(bias, products, scales, out=products)


class _Product(torch.autograd.Function):
    """The gradient passes back through the transposed weights, in integers too."""

    @staticmethod
    def forward(context: Any, rows: Tensor, bias: Tensor, weight: _Matrix, transposed: _Matrix) -> Tensor:
        context.transposed = transposed
        return weight.times(rows, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        return context.transposed.times(gradient.contiguous(), torch.zeros(())), None, None, None


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, inputs: Tensor, *, for_training: bool = False) -> None:
        """`inputs` are typical ones. Their mean goes into the bias, and half of their spread into the weights."""
        super().__init__()
        mean = inputs.mean(0)
        spread = (inputs - mean).abs().amax(0)
        self._smoothing = (spread.clamp(min=float(spread.median())) / spread.median()).rsqrt()
        self._shift = -mean * self._smoothing
        self._bias = linear(mean[None])[0]
        weight = linear.weight / self._smoothing
        self._matrices = _Matrix(weight), _Matrix(weight.T) if for_training else None

    def forward(self, inputs: Tensor) -> Tensor:
        rows = torch.addcmul(self._shift, inputs.flatten(0, -2), self._smoothing)
        products: Tensor = _Product.apply(rows, self._bias, *self._matrices)  # type: ignore[no-untyped-call]
        return products.view(*inputs.shape[:-1], -1)


@torch.no_grad()
def to_int8(layers: nn.Module, calibrate: Callable[[], object], *, for_training: bool = False) -> None:
    """`calibrate` runs the model on `CALIBRATION`. An adapter stays as it is, and so does all on another device."""
    if not (torch.backends.cpu.get_cpu_capability().startswith("AVX") and next(layers.parameters()).is_cpu):
        return
    linears = {m: name for name, m in layers.named_modules() if isinstance(m, nn.Linear) and "lora_" not in name}
    seen: dict[nn.Module, list[Tensor]] = {linear: [] for linear in linears}
    for linear in linears:
        linear.register_forward_pre_hook(lambda module, inputs: seen[module].append(inputs[0].flatten(0, -2)))
    calibrate()
    for linear, name in linears.items():
        layers.set_submodule(name, Int8Linear(linear, torch.cat(seen[linear]), for_training=for_training))
