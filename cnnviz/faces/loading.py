"""Load a model once, even when a whole class opens the page in the same second."""

import functools
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def once(load: Callable[[], T]) -> Callable[[], T]:
    """As `functools.cache`, but callers that arrive during the first call wait for its result."""
    cached, lock = functools.cache(load), threading.Lock()

    @functools.wraps(load)
    def loaded() -> T:
        with lock:
            return cached()

    return loaded
