"""What a computation costs: multiplications counted from a real pass, and measured time."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import torch.nn.functional as F
from torch.overrides import TorchFunctionMode

T = TypeVar("T")


@dataclass(frozen=True)
class Cost:
    """`passes` is how many pictures went through the network. Multiplications are of convolutions and dense layers."""

    passes: int
    multiplications: int
    seconds: float


class _Counter(TorchFunctionMode):
    """Sees this thread only. PyTorch's FlopCounterMode would also hook every other visitor's modules."""

    total = 0

    def __torch_function__(self, function: Any, _types: Any, args: Any = (), kwargs: Any = None) -> Any:
        output = function(*args, **(kwargs or {}))
        if function in (F.conv2d, F.linear):
            self.total += output.numel() * math.prod(args[1].shape[1:])  # each output, times one filter's weights
        return output


def multiplications(work: Callable[[], object]) -> int:
    with _Counter() as counter:
        work()
    return counter.total


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result, and the seconds of the quickest run."""
    best = math.inf
    for _run in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return result, best
