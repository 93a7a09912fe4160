import json
from pathlib import Path

import click

from cnnviz.cli._shared import fetch_model, read_picture
from cnnviz.errors import UserError
from cnnviz.i18n import _


@click.command()
@click.argument("a", type=Path)
@click.argument("b", type=Path)
@click.option("--threshold", type=click.FloatRange(0, 4), help="The same person below this distance.  [default: 1.274]")
@click.option("--json", "as_json", is_flag=True, help='Print {"a", "b", "distance", "threshold", "same"}.')
def command(a: Path, b: Path, threshold: float | None, as_json: bool) -> None:
    """Say whether two photos show the same person.

    In a photo of several people, the large and central face is used. Either verdict exits with 0.
    """
    from cnnviz import faces
    from cnnviz.faces import verification

    pictures = [read_picture(path, verification.LONGER_SIDE).pixels for path in (a, b)]
    for key in faces.MODELS:
        fetch_model(key)
    first, second = map(verification.main_portrait, pictures)
    if first is None or second is None:
        faceless = ", ".join(str(path) for path, portrait in ((a, first), (b, second)) if portrait is None)
        raise UserError(f"{faceless}: {verification.no_face(first is None, second is None)}")
    verdict = verification.compare(first, second, faces.THRESHOLD if threshold is None else threshold)
    numbers = {"distance": verdict.distance, "threshold": verdict.threshold}
    if as_json:
        click.echo(json.dumps({"a": str(a), "b": str(b), **numbers, "same": verdict.same}))
    elif verdict.same:
        click.echo(_("Same person: d = {distance:.3f} < {threshold:g}").format(**numbers))
    else:
        click.echo(_("Different people: d = {distance:.3f} >= {threshold:g}").format(**numbers))
