from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import torch
from torch import nn

from cnnviz import hooks


@pytest.fixture
def model():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(4, 16), nn.ReLU(inplace=True), nn.Linear(16, 1))


def hook_count(model):
    return sum(len(layer._forward_hooks) for layer in model.modules())


@pytest.mark.parametrize("gradients", [False, True])
def test_negative_values_survive_an_in_place_relu(model, gradients):
    x = torch.randn(1, 4)
    with hooks.capture(model, ["0"], gradients=gradients) as outputs:
        model(x)
    assert outputs["0"].min() < 0
    assert torch.equal(outputs["0"], model[0](x))


def test_hooks_go_after_an_error(model):
    with pytest.raises(RuntimeError), hooks.capture(model, ["0", "2"]):
        model(torch.zeros(1, 5))
    with pytest.raises(AttributeError), hooks.capture(model, ["0", "missing"]):
        model(torch.zeros(1, 4))
    assert hook_count(model) == 0


def test_two_visitors_on_one_model_see_only_their_own_pass(model):
    together = Barrier(2)

    def visit(x, silence):
        edits = {"1": torch.zeros_like} if silence else {}
        with hooks.capture(model, ["0"]) as outputs, hooks.intercept(model, edits):
            together.wait()
            answer = model(x)
            together.wait()
        return outputs["0"], answer

    inputs = torch.randn(2, 1, 4)
    with ThreadPoolExecutor(2) as pool:
        (first, plain), (second, silenced) = pool.map(visit, inputs, [False, True])
    assert torch.equal(first, model[0](inputs[0])) and torch.equal(second, model[0](inputs[1]))
    assert torch.equal(plain, model(inputs[0])) and torch.equal(silenced[0], model[2].bias)
