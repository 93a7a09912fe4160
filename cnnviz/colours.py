"""The app's colour language. Browser components and figures take their colours from here."""

import cv2
import numpy as np

from cnnviz.images import Pixels

# ColorBrewer's RdBu (Cynthia Brewer): blue is negative, red positive, and both survive colour blindness.
DIVERGING = ("#053061", "#2166ac", "#4393c3", "#92c5de", "#f7f7f7", "#f4a582", "#d6604d", "#b2182b", "#67001f")
# Okabe and Ito's colours, for things that differ in kind.
CATEGORIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
ZERO_LEVEL = 127


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue


def _table() -> Pixels:
    stops = np.linspace(0, 2 * ZERO_LEVEL, len(DIVERGING))
    channels = np.array([rgb(colour) for colour in DIVERGING]).T
    return np.stack([np.interp(np.arange(256), stops, channel) for channel in channels], 1).round().astype(np.uint8)


TABLE = _table()  # (256, 3): the colour of each level


def levels(values: np.ndarray, limit: float | np.ndarray) -> Pixels:
    """Map −limit, 0 and +limit to the levels 0, 127 and 254. `limit` may broadcast, one for each channel."""
    scaled = values * (ZERO_LEVEL / np.where(np.greater(limit, 0), limit, 1)).astype(np.float32)
    scaled += ZERO_LEVEL + 0.5
    return scaled.clip(0, 2 * ZERO_LEVEL, out=scaled).astype(np.uint8)


def signed(values: np.ndarray, limit: float) -> Pixels:
    """Values (H, W) as RGB (H, W, 3) on the diverging scale, centred on zero."""
    return cv2.applyColorMap(levels(values, limit), TABLE[:, None])
