"""The row that every benchmark reports, and timing in this process."""

import importlib
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TESTDATA = Path(__file__).parents[2] / "shared" / "testdata"


class Unavailable(Exception):
    """Ends a benchmark that lacks its data, model or peer, with the reason."""


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    baseline: float | None = None
    unit: str = "ms"
    target: str = ""
    note: str = ""


def testdata(name: str) -> Path:
    if not (TESTDATA / name).exists():
        raise Unavailable(f"needs ../shared/testdata/{name}")
    return TESTDATA / name


def milliseconds(
    *calls: Callable[[], object], repeats: int = 7, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The median time of each call after one warm-up. The calls take turns, so that drift affects them alike."""
    times: list[list[float]] = [[] for _call in calls]
    for _round in range(repeats + 1):
        for call, own in zip(calls, times, strict=True):
            start = clock()
            call()
            own.append(1000 * (clock() - start))
    return [statistics.median(own[1:]) for own in times]


def print_rows(name: str) -> None:
    def figure(value: float | None, unit: str) -> str:
        return "" if value is None else f"{value:,.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f} {unit}"

    try:
        for row in importlib.import_module(f"benchmarks.{name}").run():
            ratio = f"{row.baseline / row.ours:.2f}×" if row.baseline and row.ours else ""
            cells = (
                name,
                row.work,
                figure(row.ours, row.unit),
                figure(row.baseline, row.unit),
                ratio,
                row.target,
                row.note,
            )
            print(f"| {' | '.join(cells)} |", flush=True)
    except Unavailable as reason:
        print(f"| {name} | skipped: {reason} | | | | | |", flush=True)


def large_photo(megapixels: float, name: str = "photo_street_cars") -> bytes:
    """A sample enlarged to a 4:3 JPEG, with grain so that it is as large and as slow to decode as a phone's."""
    import cv2
    import numpy as np

    from cnnviz import images, samples

    height = round((megapixels * 10**6 * 3 / 4) ** 0.5)
    pixels = cv2.resize(images.load(samples.path(name)), (height * 4 // 3, height), interpolation=cv2.INTER_CUBIC)
    grain = np.random.default_rng(0).integers(0, 10, pixels.shape[:2], np.uint8)
    return cv2.imencode(".jpg", cv2.add(pixels[..., ::-1].copy(), cv2.merge([grain] * 3)))[1].tobytes()
