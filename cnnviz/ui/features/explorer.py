"""The explorer: the whole network, one layer's channels, and one channel's units."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import streamlit as st
from torch import Tensor

from cnnviz import images
from cnnviz.features import diagram, sheets, unit
from cnnviz.features.layers import Layer
from cnnviz.features.network import Channel, Network, Recording
from cnnviz.features.sheets import Sheet
from cnnviz.i18n import _, ngettext
from cnnviz.pictures import Picture
from cnnviz.ui import browser, live, picker, settings, show, visitor
from cnnviz.ui.features import channel as channel_view
from cnnviz.ui.features import networks, views

_LIVE_PIXELS = 110_000


@dataclass(frozen=True)
class Display:
    """`stage` is "after" the activation, "before" it, or "filters" for a first layer's weights."""

    layer: Layer
    stage: str
    by_strength: bool
    per_channel: bool

    @property
    def before(self) -> bool:
        return self.stage == "before"


@dataclass(frozen=True, eq=False)
class Side:
    """One pass. With channels off, `untouched` holds the probabilities without that."""

    title: str
    recording: Recording
    previews: Sheet
    untouched: Tensor | None


def display_controls(network: Network) -> Display:
    layer = networks.layer_menu(network, network.layers[0])
    activation = layer.activation or "ReLU"
    stages = {"after": _("After {activation}").format(activation=activation), "before": _("Before")}
    stages |= {"filters": _("Filters")} if unit.reads_colours(network, layer) else {}
    stage = settings.buttons(_("Show"), "show", stages, disabled=len(stages) == 2 and not layer.activation)
    scale = settings.buttons(_("Colour scale"), "scale", {"channel": _("Per channel"), "layer": _("Per layer")})
    return Display(layer, stage, settings.toggle(_("Strongest first"), "sort"), scale == "channel")


def switched_off(network: Network) -> tuple[Channel, ...]:
    """Kept in the address as layer:channel,channel;layer:channel."""

    def parse(text: str) -> tuple[Channel, ...]:
        groups = (group.rpartition(":") for group in text.split(";") if group)
        return tuple((name, int(channel)) for name, _colon, channels in groups for channel in channels.split(","))

    def write(off: tuple[Channel, ...]) -> str:
        names = dict.fromkeys(name for name, _channel in off)
        return ";".join(f"{name}:{','.join(str(c) for n, c in off if n == name)}" for name in names)

    sizes = {layer.name: layer.shape[0] for layer in network.layers}
    return tuple(sorted({(n, c) for n, c in settings.value("off", (), parse, write) if 0 <= c < sizes.get(n, 0)}))


def switches(side: Side, layer: Layer, off: tuple[Channel, ...]) -> None:
    """One channel among hundreds seldom matters, so offer a batch too."""
    still_on = [(layer.name, int(c)) for c in sheets.by_strength(side.recording.maps(layer))]
    batch = [channel for channel in still_on if channel not in set(off)][: max(1, layer.shape[0] // 8)]
    label = ngettext("Switch off the strongest", "Switch off the {count} strongest", len(batch) or 1)
    st.button(label.format(count=len(batch)), key="off-batch", disabled=not batch,
              on_click=settings.put, args=("off", (*off, *batch)))  # fmt: skip
    if off:
        label = ngettext("Switch {count} channel back on", "Switch {count} channels back on", len(off))
        st.button(label.format(count=len(off)), key="off-none", on_click=settings.reset, args=("off",))


def side(slot: str, title: str, network: Network, is_shared: bool, picture: Picture, off: tuple[Channel, ...]) -> Side:
    """`is_shared` says that the network is nobody's own, so that its passes over samples may serve everyone."""

    def plain() -> tuple[Recording, Sheet]:
        return (_sample_pass if is_shared and picture.sample else _pass)(network, picture)

    if not off:
        return Side(title, *visitor.remember(f"pass {slot}", (network, picture), plain), None)
    untouched = visitor.remember(
        f"untouched {slot}",
        (network, picture),
        lambda: visitor.remember(f"pass {slot}", (network, picture), plain)[0].probabilities,
    )
    changed = visitor.remember(f"pass {slot}", (network, picture, off), lambda: _pass(network, picture, off))
    return Side(title, *changed, untouched)


def _pass(network: Network, picture: Picture, off: tuple[Channel, ...] = ()) -> tuple[Recording, Sheet]:
    recording = network.record(network.preparation.view(picture.pixels()), off)
    return recording, sheets.previews(recording)


_sample_pass = lru_cache(maxsize=4)(_pass)


def draw(sides: list[Side], display: Display, off: tuple[Channel, ...]) -> int:
    """Returns the channel that is shown."""
    first, layer = sides[0].recording, display.layer
    network, maps = first.network, first.maps(layer, display.before)
    channel = networks.channel_setting(layer)
    if channel is None:
        channel = int(sheets.most_varied(first.maps(layer), 1))
    details = [
        channel_view.detail(s.recording, layer, channel, display.before, f"side{n}") for n, s in enumerate(sides)
    ]

    def receive(message: Any) -> None:
        networks.follow(network, message)
        if isinstance(message, dict) and message.get("switch"):
            settings.put("off", tuple(set(off) ^ {(layer.name, channel)}))

    data = {
        "network": _diagram(network) | {"previews": views.sheet(sides[0].previews, "previews")},
        "layer": _layer(network, layer),
        "channel": channel,
        "order": sheets.by_strength(maps) if display.by_strength else None,
        "off": [number for name, number in off if name == layer.name],
        "offLayers": sorted({name for name, _channel in off}),
        "sides": [
            {
                "title": each.title if len(sides) > 1 else "",
                "prediction": views.prediction(each.recording, each.untouched),
                "sheet": views.sheet(_grid(each.recording, display), f"side{n}.grid"),
                "dead": unit.dead_channels(each.recording.maps(layer), layer),
                "negative": bool(each.recording.maps(layer, display.before).min() < 0),
                "detail": details[n][0],
            }
            for n, each in enumerate(sides)
        ],
        "filters": display.stage == "filters",
        "text": views.grid_texts()
        | channel_view.texts(layer, (layer.name, channel) in off)
        | {"layers": _("Layers"), "picture": _("Input"), "prediction": _("Prediction"), "was": _("was {p}")},
    }
    parts = ("sheet", "channel_grid", "prediction", "overview", "working", "channel_view")
    browser.mount(
        "features/explorer", data, key="explorer", on_send=receive, uses=tuple(f"features/{p}" for p in parts)
    )
    channel_view.formulas(layer, details[0][1])
    return channel


def downloads(recording: Recording, display: Display) -> None:
    layer = display.layer

    def picture() -> bytes:
        maps = recording.maps(layer, display.before)
        order = sheets.by_strength(maps) if display.by_strength else None
        return images.encode(sheets.for_saving(maps, display.per_channel, order))

    def values() -> bytes:
        return images.to_npy(recording.maps(layer, display.before).permute(1, 2, 0).contiguous().numpy())

    show.download(_("Maps (PNG)"), picture, "feature-maps.png")
    show.download(_("Values (.npy)"), values, "feature-maps.npy")


def camera(network: Network, display: Display) -> None:
    """The layer's grid for each frame. A pass stops at the layer, so early layers run fastest."""

    def work(frame: images.Pixels) -> dict[str, Any]:
        maps = network.maps(network.preparation.view(frame), display.layer, display.before)
        return {
            "sheet": views.sheet(sheets.of_maps(maps, display.per_channel, _LIVE_PIXELS)),
            "order": sheets.by_strength(maps) if display.by_strength else None,
            "dead": unit.dead_channels(maps, display.layer),
            "negative": bool(maps.min() < 0),
        }

    def keep(jpeg: bytes) -> None:
        picker.add(_("frame") + ".jpg", jpeg)
        settings.put("live", False)

    data = {"layer": _layer(network, display.layer), "text": views.grid_texts()}
    live.camera(
        work,
        key="live-features",
        view="features/live_grid",
        uses=("features/sheet", "features/channel_grid"),
        data=data,
        side=min(640, round(1.5 * max(214, network.preparation.shape[1]))),
        freeze_label=_("Explore this frame"),
        on_freeze=keep,
    )


def _grid(recording: Recording, display: Display) -> Sheet:
    if display.stage == "filters":
        return sheets.of_pictures(unit.coloured_filters(recording.network, display.layer))
    return sheets.of_maps(recording.maps(display.layer, display.before), display.per_channel)


def _layer(network: Network, layer: Layer) -> dict[str, Any]:
    return {
        "name": layer.name,
        "about": f"{layer.shape_text} · {views.operation(layer)}",
        "activation": layer.activation,
        "rows": layer.field.rows,
        "columns": layer.field.columns,
        "context": layer.field.has_context,
        "cover": layer.field.cover(*network.preparation.shape[1:]),
    }


def _diagram(network: Network) -> dict[str, Any]:
    def lay_out() -> dict[str, Any]:
        placed = zip(network.layers, diagram.places(network.layers), strict=True)
        nodes = [[x.name, x.shape_text, at.column, at.lane, at.lanes, x.sources, x.skip_sources] for x, at in placed]
        return {"id": str(id(network)), "nodes": nodes}

    return visitor.remember("diagram", network, lay_out)
