import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cnnviz.cli._shared import check_output, write
from cnnviz.errors import UserError
from cnnviz.i18n import _

if TYPE_CHECKING:
    from cnnviz.shapes.table import Table

_FILE_SUFFIXES = (".onnx", ".json", ".py", ".txt")
_COLUMNS = (0, 1, 2, 4, 5, 7, 8, 9)  # of the CSV file's, those that fit a terminal


@click.command()
@click.argument("network", metavar="NAME_OR_FILE")
@click.option("--input", "size", metavar="224x224x3", help="Channels last. The default is the network's own.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("-o", "--output", type=Path, help="Also write the table (.csv), PyTorch code (.py) or network (.json).")
def command(network: str, size: str | None, as_json: bool, output: Path | None) -> None:
    """List each layer's shape, parameters, multiplications and receptive field.

    NAME is a torchvision or timm architecture, built-in-yolo, or a course network: course-small, course-lenet5,
    course-alexnet, course-vgg16, course-resnet34, course-plain34, course-googlenet, course-googlenet-5x5,
    course-sliding-windows, course-1d, course-3d.

    FILE is an ONNX model, a saved network, or text that holds nn.Sequential(...) or its printout.
    """
    from cnnviz.shapes import saved, sizes, sources, wording

    shape, path = None if size is None else sizes.parse_input(size), Path(network)
    is_file = len(network) < 250 and (path.is_file() or path.suffix.lower() in _FILE_SUFFIXES)
    source = sources.from_file(path, shape) if is_file else sources.from_name(network)
    table = sources.summarise(source, shape)
    if output:
        check_output(output, [path] if is_file else [])
        kept, suffix = sources.with_input(source, table.input), output.suffix.lower()
        if suffix == ".csv":
            write(output, wording.to_csv(table))
        elif kept and suffix in (".py", ".json"):
            write(output, (sources.pytorch(kept, table.input) if suffix == ".py" else saved.to_text(kept)).encode())
        else:
            raise UserError(_("The output's name must end in .csv, .py or .json; for an ONNX model, in .csv."))
    click.echo(json.dumps(table.as_json()) if as_json else _as_text(table))
    if (row := table.broken) and row.problem:
        raise UserError(f"{row.name}: {row.problem.reason}")


def _as_text(table: "Table") -> str:
    from cnnviz.shapes import wording

    rows: list[Sequence[str | int]] = [wording.headings(), *map(wording.cells, table.rows), wording.totals(table)]
    cells = [[wording.readable(row[column]) for column in _COLUMNS] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(cell.ljust(widths[i]) if i < 3 else cell.rjust(widths[i]) for i, cell in enumerate(row)).rstrip()
        for row in cells
    ]
    lines += [f"{row.name}: {remark}" for row in table.rows for remark in wording.unused_pixels(row)]
    printable = ("".join(c if c.isprintable() else "?" for c in line) for line in lines)  # a file chooses the names
    return "\n".join(printable).replace("×", "x").replace("≈", "~")
