"""The patches of many pictures that excite each unit most."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import cv2
import numpy as np
import torch
from torch import Tensor

from cnnviz import digits, images, pictures, samples
from cnnviz.features.layers import Layer
from cnnviz.features.network import Network
from cnnviz.images import Pixels
from cnnviz.pictures import Picture

SAMPLES = (*samples.PHOTOS, *samples.EDGES, *samples.STYLES)
COUNT, MOST_PER_PICTURE = 9, 3
_DIGITS = 60
TOUR_FIELDS = (0.03, 0.15, 0.37, 0.8)  # as parts of the picture's height


@dataclass(frozen=True, eq=False)
class Peaks:
    """For each layer's name, the best values (peaks, n_c) in one picture and their places in the flattened map."""

    picture: Picture
    view: Pixels
    layers: dict[str, tuple[Tensor, Tensor]]


@dataclass(frozen=True, eq=False)
class Patch:
    """`box` is the unit's receptive field in `view`: left, top, right, bottom."""

    picture: Picture
    view: Pixels
    box: tuple[int, int, int, int]
    value: float

    def pixels(self, field_side: int, side: int) -> Pixels:
        """The field, `side` pixels square. What lies beyond the picture's edge is grey."""
        left, top, right, bottom = self.box
        spare = max(0, field_side - (bottom - top)), max(0, field_side - (right - left))
        margins = [(extra, 0) if start == 0 else (0, extra) for extra, start in zip(spare, (top, left), strict=True)]
        patch = np.pad(self.view[top:bottom, left:right], [*margins, (0, 0)], constant_values=128)
        return (
            patch if patch.shape[:2] == (side, side) else cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA)
        )


_of_samples: WeakKeyDictionary[Network, dict[Picture, Peaks]] = WeakKeyDictionary()  # never a visitor's picture


def samples_for(network: Network) -> list[Picture]:
    """The sample photos, or held-out digits for a network that reads digits."""
    return _digits() if network.preparation.fit == "digit" else [pictures.sample(name) for name in SAMPLES]


@cache
def _digits() -> list[Picture]:
    held_out = digits.split()[1]
    return [
        Picture(f"digit-{held_out.labels[index]}.png", images.encode(held_out.images[index]), f"digit {index}")
        for index in range(_DIGITS)
    ]


def samples_left(network: Network) -> int:
    return (_DIGITS if network.preparation.fit == "digit" else len(SAMPLES)) - len(_of_samples.get(network, {}))


def survey(
    network: Network, own: Sequence[Picture] = (), known: Sequence[Peaks] = (), report: Callable = lambda *_given: None
) -> list[Peaks]:
    """The peaks in `own` and in the samples. Those in `known`, and samples seen before, are not computed again."""
    earlier = {peaks.picture: peaks for peaks in known}
    found: list[Peaks] = []
    searched = [*samples_for(network), *own]
    for picture in searched:
        report(len(found) / len(searched), list(found) or None)
        found.append(earlier.get(picture) or peaks_in(network, picture))
    return found


def peaks_in(network: Network, picture: Picture) -> Peaks:
    kept = _of_samples.setdefault(network, {}) if picture.sample else {}
    if picture not in kept:
        view = network.preparation.view(picture.pixels())
        recording = network.record(view)
        layers = {layer.name: _apart(recording.maps(layer), layer, len(view)) for layer in network.layers}
        kept[picture] = Peaks(picture, view, layers)
    return kept[picture]


def best(found: Sequence[Peaks], layer: Layer, count: int = COUNT) -> Callable[[int], list[Patch]]:
    """A function from a channel to its best patches, the strongest first. None is one that left it silent."""
    values, places = (torch.cat([peaks.layers[layer.name][part] for peaks in found]) for part in (0, 1))
    per_picture = len(values) // len(found)
    ranked, rows = values.topk(min(count, len(values)), dim=0)
    columns = ranked.T.tolist(), rows.T.tolist(), places.gather(0, rows).T.tolist()
    floor = 0 if layer.activation else -math.inf

    def of_channel(channel: int) -> list[Patch]:
        return [
            Patch(peaks.picture, peaks.view, layer.field.box(*divmod(place, layer.shape[2])), value)
            for value, row, place in zip(*(column[channel] for column in columns), strict=True)
            for peaks in [found[row // per_picture]]
            if value > floor
        ]

    return of_channel


def gallery(found: Sequence[Peaks], layer: Layer) -> np.ndarray:
    """Every channel's best patch, as RGB (n_c, side, side, 3)."""
    side = min(layer.field.side, 48, max(8, int(math.sqrt(250_000 / layer.shape[0])) // 8 * 8))
    of_channel = best(found, layer, 1)
    tiles = np.full((layer.shape[0], side, side, 3), 128, np.uint8)
    for channel, tile in enumerate(tiles):
        for patch in of_channel(channel):
            tile[:] = patch.pixels(layer.field.side, side)
    return tiles


def telling_channels(found: Sequence[Peaks], layer: Layer, count: int) -> list[int]:
    """Selective channels that favour different pictures."""
    favourites = torch.stack([peaks.layers[layer.name][0][0] for peaks in found]).argmax(0).tolist()
    chosen: dict[int, int] = {}
    for channel in _most_selective(found, layer).tolist():
        chosen.setdefault(favourites[channel], channel)
    return list(chosen.values())[:count]


def most_excited(found: Sequence[Peaks], layer: Layer, picture: Picture) -> int:
    """Of the four most selective channels, the one that this picture excites most."""
    peaks = next((peaks for peaks in found if peaks.picture is picture), found[0])
    candidates = _most_selective(found, layer)[:4]
    return int(candidates[peaks.layers[layer.name][0][0, candidates].argmax()])


def _most_selective(found: Sequence[Peaks], layer: Layer) -> Tensor:
    """Channels, by how far their nine patches stand above their usual peak."""
    values = torch.stack([peaks.layers[layer.name][0] for peaks in found]).clamp(min=0)
    nine = values.flatten(0, 1).sort(0, descending=True).values[:COUNT]
    return (nine.mean(0) - values[:, 0].median(0).values).argsort(descending=True, stable=True)


def tour(network: Network) -> list[Layer]:
    """Up to four convolutions with ever wider fields."""
    height = network.preparation.shape[1]
    convolutions = [layer for layer in network.layers if layer.op.kind == "conv"]
    maps = [layer for layer in convolutions if layer.is_map and layer.activation] or convolutions
    stops = (min(maps, key=lambda layer: abs(math.log(layer.field.side / height / part))) for part in TOUR_FIELDS)
    return list(dict.fromkeys(stops))


def _apart(maps: Tensor, layer: Layer, picture_height: int) -> tuple[Tensor, Tensor]:
    """Each channel's highest places, whose fields overlap by less than half."""
    _channels, height, width = maps.shape
    reach = math.ceil(layer.field.side / 2 * height / picture_height)
    values: list[Tensor] = []
    places: list[Tensor] = []
    for peak in range(MOST_PER_PICTURE if 2 * layer.field.side <= picture_height else 1):
        if peak:
            near_row = (torch.arange(height) - (places[-1] // width)[:, None]).abs() <= reach
            near_column = (torch.arange(width) - (places[-1] % width)[:, None]).abs() <= reach
            maps = maps.masked_fill(near_row[:, :, None] & near_column[:, None], -math.inf)
        value, place = maps.flatten(1).max(1)
        values.append(value)
        places.append(place)
    return torch.stack(values), torch.stack(places)
