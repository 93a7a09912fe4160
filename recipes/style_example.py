"""Make the example that the style transfer page opens on: `python recipes/style_example.py`.

With `--sheet FILE`, make a contact sheet of the defaults on every pair of samples instead.
"""

from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from cnnviz import images, pictures, samples
from cnnviz.style import history
from cnnviz.style.options import Options
from cnnviz.style.transfer import stylize


def contact_sheet(options: Options) -> np.ndarray:
    """A row for each content and a column for each style."""
    rows = []
    for name in tqdm([*samples.PHOTOS, *samples.EDGES]):
        content = pictures.sample(name).pixels()
        row = np.hstack(
            [stylize(content, pictures.sample(style).pixels(), options).picture for style in samples.STYLES]
        )
        rows.append(np.pad(row, [(0, 0), (0, len(samples.STYLES) * options.size - row.shape[1]), (0, 0)]))
    return np.vstack(rows)


@click.command()
@click.option("--sheet", type=Path, help="Where to save the contact sheet.")
@click.option("--size", default=128, help="Of each picture on the sheet.")
@click.option("--steps", default=Options.steps, help="For each picture on the sheet.")
def main(sheet: Path | None, size: int, steps: int) -> None:
    if sheet:
        sheet.write_bytes(images.encode(contact_sheet(Options(size=size, steps=steps)), sheet.suffix))
    else:
        content, style = (pictures.sample(name).pixels() for name in (history.EXAMPLE_CONTENT, history.EXAMPLE_STYLE))
        history.EXAMPLE.write_bytes(history.pack(stylize(content, style)))


if __name__ == "__main__":
    main()
