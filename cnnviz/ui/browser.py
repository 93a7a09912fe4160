"""Mount our browser components: `components/NAME.js` and `NAME.css`, on top of `base.js` and `base.css`."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime

from cnnviz import colours
from cnnviz.server.packing import pack

FOLDER = Path(__file__).parent / "components"


def mount(
    name: str,
    data: dict[str, Any],
    *,
    key: str,
    on_send: Callable[[Any], None] = lambda _value: None,
    uses: tuple[str, ...] = (),
) -> None:
    """Show the component's `View`, and pass `data` to its `update`.

    `data` is JSON, in which bytes arrive as a Uint8Array and a NumPy array as {shape, values}.
    What the view gives to `host.send` reaches `on_send` before the page runs again; it is the visitor's input, so
    check it. `uses` names further files of `components/` whose code the view needs.
    """
    key = f"component-{key}"

    def message() -> dict[str, Any]:
        return st.session_state.get(key, {}).get("message") or {}

    _component(name, uses)(
        key=key,
        data=pack({"data": data, "answers": message().get("id")}),
        on_message_change=lambda: on_send(message()["value"]) if message() else None,
    )


def media_url(data: bytes, mimetype: str, slot: str) -> str:
    """An address for a file that stays while other data changes, so that the browser fetches it only once.

    Call it on each run that shows the file; `slot` tells apart the files of one page.
    """
    return runtime.get_instance().media_file_mgr.add(data, mimetype, f"cnnviz.{slot}").removeprefix("/")


def _component(name: str, uses: tuple[str, ...]) -> Callable[..., Any]:
    # Registered on each run, because the registry belongs to the runtime.
    js, css = _sources(name, uses)
    return st.components.v2.component("_".join(("cnnviz", name, *uses)).replace("/", "_"), js=js, css=css)


@cache
def _sources(name: str, uses: tuple[str, ...]) -> tuple[str, str]:
    def joined(suffix: str) -> str:
        paths = (FOLDER / f"{part}{suffix}" for part in ("base", *uses, name))
        return "\n".join(path.read_text(encoding="utf-8") for path in paths if path.exists())

    palette = f"const DIVERGING = {json.dumps(colours.DIVERGING)}, CATEGORIES = {json.dumps(colours.CATEGORIES)};\n"
    return palette + joined(".js"), joined(".css")
