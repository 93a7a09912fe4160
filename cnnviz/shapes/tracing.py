"""Follow a PyTorch module's forward pass without computing it.

Tensors live on the meta device, which has shapes and no numbers. The common operations do not even go there, because
its checks are slow: their shapes come from the same arithmetic as an editable network's. PyTorch keeps function modes
for each thread, so nothing here touches another visitor's models.
"""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from cnnviz.errors import UserError
from cnnviz.hooks import tensors_in
from cnnviz.i18n import _
from cnnviz.shapes import layers, sizes, windows
from cnnviz.shapes.recorder import Recorder, Value
from cnnviz.shapes.sizes import Shape
from cnnviz.shapes.table import Table

_META = torch.device("meta")
_INITIALISERS = {
    "uniform_", "normal_", "kaiming_uniform_", "constant_", "fill_", "zero_", "erfinv_", "mul_", "add_", "div_",
    "clamp_", "copy_",
}  # fmt: skip
_FACTORIES = {"empty", "zeros", "ones", "full", "rand", "randn", "arange", "linspace", "eye"}
_ACTIVATIONS = {*layers.ACTIVATIONS, "leaky_relu", "hardtanh", "celu", "prelu"} - {"softmax"}
_ARITHMETIC = {"add", "sub", "mul", "div", "truediv", "pow", "maximum", "minimum", "addcmul", "where", "masked_fill"}
_UNARY = {"neg", "abs", "exp", "log", "sqrt", "rsqrt", "square", "clamp", "clamp_min", "sin", "cos", "erf"}
_UNCHANGED = {"contiguous", "clone", "detach", "to", "float", "type", "type_as"}
_RESHAPES = {"view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "view_as", "reshape_as"}
_SLICES = {"getitem", "chunk", "split", "unbind", "narrow", "pad", "expand", "expand_as", "tensor_split"}
_REDUCTIONS = {"mean", "sum", "amax", "var", "std", "norm", "linalg_vector_norm"}
_SLIDING = re.compile(r"(conv|conv_transpose|max_pool|avg_pool|adaptive_max_pool|adaptive_avg_pool)([123])d")
_ARGUMENTS = {
    "conv": ("weight", "bias", "stride", "padding", "dilation", "groups"),
    "conv_transpose": ("weight", "bias", "stride", "padding", "output_padding", "groups", "dilation"),
    "max_pool": ("kernel_size", "stride", "padding", "dilation", "ceil_mode"),
    "avg_pool": ("kernel_size", "stride", "padding", "ceil_mode"),
}


class Weightless(TorchFunctionMode):
    """Modules made inside it get weights without numbers, and skip initialising them."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        if name in ("empty", "rand", "randn"):  # other tensors stay real: constructors read widths out of them
            return torch.empty(*args, **kwargs | {"device": _META})
        if name in _INITIALISERS and (tensor := args[0] if args else kwargs["tensor"]).is_meta:
            return tensor
        if (
            len(args) > 1 and name != "size"
        ):  # some constructors try a picture on their layers, to learn their own channels
            args, kwargs = _on_one_device(args, kwargs)
        return func(*args, **kwargs)


def trace(model: nn.Module, shape: Shape, forward: Callable[[Tensor], object] | None = None, advice: str = "") -> Table:
    """The table of `model` on one example. If it cannot take that shape, the last row says why, then `advice`."""
    weights = {id(parameter): tuple(parameter.shape) for parameter in model.parameters()}
    tracer = _Tracer(Recorder(shape), weights)
    with ExitStack() as cleanup, torch.no_grad():
        for name, module in model.named_modules():
            cleanup.callback(tracer.follow(name, module))
        try:
            x = tracer.tensor(tracer.recorder.input)
            with tracer:
                (forward or model)(x)
        except Exception as error:  # a model's own checks raise what they like
            said = str(error).partition("\n")[0][:200].rstrip(".")
            reason = error if isinstance(error, UserError) else _("PyTorch says: {reason}.").format(reason=said)
            tracer.recorder.fail(tracer.name("forward"), f"{reason} {advice}".strip())
            return tracer.recorder.table()
    return tracer.recorder.table(tuple(weights.items()))


def _on_one_device(args: Any, kwargs: dict) -> tuple[Any, dict]:
    if len({tensor.is_meta for tensor in tensors_in([*args, *kwargs.values()])}) < 2:
        return args, kwargs
    return _on_meta(args), {key: _on_meta(item) for key, item in kwargs.items()}


def _on_meta(thing: Any) -> Any:
    if type(thing) in (list, tuple):
        return type(thing)(map(_on_meta, thing))
    return thing.to(_META) if isinstance(thing, Tensor) else thing


def _as_tuple(value: Any) -> Any:
    return value if isinstance(value, str) else tuple(value) if isinstance(value, tuple | list) else (value,)


class _Tracer(TorchFunctionMode):
    def __init__(self, recorder: Recorder, weights: dict[int, Shape]) -> None:
        super().__init__()
        self.recorder, self._weights = recorder, weights
        self._values: dict[int, tuple[Tensor, Value]] = {}  # holding the tensor keeps its id its own
        self._inside: list[tuple[str, bool]] = [("", False)]

    def follow(self, name: str, module: nn.Module) -> Callable[[], object]:
        """Note when the module is running, until the result is called. This is quicker than a pair of hooks."""
        forward, place = module.forward, (name, not module._modules)

        def followed(*args: Any, **kwargs: Any) -> Any:
            self._inside.append(place)
            result = forward(*args, **kwargs)
            self._inside.pop()  # not after an error, whose row takes the name
            return result

        vars(module)["forward"] = followed
        return partial(vars(module).pop, "forward")

    def name(self, operation: str) -> str:
        module, is_leaf = self._inside[-1]
        return module if is_leaf and module else f"{module}.{operation}".lstrip(".")

    def tensor(self, value: Value) -> Tensor:
        tensor = torch.empty(value.shape, device=_META)
        self._values[id(tensor)] = tensor, value
        return tensor

    def _value(self, tensor: Tensor) -> Value:
        if known := self._values.get(id(tensor)):
            return known[1]
        shape = tuple(tensor.shape)
        return Value(shape, weights=((id(tensor), shape),) if id(tensor) in self._weights else ())

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        operation, kwargs = getattr(func, "__name__", "").strip("_"), kwargs or {}
        if operation in ("get", "dim", "size", "numel"):
            return func(*args, **kwargs)
        if operation in _FACTORIES and not (args and isinstance(args[0], Tensor)):
            return func(*args, **kwargs | {"device": _META})
        if operation[1:] in _ARITHMETIC and operation[0] in "ir":  # in place, or reflected
            operation = operation[1:]
        operands = [self._value(tensor) for tensor in tensors_in([*args, *kwargs.values()])]
        if not operands:
            return func(*args, **kwargs)
        if value := self._by_arithmetic(operation, operands, args, kwargs):
            return self.tensor(value)
        args, kwargs = _on_one_device(args, kwargs)
        result = func(*args, **kwargs)
        outputs = list(tensors_in([args[0] if operation == "setitem" else result]))
        for tensor in outputs if operation in _SLICES else outputs[:1]:
            value = self._by_result(operation, operands, tuple(tensor.shape), args, kwargs)
            self._values[id(tensor)] = tensor, value
        return result

    def _by_arithmetic(self, operation: str, operands: list[Value], args: Any, kwargs: dict) -> Value | None:
        record, name, x = self.recorder, self.name(operation), operands[0]
        if x.row is None and not operation.startswith(("linear", "conv")):
            return None
        if sliding := _SLIDING.fullmatch(operation):
            return self._sliding(name, sliding[1], int(sliding[2]), operands, args, kwargs)
        if operation == "linear":
            return record.dense(name, x, operands[1:], *reversed(operands[1].shape))
        if operation == "batch_norm" and not kwargs.get("training"):
            return record.combine(name, "batch_norm", operands, x.shape)
        if operation in _ACTIVATIONS:
            return record.combine(name, "activation", operands, x.shape, operation.replace("_", ""))
        if operation.startswith("dropout"):
            return record.combine(name, "dropout", operands, x.shape)
        if operation in ("add", "mul"):
            shapes = {value.shape for value in operands}
            return self._pointwise(operation, operands, np.broadcast_shapes(*shapes) if len(shapes) > 1 else x.shape)
        return None

    def _pointwise(self, operation: str, operands: list[Value], shape: Shape) -> Value:
        kind = {"cat": "concat", "concat": "concat", "add": "add", "mul": "multiply"}.get(operation, "other")
        return self.recorder.combine(self.name(operation), kind, operands, shape, operation * (kind == "other"))

    def _sliding(
        self, name: str, family: str, directions: int, operands: list[Value], args: Any, kwargs: dict
    ) -> Value:
        x, mode = operands[0], "max" if "max" in family else "average"
        sides = x.shape[-directions:]
        given = dict(zip(_ARGUMENTS.get(family, ("output_size",)), args[1:], strict=False)) | kwargs
        if family.startswith("adaptive"):
            wanted = sizes.spread(_as_tuple(given["output_size"]), directions)
            return self.recorder.pool_to(name, x, tuple(m or n for m, n in zip(wanted, sides, strict=True)), mode)
        is_pool = family.endswith("pool")
        f = _as_tuple(given["kernel_size"]) if is_pool else operands[1].shape[2:]
        slides = windows.over(
            sides,
            f,
            _as_tuple(given.get("stride") or (f if is_pool else 1)),
            _as_tuple(given.get("padding", 0)),
            _as_tuple(given.get("dilation", 1)),
            ceil=bool(given.get("ceil_mode")),
            extras=_as_tuple(given.get("output_padding", 0)) if family == "conv_transpose" else None,
        )
        return self.recorder.window(name, x, slides, mode if is_pool else "", operands[1:], given.get("groups", 1))

    def _by_result(self, operation: str, operands: list[Value], shape: Shape, args: Any, kwargs: dict) -> Value:
        record, name, x = self.recorder, self.name(operation), operands[0]
        rank, dim = len(x.shape), kwargs.get("dim", args[1] if len(args) > 1 else None)
        if operation in ("matmul", "bmm", "mm") and min(rank, len(operands[1].shape)) > 1:
            return record.product(name, x, operands[1], shape)
        if operation == "einsum" and len(operands) == 2:
            return record.other(name, operands, shape, operation, _einsum_cost(args[0], operands))
        if all(value.row is None for value in operands):
            return record.combine(name, "other", operands, shape)
        if operation in _UNCHANGED:
            return x
        if operation in _RESHAPES or (operation == "getitem" and math.prod(shape) == math.prod(x.shape)):
            return x if shape == x.shape else record.reshape(name, x, shape)
        if operation in _SLICES:
            return x.sliced(shape)
        if operation == "permute":
            return x.permuted(kwargs.get("dims") or (args[1:] if isinstance(args[1], int) else args[1]))
        if operation == "transpose" and len(args) == 3:
            order = list(range(rank))
            order[args[1]], order[args[2]] = order[args[2]], order[args[1]]
            return x.permuted(order)
        if operation in _ARITHMETIC | _UNARY | {"cat", "concat"}:
            return self._pointwise(operation, operands, shape)
        if operation in _REDUCTIONS:
            dim = kwargs.get("dim") if "norm" in operation else dim
            axes = range(rank) if dim is None else _as_tuple(dim)
            return record.reduce(name, x, axes, shape, "average" if operation == "mean" else operation)
        if operation in ("softmax", "log_softmax") and dim is not None:
            return record.combine(name, "activation", [x.mixed([dim])], shape, operation.replace("_", ""))
        if operation in ("layer_norm", "rms_norm", "group_norm", "instance_norm"):
            first = 2 if operation in ("group_norm", "instance_norm") else rank - len(_as_tuple(args[1]))
            return record.combine(name, "norm", [x.mixed(range(first, rank)), *operands[1:]], shape)
        if operation in ("lstm", "gru"):  # each matrix once for each step
            matrices = sum(math.prod(value.shape) for value in operands if value.weights and len(value.shape) == 2)
            return record.other(name, operands, shape, operation, math.prod(x.shape[:-1]) * matrices)
        if operation == "interpolate":
            return record.resize(name, x, shape)
        if operation == "scaled_dot_product_attention":
            key, value = operands[1:3]
            cost = math.prod(shape[:-1]) * key.shape[-2] * (key.shape[-1] + value.shape[-1])
            mixed = [x, key.mixed([-2]), value.mixed([-2]), *operands[3:]]
            return record.combine(name, "attention", mixed, shape, cost=cost)
        if operation == "multi_head_attention_forward":
            key, value = operands[1:3]
            projections = (2 * math.prod(shape) + math.prod(key.shape) + math.prod(value.shape)) * shape[-1]
            cost = projections + 2 * math.prod(shape) * key.shape[0]
            mixed = [x, key.mixed([0]), value.mixed([0]), *operands[3:]]
            return record.combine(name, "attention", mixed, shape, cost=cost)
        return record.other(name, operands, shape, operation)


def _einsum_cost(equation: str, operands: Sequence[Value]) -> int:
    """The product of every index's length, if any index is summed over."""
    inputs, _arrow, output = equation.replace(" ", "").partition("->")
    lengths: dict[str, int] = {}
    for letters, value in zip(inputs.split(","), operands, strict=True):
        hidden = "".join(map(str, reversed(range(len(value.shape) - len(letters) + 3))))
        for letter, length in zip(letters.replace("...", hidden), value.shape, strict=True):
            lengths[letter] = max(length, lengths.get(letter, 1))
    summed = any(letter.isalpha() and letter not in output for letter in lengths)
    return math.prod(lengths.values()) if summed else 0
