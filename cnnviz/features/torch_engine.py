"""Run a PyTorch model and see every operation in it, through `hooks.Operations`."""

import copy
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from cnnviz import hooks
from cnnviz.features import graph
from cnnviz.features.graph import Kind, Off, Op, Window

_ACTIVATIONS = {
    "relu": "ReLU", "relu6": "ReLU6", "hardtanh": "HardTanh", "leaky_relu": "Leaky ReLU", "prelu": "PReLU",
    "elu": "ELU", "selu": "SELU", "gelu": "GELU", "silu": "SiLU", "mish": "Mish", "tanh": "tanh",
    "sigmoid": "sigmoid", "hardsigmoid": "HardSigmoid", "hardswish": "HardSwish",
}  # fmt: skip
_FUNCTIONS: dict[Kind, str] = {
    "add": "add iadd radd",
    "multiply": "mul imul rmul",
    "concat": "cat concat",
    "same": "dropout dropout2d contiguous clone to float detach",
    "reshape": "flatten view reshape",
    "local": "permute sub rsub div truediv neg pow sqrt exp clamp layer_norm rms_norm chunk split getitem expand_as "
    "unflatten unsqueeze squeeze transpose linear local_response_norm",
}
_KINDS = {name: kind for kind, names in _FUNCTIONS.items() for name in names.split()}
_PARAMETERS = {
    "conv2d": "weight bias stride padding dilation",
    "linear": "weight bias",
    "batch_norm": "running_mean running_var weight bias training momentum eps",
    "max_pool2d": "kernel_size stride padding dilation",
    "avg_pool2d": "kernel_size stride padding",
    "hardtanh": "min_val max_val",
    "mean": "dim",
    "pad": "pad",
    "interpolate": "size scale_factor mode",
}


class _Enough(Exception):
    """Ends a pass that has given everything wanted."""


class TorchEngine:
    has_gradients = True

    def __init__(self, model: nn.Module, shape: tuple[int, int, int]) -> None:
        self.model = model
        self.ops = [Op("input", "input", (), shape)]
        x, values = torch.zeros(1, *shape), 0

        def note(call: hooks.Call, result: Tensor) -> None:
            nonlocal values
            graph.check_size(values := values + result.numel())
            self.ops.append(_describe(call, result, inside[-1]))

        operations = hooks.Operations(x, note)
        outputs: dict[str, list[int | None]] = {name: [] for name, _module in model.named_modules()}

        def note_output(name: str, output: Tensor) -> None:
            outputs[name].append(operations.number_of(output))

        listeners = {name: partial(note_output, name) for name in outputs}
        with torch.no_grad(), hooks.scopes(model) as inside, hooks.intercept(model, listeners), operations:
            model(x)
        self.modules = {name: calls[0] for name, calls in outputs.items() if len(calls) == 1 and calls[0]}

    def run(self, x: Tensor, wanted: Collection[int], off: Off, finish: bool) -> tuple[dict[int, Tensor], Any]:
        """If x requires a gradient, the results stay in the graph."""
        kept, output, last = {0: x}, None, max(wanted, default=0)
        x = x.clone()  # a model may change its input

        def visit(call: hooks.Call, result: Tensor) -> Tensor | None:
            if call.number in off:
                result[:, list(off[call.number])] = 0
            if call.number not in wanted:
                return None
            kept[call.number] = result if result.requires_grad else result.clone()
            if call.number == last and not finish:
                raise _Enough
            return result.clone() if result.requires_grad else None  # an in-place ReLU may come next

        with torch.set_grad_enabled(x.requires_grad), suppress(_Enough), hooks.Operations(x, visit):
            output = self.model(x)
        return kept, output

    def randomised(self) -> "TorchEngine":
        model, seeded = copy.deepcopy(self.model), torch.Generator().manual_seed(0)
        for module in model.modules():
            if isinstance(module, nn.BatchNorm2d | nn.LayerNorm | nn.GroupNorm):
                module.reset_parameters()
            elif isinstance(module, nn.Conv2d | nn.Linear):
                nn.init.kaiming_uniform_(module.weight, nonlinearity="relu", generator=seeded)
                if module.bias is not None:
                    nn.init.zeros_(module.bias)
        channels, height, width = self.ops[0].shape
        return TorchEngine(model, (channels, height, width))


def _describe(call: hooks.Call, result: Tensor, module: str) -> Op:
    function = call.function.strip("_")
    given = dict(zip(_PARAMETERS.get(function, "").split(), call.args[1:], strict=False)) | call.kwargs
    name = f"{module}.{function}".lstrip(".")

    def op(kind: Kind, name: str = name, **details: Any) -> Op:
        return Op(name, kind, call.sources, tuple(result.shape[1:]), **details)

    def parameters() -> dict[str, Any]:
        return {key: given[key].detach() for key in ("weight", "bias") if given.get(key) is not None}

    match function:
        case "conv2d" if len(call.sources) == 1:
            return op("conv", module, windows=_windows(given["weight"].shape[2:], given, 1), **parameters())
        case "linear" if result.ndim == 2 and len(call.sources) == 1:
            return op("dense", module, **parameters())
        case "batch_norm" if given["running_mean"] is not None:
            statistics = given["running_mean"], given["running_var"], given.get("weight"), given.get("bias")
            return op("batch_norm", **graph.scale_and_shift(*statistics, given.get("eps", 1e-5)))
        case "max_pool2d" | "avg_pool2d":
            windows = _windows(given["kernel_size"], given, given["kernel_size"])
            return op("pool", _pool_name(module, name), variant=function[:3], windows=windows)
        case "adaptive_avg_pool2d" | "adaptive_max_pool2d":
            unchanged = result.shape == call.args[0].shape
            return op("same") if unchanged else op("pool", _pool_name(module, name), variant=function[9:12])
        case "mean" if call.args[0].ndim == 4 and given.get("dim") in ((2, 3), [2, 3], (-2, -1), [-2, -1]):
            return op("pool", variant="avg")
        case "pad" if len(given["pad"]) == 4:
            return op("pad", windows=(Window(p=given["pad"][2]), Window(p=given["pad"][0])))
        case "interpolate":
            return op("resize", variant=given.get("mode", "nearest"))
        case "hardtanh" if (given.get("min_val"), given.get("max_val")) == (0, 6):
            return op("activation", variant="ReLU6")
        case _ if function in _ACTIVATIONS:
            return op("activation", variant=_ACTIVATIONS[function])
    return op(_KINDS.get(function, "global"))


def _pool_name(module: str, name: str) -> str:
    """The module's name if the module is the pool, as in `maxpool` or `features.4`."""
    last = module.rpartition(".")[2]
    return module if "pool" in last.lower() or last.isdigit() else name


def _windows(size: Any, given: dict[str, Any], usual_stride: Any) -> tuple[Window, ...]:
    def pair(value: Any) -> list[int]:
        return [value, value] if isinstance(value, int) else [value[0], value[-1]]

    sizes, dilations, padding = pair(size), pair(given.get("dilation", 1)), given.get("padding", 0)
    if isinstance(padding, str):
        padding = [(f - 1) * d // 2 * (padding == "same") for f, d in zip(sizes, dilations, strict=True)]
    return tuple(map(Window, sizes, pair(given.get("stride") or usual_stride), pair(padding), dilations))
