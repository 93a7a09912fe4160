"""Where each volume goes in the drawing: a column for each step, and a lane for each parallel branch."""

from collections import defaultdict
from dataclasses import dataclass

from cnnviz.shapes.table import Row, Table

_KEEP_THE_SHAPE = ("batch_norm", "norm", "activation", "dropout")


@dataclass(frozen=True)
class Volume:
    """Its sides run from 0 to 1. A vector has no width and no depth."""

    row: int
    column: int
    lane: int
    sources: tuple[int, ...]  # among the volumes
    height: float
    width: float
    depth: float


def volumes(table: Table) -> tuple[list[Volume], list[int | None]]:
    """The volumes, and the one that stands for each row: layers that keep the shape are not drawn apart."""
    drawn: list[Volume] = []
    owners: list[int | None] = []
    taken: dict[int, set[int]] = defaultdict(set)
    outputs = [row.output for row in table.rows if row.output]
    longest = max((max(shape[:-1]) for shape in outputs if len(shape) > 1), default=1)
    deepest = {rank: max(shape[-1] for shape in outputs if len(shape) == rank) for rank in set(map(len, outputs))}
    for index, row in enumerate(table.rows):
        sources = tuple(dict.fromkeys(owner for source in row.sources if (owner := owners[source]) is not None))
        if not (row.output or row.problem) or (index and not sources):
            owners.append(None)
        elif len(sources) == 1 and _keeps_shape(row):
            owners.append(sources[0])
        else:
            column = max((drawn[source].column + 1 for source in sources), default=0)
            lane = min((drawn[source].lane for source in sources), default=0)
            while lane in taken[column]:
                lane += 1
            taken[column].add(lane)
            owners.append(len(drawn))
            drawn.append(Volume(index, column, lane, sources, *_sides(row, longest, deepest)))
    return drawn, owners


def _keeps_shape(row: Row) -> bool:
    arithmetic = row.kind in ("add", "multiply", "other") and row.arriving == row.output
    return not row.problem and (row.kind in _KEEP_THE_SHAPE or arithmetic)


def _sides(row: Row, longest: int, deepest: dict[int, int]) -> tuple[float, float, float]:
    """Not to scale, or the last volumes would vanish: each length goes by its size to the power 0.4."""
    *sides, channels = row.output or row.arriving or (1,)
    depth = round((channels / max(deepest.get(len(sides) + 1, 1), channels, 1)) ** 0.4, 2)
    if not sides:
        return depth, 0, 0
    lengths = [round(max(0.08, min(1, side / max(longest, 1)) ** 0.4), 2) for side in sides[-2:]]
    return lengths[0], lengths[-1] if len(sides) > 1 else 0.08, depth
