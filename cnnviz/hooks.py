"""The one way to read or change a network's activations.

Visitors share each loaded model, so a hook acts only on the forward passes of the thread that set it.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

Edit = Callable[[Tensor], Tensor | None]


@contextmanager
def intercept(model: nn.Module, edits: Mapping[str, Edit]) -> Iterator[None]:
    """Pass each named layer's output to its function; a tensor that it returns replaces the output."""
    owner = threading.get_ident()

    def hook(edit: Edit, _layer: nn.Module, *inputs_and_output: Tensor) -> Tensor | None:
        return edit(inputs_and_output[-1]) if threading.get_ident() == owner else None

    with ExitStack() as cleanup:  # also unwinds if a later name is wrong
        for name, edit in edits.items():
            cleanup.callback(model.get_submodule(name).register_forward_hook(partial(hook, edit)).remove)
        yield


@contextmanager
def capture(model: nn.Module, names: Iterable[str], *, gradients: bool = False) -> Iterator[dict[str, Tensor]]:
    """Yield {layer name: its latest output}, copied before an in-place ReLU can overwrite it.

    With `gradients`, each tensor stays in the graph: differentiate it, or differentiate with respect to it.
    """
    outputs: dict[str, Tensor] = {}

    def record(name: str, output: Tensor) -> Tensor | None:
        outputs[name] = output if gradients else output.detach().clone()
        return output.clone() if gradients else None

    with intercept(model, {name: partial(record, name) for name in names}):
        yield outputs


@dataclass(frozen=True)
class Call:
    """One tensor operation of a forward pass. The input is number 0; `sources` are the numbers of those it reads."""

    number: int
    function: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    sources: tuple[int, ...]


class Operations(TorchFunctionMode):
    """In a `with` block, pass the result of every operation that stems from `x` to `visit`, which may replace it.

    This reaches what no module wraps, such as a skip's addition, and each use of a ReLU module that is used twice.
    PyTorch keeps modes for each thread, so the shared model is not touched. Copy a result to keep it.
    """

    def __init__(self, x: Tensor, visit: Callable[[Call, Tensor], Tensor | None]) -> None:
        super().__init__()
        self._visit, self._count = visit, 0
        self._mark(x)

    def number_of(self, value: Any) -> int | None:
        """The operation that last wrote this tensor, if it stems from the input."""
        owner, number = getattr(value, "_written_by", (None, None))
        return number if owner == id(self) else None

    def __torch_function__(self, func: Any, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        kwargs = kwargs or {}
        numbers = (self.number_of(tensor) for tensor in tensors_in([*args, *kwargs.values()]))
        sources = tuple(number for number in numbers if number is not None)
        result = func(*args, **kwargs)
        for output in tensors_in([args[0] if func is Tensor.__setitem__ else result] if sources else []):
            self._count += 1  # each part of a split has a number of its own
            replacement = self._visit(Call(self._count, func.__name__, args, kwargs, sources), output)
            if replacement is not None and output is result:
                result = output = replacement
            self._mark(output)
        return result

    def _mark(self, tensor: Tensor) -> None:
        tensor._written_by = (id(self), self._count)  # type: ignore[attr-defined]


@contextmanager
def scopes(model: nn.Module) -> Iterator[list[str]]:
    """Yield the names of the modules that this thread is inside at any moment, outermost first."""
    inside: list[str] = []
    owner = threading.get_ident()

    def track(change: Callable[[], object], *_call: object) -> None:
        if threading.get_ident() == owner:
            change()

    with ExitStack() as cleanup:
        for name, module in model.named_modules():
            cleanup.enter_context(module.register_forward_pre_hook(partial(track, partial(inside.append, name))))
            cleanup.enter_context(module.register_forward_hook(partial(track, inside.pop)))
        yield inside


def tensors_in(values: Iterable[Any]) -> Iterator[Tensor]:
    """The tensors among an operation's arguments, at any depth of lists and tuples."""
    for value in values:
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from tensors_in(value)
