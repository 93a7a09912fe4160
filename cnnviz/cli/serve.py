import click

from cnnviz.paths import ROOT


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("streamlit_flags", nargs=-1, type=click.UNPROCESSED)
def command(streamlit_flags: tuple[str, ...]) -> None:
    """Start the app. Flags such as --server.port 8600 go to Streamlit."""
    from streamlit.web import cli

    cli.main(["run", str(ROOT / "app.py"), *streamlit_flags], prog_name="streamlit")
