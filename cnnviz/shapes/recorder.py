"""Builds the table of a network that is met one operation at a time, in PyTorch or in an ONNX file.

Shapes here are the framework's: the batch first, and usually the channels next. Each value remembers which of its
axes run across the picture, so an operation that mixes all of those is known to be global.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import mul

from cnnviz.errors import UserError
from cnnviz.i18n import _
from cnnviz.shapes import fields, problems
from cnnviz.shapes.fields import Field
from cnnviz.shapes.sizes import Shape
from cnnviz.shapes.table import Problem, Row, Table, convolution_cost, convolution_weights
from cnnviz.shapes.windows import Window

MAX_ROWS = 10_000
Weights = tuple[tuple[Hashable, Shape], ...]  # the identity and shape of each


@dataclass(frozen=True)
class Value:
    """An activation, which has a row; or a constant, which may have been made from weights."""

    shape: Shape
    row: int | None = None
    positions: tuple[int, ...] = ()
    field: Field = Field()  # noqa: RUF009 (it is frozen)
    weights: Weights = ()

    def reshaped(self, shape: Shape) -> "Value":
        """An axis runs across the picture if it covers any of the flat index that such an axis covered."""
        old, new = ([1, *accumulate(sizes, mul)] for sizes in (self.shape, shape))
        overlap = (
            j for j in range(len(shape)) for i in self.positions if max(old[i], new[j]) < min(old[i + 1], new[j + 1])
        )
        return replace(self, shape=shape, positions=tuple(dict.fromkeys(overlap)))

    def permuted(self, order: Sequence[int]) -> "Value":
        order = [axis % len(self.shape) for axis in order]
        positions = tuple(order.index(axis) for axis in self.positions)
        return replace(self, shape=tuple(self.shape[axis] for axis in order), positions=positions)

    def sliced(self, shape: Shape) -> "Value":
        """A part of it, or it with padding around."""
        shift = len(shape) - len(self.shape)
        if shift and (min(self.positions, default=0) + shift < 0 or self.sides != self._sides_in(shape, shift)):
            return replace(self, shape=shape, positions=(), field=self.field.lost())
        after, field = self._sides_in(shape, shift), self.field
        if any(2 * m <= n + 1 and m < n for n, m in zip(self.sides, after, strict=True)):  # a step, or a large cut
            field = field.lost() if 0 in after else replace(field.resized(self.sides, after), exact=False)
        return replace(self, shape=shape, positions=tuple(axis + shift for axis in self.positions), field=field)

    @property
    def sides(self) -> Shape:
        return self._sides_in(self.shape, 0)

    def _sides_in(self, shape: Shape, shift: int) -> Shape:
        return tuple(shape[axis + shift] for axis in self.positions)

    def mixed(self, axes: Iterable[int]) -> "Value":
        """After an operation in which each result depends on everything along these axes."""
        across = {axis % len(self.shape) for axis in axes} if self.shape else set()
        spread = {axis for axis in self.positions if self.shape[axis] > 1}
        if not across & spread:
            return self
        return replace(self, field=fields.GLOBAL if spread <= across else self.field.lost())


class Recorder:
    def __init__(self, shape: Shape) -> None:
        self._directions = len(shape) - 1
        field = Field.of_input(self._directions)
        self.input = Value((1, shape[-1], *shape[:-1]), 0, tuple(range(2, len(shape) + 1)), field)
        self._rows = [Row("input", "input", output=shape, field=field)]
        self._counted: set[Hashable] = set()

    def window(
        self,
        name: str,
        x: Value,
        slides: Sequence[Window],
        mode: str = "",
        weights: Sequence[Value] = (),
        groups: int = 1,
    ) -> Value:
        """A pool with its `mode`, or a convolution with its W and b."""
        slides, transposed = tuple(slides), slides[0].transposed
        if any(window.size < 1 for window in slides):
            raise UserError(problems.too_small(slides))
        channel_axis = len(x.shape) - len(slides) - 1
        channels, cost, shown = x.shape[channel_axis], 0, None
        if weights:
            first, second = weights[0].shape[:2]
            expected, filters = (first, second * groups) if transposed else (second * groups, first)
            check_inputs(expected, channels)
            shown = convolution_weights(slides, channels, filters, groups)
            channels, cost = filters, math.prod(x.shape[:channel_axis]) * convolution_cost(slides, shown)
        shape = (*x.shape[:channel_axis], channels, *(window.size for window in slides))
        result = self._sliding(x, shape, len(slides), x.field.through(slides))
        return self._record(name, "conv" if weights else "pool", [x, *weights], result, cost, mode, slides, shown)

    def pool_to(self, name: str, x: Value, sides: Shape, mode: str) -> Value:
        field = x.field.pooled(x.shape[-len(sides) :], sides)
        result = self._sliding(x, (*x.shape[: -len(sides)], *sides), len(sides), field)
        return self._record(name, "global_pool", [x], result, variant=mode)

    def resize(self, name: str, x: Value, shape: Shape) -> Value:
        result = self._sliding(x, shape, len(shape) - 2, x.field.resized(x.shape[2:], shape[2:]))
        return self._record(name, "resize", [x], result)

    def dense(self, name: str, x: Value, weights: Sequence[Value], inputs: int, units: int) -> Value:
        check_inputs(inputs, x.shape[-1])
        field = fields.GLOBAL if x.shape[:-1] == (1,) and x.row is not None else x.mixed([-1]).field
        positions = tuple(axis for axis in x.positions if axis != len(x.shape) - 1)
        result = Value((*x.shape[:-1], units), None, positions, field)
        return self._record(name, "dense", [x, *weights], result, math.prod(x.shape) * units, shown=(units, inputs))

    def product(self, name: str, left: Value, right: Value, shape: Shape, others: Sequence[Value] = ()) -> Value:
        """A matrix product."""
        operands = [left.mixed([-1]), right.mixed([-2]), *others]
        return self.combine(name, "product", operands, shape, cost=math.prod(shape) * left.shape[-1])

    def reduce(self, name: str, x: Value, axes: Sequence[int], shape: Shape, variant: str) -> Value:
        axes = [axis % len(x.shape) for axis in axes] if x.shape else []
        pools = bool(x.positions) and set(x.positions) <= set(axes)
        kept = tuple(1 if axis in axes else size for axis, size in enumerate(x.shape))
        result = replace(x, shape=kept, field=fields.GLOBAL if pools else x.mixed(axes).field)
        result = result if kept == shape else result.reshaped(shape)
        return self._record(name, "global_pool" if pools else "other", [x], result, variant=variant)

    def reshape(self, name: str, x: Value, shape: Shape) -> Value:
        """Only flattening gets a row."""
        flattens = x.row is not None and len(shape) == 2 < len(x.shape) and shape[0] == 1
        return self._record(name, "flatten", [x], x.reshaped(shape)) if flattens else x.reshaped(shape)

    def combine(
        self, name: str, kind: str, operands: Sequence[Value], shape: Shape, variant: str = "", cost: int = 0
    ) -> Value:
        """Cell by cell, with broadcasting. Pass operands through `mixed` first if the operation does more."""
        active = [value for value in operands if value.row is not None]
        if not active and not cost:
            return Value(shape, weights=tuple(dict(pair for value in operands for pair in value.weights).items()))
        aligned = (axis + len(shape) - len(value.shape) for value in active for axis in value.positions)
        positions = tuple(dict.fromkeys(axis for axis in aligned if axis >= 0))
        field = active[0].field if len(active) == 1 else fields.merged([value.field for value in active])
        return self._record(name, kind, operands, Value(shape, None, positions, field), cost, variant)

    def other(self, name: str, operands: Sequence[Value], shape: Shape, variant: str, cost: int = 0) -> Value:
        """An operation whose effect on the receptive field is not known."""
        lost = [replace(value, field=value.field.lost()) for value in operands]
        return self.combine(name, "other", lost, shape, variant, cost)

    def fail(self, name: str, reason: str) -> None:
        self._rows.append(Row(name, "other", (len(self._rows) - 1,), problem=Problem(reason)))

    def table(self, all_weights: Weights = ()) -> Table:
        """A last row counts those of `all_weights` that no operation has used."""
        unused = sum(math.prod(shape) for identity, shape in all_weights if identity not in self._counted)
        return Table((*self._rows, *([Row("unused", "unused", parameters=unused)] if unused else [])))

    def _sliding(self, x: Value, shape: Shape, directions: int, field: Field) -> Value:
        axes = tuple(range(len(shape) - directions, len(shape)))
        on_the_picture = {axis for axis in x.positions if x.shape[axis] > 1} <= set(axes)
        return Value(shape, None, axes, field if on_the_picture else x.field.lost())

    def _shown(self, value: Value) -> Shape:
        """Channels last, and without the batch."""
        first = value.positions if len(value.positions) == self._directions else ()
        rest = (n for axis, n in enumerate(value.shape) if axis not in first and (axis, n) != (0, 1))
        return (*(value.shape[axis] for axis in first), *rest) or (1,)

    def _record(
        self,
        name: str,
        kind: str,
        operands: Sequence[Value],
        result: Value,
        cost: int = 0,
        variant: str = "",
        slides: tuple[Window, ...] = (),
        shown: Shape | None = None,
    ) -> Value:
        if len(self._rows) > MAX_ROWS:
            raise UserError(_("A network has at most {most} layers here.").format(most=MAX_ROWS))
        used = dict(pair for value in operands for pair in value.weights)
        parameters = sum(math.prod(shape) for identity, shape in used.items() if identity not in self._counted)
        self._counted.update(used)
        shapes = list(used.values())
        if shown and shapes and math.prod(shapes[0]) == math.prod(shown):
            shapes[0] = shown
        symbols = "γβ" if kind in ("batch_norm", "norm") else "Wb" if len(shapes) <= 2 else ""
        weights = tuple((symbols[i : i + 1] or "W", shape) for i, shape in enumerate(shapes))
        sources = tuple(dict.fromkeys(value.row for value in operands if value.row is not None))
        arriving, output = self._shown(operands[0]), self._shown(result)
        row = Row(name, kind, sources, arriving, output, result.field, weights, parameters, cost, slides, variant)
        if not row.in_range:
            raise UserError(problems.out_of_range())
        self._rows.append(row)
        return Value(result.shape, len(self._rows) - 1 if sources else None, result.positions, result.field)


def check_inputs(expected: int, count: int) -> None:
    if expected != count:
        raise UserError(_("It is made for {expected} inputs, but gets {count}.").format(expected=expected, count=count))
