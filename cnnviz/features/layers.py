"""Group operations into layers as the course counts them: a = g(W∗x + b + skip) is one layer."""

from collections import Counter
from dataclasses import dataclass

from cnnviz.features import fields
from cnnviz.features.fields import Field
from cnnviz.features.graph import Op

INPUT = -1  # among a layer's sources
_STARTS = ("conv", "dense", "pool", "resize", "add", "multiply", "concat")


@dataclass(frozen=True, eq=False)
class Layer:
    """`shape` is (n_c, n_H, n_W), and 1×1 for a dense layer. `sources` and `skip_sources` are places among the layers.

    The rest are numbers of operations: the result `before` the activation and `after` it, the map that a filter
    `reads`, and what a `skip` adds. `op` is the first operation, and `norms` are the batch norms that follow it.
    """

    name: str
    op: Op
    shape: tuple[int, int, int]
    field: Field
    activation: str
    sources: tuple[int, ...]
    skip_sources: tuple[int, ...]
    before: int
    after: int
    reads: int | None
    skip: int | None
    norms: tuple[Op, ...]

    @property
    def is_map(self) -> bool:
        return self.shape[1:] != (1, 1)

    @property
    def shape_text(self) -> str:
        channels, height, width = self.shape
        return f"{height}×{width}×{channels}" if len(self.op.shape) == 3 else str(channels)


def group(ops: list[Op]) -> list[Layer]:
    """The layers in an order where each follows its sources."""
    all_fields = fields.of(ops)
    chains = _chains(ops, all_fields)
    layers: list[Layer] = []
    origins: list[set[int]] = [{INPUT}]  # for each operation, the layers whose output reaches it directly
    names: Counter[str] = Counter()
    for number, op in enumerate(ops[1:], 1):
        if number not in chains:
            origins.append({layer for source in op.sources for layer in origins[source]})
            continue
        chain, first = chains[number], ops[chains[number][0]]
        activation = next((step for step in chain if ops[step].kind == "activation"), None)
        skip = next((s for step in chain[1:] for s in ops[step].sources if s not in chain), None)
        skip_sources = () if skip is None else tuple(sorted(origins[skip]))
        names[first.name] += 1
        channels, height, width = (*op.shape, 1, 1)[:3]
        layers.append(
            Layer(
                name=first.name + (f"_{names[first.name]}" if names[first.name] > 1 else ""),
                op=first,
                shape=(channels, height, width),
                field=all_fields[number],
                activation="" if activation is None else ops[activation].variant,
                sources=tuple(sorted({layer for source in first.sources for layer in origins[source]})),
                skip_sources=skip_sources,
                before=number if activation is None else ops[activation].sources[0],
                after=number,
                reads=_read_by(first, ops),
                skip=skip,
                norms=tuple(ops[step] for step in chain if ops[step].kind == "batch_norm"),
            )
        )
        origins.append({len(layers) - 1})
    return layers


def _chains(ops: list[Op], all_fields: list[Field]) -> dict[int, list[int]]:
    """{last operation: the operations of its layer}. A chain grows only while nothing else reads its result."""
    uses = Counter(source for op in ops for source in op.sources)
    depths = [0]
    chains: dict[int, list[int]] = {}

    def may_extend(source: int, op: Op) -> bool:
        if source not in chains or uses[source] > 1 or ops[source].shape != op.shape:
            return False
        kinds = {ops[step].kind for step in chains[source]}
        if "activation" in kinds:
            return False
        is_weighted_sum = bool(kinds & {"conv", "dense"}) and "add" not in kinds
        if op.kind == "add":
            return is_weighted_sum and len(op.sources) == 2 and all(ops[s].shape == op.shape for s in op.sources)
        return op.kind in ("activation", "same") or (op.kind == "batch_norm" and is_weighted_sum)

    for number, op in enumerate(ops[1:], 1):
        depths.append(max((depths[source] for source in op.sources), default=0) + (op.kind == "conv"))
        deepest = max(op.sources, key=depths.__getitem__, default=0)
        is_visible = op.shape[1:] == all_fields[number].grid or (len(op.shape) == 1 and op.kind != "concat")
        is_join = op.kind in ("add", "multiply", "concat")
        if may_extend(deepest, op):
            chains[number] = [*chains.pop(deepest), number]
        elif is_visible and op.kind in _STARTS and (len(op.sources) > 1 or not is_join):
            if len(op.shape) == 3 or all_fields[number].grid == (1, 1):
                chains[number] = [number]
        elif is_visible and op.kind == "activation" and len(op.shape) == 3:
            chains[number] = [number]
    return chains


def _read_by(op: Op, ops: list[Op]) -> int | None:
    """A dense layer after a flattened map reads that map, like a filter as large as the map."""
    if op.kind not in ("conv", "dense"):
        return None
    source = op.sources[0]
    while ops[source].kind == "same" or (op.kind == "dense" and ops[source].kind == "reshape"):
        source = ops[source].sources[0]
    return source if len(ops[source].shape) in (1, 3) else op.sources[0]
