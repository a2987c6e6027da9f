"""Run an encoder's projections in 8-bit integers on an x86 CPU, where they take half the time.

Each token has a scale of its own, so a result does not depend on what else is in the batch.
"""

from collections.abc import Callable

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


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, inputs: Tensor) -> None:
        """`inputs` are typical ones. Their mean goes into the bias, and half of their spread into the weights."""
        super().__init__()
        mean = inputs.mean(0)
        spread = (inputs - mean).abs().amax(0)
        self._smoothing = (spread.clamp(min=float(spread.median())) / spread.median()).rsqrt()
        self._shift = -mean * self._smoothing
        self._bias = linear(mean[None])[0]
        weight = linear.weight / self._smoothing
        self._scales = weight.abs().amax(1) / _LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._weight = torch.ops.onednn.qlinear_prepack(
            weight.div_(self._scales[:, None]).round_().to(torch.int8), None
        )

    def forward(self, inputs: Tensor) -> Tensor:
        rows = torch.addcmul(self._shift, inputs.flatten(0, -2), self._smoothing)
        scales = (
            torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-6) / _LARGEST_INPUT
        )
        whole = rows.div_(scales).add_(_ZERO + 0.5).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, self._weight, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, products, scales, out=products).view(*inputs.shape[:-1], -1)


@torch.no_grad()
def to_int8(layers: nn.Module, calibrate: Callable[[], object]) -> None:
    """`calibrate` runs the model on `CALIBRATION`. On any other device, the layers stay as they are."""
    if not (torch.backends.cpu.get_cpu_capability().startswith("AVX") and next(layers.parameters()).is_cpu):
        return
    linears = {module: name for name, module in layers.named_modules() if isinstance(module, nn.Linear)}
    seen: dict[nn.Module, list[Tensor]] = {linear: [] for linear in linears}
    for linear in linears:
        linear.register_forward_pre_hook(lambda module, inputs: seen[module].append(inputs[0].flatten(0, -2)))
    calibrate()
    for linear, name in linears.items():
        layers.set_submodule(name, Int8Linear(linear, torch.cat(seen[linear])))
