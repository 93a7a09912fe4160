"""Load a model once, even when a whole class opens the page in the same second."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


def once(load: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """As `functools.cache`, but callers that arrive during the first call with their arguments wait for its result."""
    results: dict[Hashable, T] = {}
    locks: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)

    @functools.wraps(load)
    def loaded(*arguments: *Arguments) -> T:
        with locks[arguments]:
            if arguments not in results:
                results[arguments] = load(*arguments)
            return results[arguments]

    return loaded
