"""The one way to read or change a network's activations.

Visitors share each loaded model, so a hook acts only on the forward passes of the thread that set it.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial

from torch import Tensor, nn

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
