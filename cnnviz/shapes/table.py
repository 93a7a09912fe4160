"""What is known about each layer, wherever the network came from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cnnviz.shapes.fields import Field
from cnnviz.shapes.layers import Layer
from cnnviz.shapes.sizes import BYTES_PER_NUMBER, Shape
from cnnviz.shapes.windows import Window


@dataclass(frozen=True)
class Problem:
    """Why a layer cannot work, and a value that would. `fix` holds the layers to put in its place."""

    reason: str
    fix: tuple[Layer, ...] | None = None


@dataclass(frozen=True)
class Row:
    """One operation on one example. Shapes are channels last. A row that could not be worked out has no output."""

    name: str
    kind: str
    sources: tuple[int, ...] = ()  # the rows that feed it
    arriving: Shape = ()
    output: Shape = ()
    field: Field = Field()  # noqa: RUF009 (it is frozen)
    weights: tuple[tuple[str, Shape], ...] = ()
    parameters: int = 0  # without the weights that an earlier row has counted
    multiplications: int = 0
    windows: tuple[Window, ...] = ()
    variant: str = ""  # the pool's mode, the activation, or the name of another operation
    problem: Problem | None = None
    layer: int | None = None  # its place in an editable network

    @property
    def activations(self) -> int:
        return math.prod(self.output) if self.output else 0

    @property
    def in_range(self) -> bool:
        """Strides multiply up, and a file can claim any size."""
        return all(0 <= length <= 10**30 for length in (*self.output, *self.field.size, *self.field.stride))

    @property
    def reuses_weights(self) -> bool:
        return self.parameters < sum(math.prod(shape) for _symbol, shape in self.weights)


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]  # the first is the input

    @property
    def input(self) -> Shape:
        return self.rows[0].output

    @property
    def parameters(self) -> int:
        return sum(row.parameters for row in self.rows)

    @property
    def multiplications(self) -> int:
        return sum(row.multiplications for row in self.rows)

    @property
    def activations(self) -> int:
        """Flattening makes no new numbers."""
        return sum(row.activations for row in self.rows if row.kind != "flatten")

    @property
    def broken(self) -> Row | None:
        return next((row for row in self.rows if row.problem), None)

    def as_json(self) -> dict[str, Any]:
        return {
            "input": list(self.input),
            "parameters": self.parameters,
            "multiplications": self.multiplications,
            "layers": [_as_json(row) for row in self.rows[1:]],
        }


def convolution_weights(windows: Sequence[Window], inputs: int, filters: int, groups: int) -> Shape:
    return (*(window.f for window in windows), inputs // groups, filters)


def convolution_cost(windows: Sequence[Window], weights: Shape) -> int:
    """Every weight is used once for each output position; in a transposed convolution, for each input position."""
    return math.prod(weights) * math.prod(window.n if window.transposed else window.size for window in windows)


def _as_json(row: Row) -> dict[str, Any]:
    def brief(lengths: Sequence[float]) -> float | list[float] | None:
        return lengths[0] if len(set(lengths)) == 1 else list(lengths) or None

    local = brief(row.field.pixels)
    return {
        "name": row.name,
        "kind": row.kind,
        "output": list(row.output) or None,
        "weights": [list(shape) for _symbol, shape in row.weights],
        "parameters": row.parameters,
        "multiplications": row.multiplications,
        "activation_bytes": row.activations * BYTES_PER_NUMBER,
        "receptive_field": "global" if row.field.whole else local,
        "local_receptive_field": local,
        "total_stride": brief([int(j) if j.denominator == 1 else float(j) for j in row.field.stride]),
        "problem": row.problem.reason if row.problem else None,
    }
