import pytest
import torch
from torch import nn

from keste.extraction.int8 import Int8Linear, to_int8


def test_it_is_close_despite_large_channels_and_the_same_in_any_batch():
    torch.manual_seed(0)
    layers, inputs = nn.Sequential(nn.Linear(256, 64)), torch.randn(4, 50, 256)
    inputs[..., :3] = inputs[..., :3] * 20 + 40
    with torch.no_grad():
        exact = layers(inputs)
        to_int8(layers, lambda: layers(inputs[:1]))
        if not isinstance(layers[0], Int8Linear):
            pytest.skip("this processor has no AVX2")
        assert 0 < (layers(inputs) - exact).std() < 0.02 * exact.std()
        assert torch.equal(layers(inputs)[1, :7], layers(inputs[1:2, :7])[0])


def test_a_gradient_passes_through_it():
    torch.manual_seed(0)
    layers, inputs = nn.Sequential(nn.Linear(256, 64)), torch.randn(50, 256, requires_grad=True)
    (exact,) = torch.autograd.grad(layers(inputs).square().sum(), inputs)
    to_int8(layers, lambda: layers(inputs), for_training=True)
    (gradient,) = torch.autograd.grad(layers(inputs).square().sum(), inputs)
    assert (gradient - exact).std() < 0.05 * exact.std()
