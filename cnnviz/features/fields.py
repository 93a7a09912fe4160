"""The receptive field of every unit: which rows and columns of the input can change it."""

from dataclasses import dataclass, replace

import numpy as np

from cnnviz.features.graph import Op, Window

Spans = np.ndarray  # int32 (n, 2): for each place along an axis, its first input pixel and one past its last
_NOTHING = np.array([2**30, -(2**30)], np.int32)  # the span of padding


@dataclass(frozen=True, eq=False)
class Field:
    """With `has_context`, a global operation such as squeeze-and-excitation lets the rest of the picture in too."""

    rows: Spans
    columns: Spans
    has_context: bool = False

    @property
    def grid(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def side(self) -> int:
        """The height of the tallest field, within the picture."""
        return int(np.diff(self.rows).max())

    def cover(self, height: int, width: int) -> tuple[float, float, float, float]:
        """Where the map lies on the picture, as a box. Without padding it stops short of the edges."""

        def along(spans: Spans, size: int) -> tuple[float, float]:
            first, last = spans[[0, -1]].mean(1)
            if np.ptp(np.diff(spans)) or first == last:
                return 0, size
            half_step = (last - first) / (len(spans) - 1) / 2
            return first - half_step, last + half_step

        (top, bottom), (left, right) = along(self.rows, height), along(self.columns, width)
        return left, top, right, bottom

    def box(self, row: int, column: int) -> tuple[int, int, int, int]:
        """Left, top, right and bottom; the last two lie just outside."""
        (top, bottom), (left, right) = self.rows[row].tolist(), self.columns[column].tolist()
        return left, top, right, bottom


def of(ops: list[Op]) -> list[Field]:
    """One for each operation. A result that is not a map keeps the grid of the map that it came from."""
    height, width = ops[0].shape[1:]
    rows, columns = (np.add.outer(np.arange(n), [0, 1]).astype(np.int32) for n in (height, width))
    fields = [Field(rows, columns)]
    whole = Field(np.array([[0, height]], np.int32), np.array([[0, width]], np.int32))
    for op in ops[1:]:
        given = _joined([fields[source] for source in op.sources] or [whole])
        grid = op.shape[1:] if len(op.shape) == 3 else (1, 1)
        if op.windows and len(op.shape) == 3 and op.sources:
            if ops[op.sources[0]].shape[1:] != given.grid:  # a reshape has moved the positions
                given = _stretched(given, ops[op.sources[0]].shape[1:], blends=True)
            down, across = op.windows
            given = replace(given, rows=_slid(given.rows, down, grid[0]), columns=_slid(given.columns, across, grid[1]))
        elif op.kind in ("pool", "resize"):
            given = _stretched(given, grid, blends=op.kind == "resize" and op.variant != "nearest")
        elif op.kind == "dense":
            given = _stretched(given, (1, 1))
        elif op.kind == "global":
            given = replace(given, has_context=True)
        fields.append(given)
    return fields


def _joined(fields: list[Field]) -> Field:
    """Maps on one grid pool their fields. One on a coarser grid, such as a channel's gate, is context."""
    grid = max(field.grid for field in fields)
    alike = [field for field in fields if field.grid == grid]
    return Field(
        _union(np.stack([field.rows for field in alike], 1)),
        _union(np.stack([field.columns for field in alike], 1)),
        len(alike) < len(fields) or any(field.has_context for field in fields),
    )


def _union(spans: np.ndarray) -> Spans:
    """(n, several, 2) -> (n, 2)."""
    return np.stack([spans[..., 0].min(1), spans[..., 1].max(1)], 1)


def _slid(spans: Spans, window: Window, count: int) -> Spans:
    taps = np.arange(count)[:, None] * window.s - window.p + np.arange(window.f) * window.d
    inside = (taps >= 0) & (taps < len(spans))
    return _union(np.where(inside[..., None], spans[taps.clip(0, len(spans) - 1)], _NOTHING))


def _stretched(field: Field, grid: tuple[int, ...], blends: bool = False) -> Field:
    """Each place of the new grid takes its share of the old one, and its neighbours too if it `blends` them."""

    def along(spans: Spans, count: int) -> Spans:
        n = len(spans)
        shares = (spans[max(0, i * n // count - blends) : -(-(i + 1) * n // count) + blends] for i in range(count))
        return np.concatenate([_union(share[None]) for share in shares])

    return Field(along(field.rows, grid[0]), along(field.columns, grid[1]), field.has_context and grid != (1, 1))
