"""Named filters, and resizing and stacking filters. A kernel is one slice, (f_H, f_W)."""

from collections.abc import Sequence

import cv2
import numpy as np

from cnnviz.i18n import N_

MAX_SIZE = 11
TITLES = {
    "vertical": N_("Vertical edges"),
    "horizontal": N_("Horizontal edges"),
    "sobel": N_("Sobel"),
    "scharr": N_("Scharr"),
    "edge": N_("Edge at any angle"),
    "laplacian": N_("Laplacian"),
    "blur": N_("Blur"),
    "sharpen": N_("Sharpen"),
    "emboss": N_("Emboss"),
    "identity": N_("Identity"),
}
_FIXED = {
    "sobel": [[1, 0, -1], [2, 0, -2], [1, 0, -1]],
    "scharr": [[3, 0, -3], [10, 0, -10], [3, 0, -3]],
    "laplacian": [[0, 1, 0], [1, -4, 1], [0, 1, 0]],
    "sharpen": [[0, -1, 0], [-1, 5, -1], [0, -1, 0]],
    "emboss": [[-2, -1, 0], [-1, 1, 1], [0, 1, 2]],
    "identity": [[0, 0, 0], [0, 1, 0], [0, 0, 0]],
}


def preset(name: str, size: int = 3, angle: float = 45) -> np.ndarray:
    """A filter of `TITLES`. Those that exist only as 3×3 get a border of zeros.

    "edge" is "vertical" at an angle of 0, and turns clockwise to be "horizontal" at 90.
    """
    if name in _FIXED:
        return resize(np.array(_FIXED[name], float), size, size)
    if name == "blur":
        bell = cv2.getGaussianKernel(size, 0)
        return bell @ bell.T
    turn = np.radians({"vertical": 0, "horizontal": 90, "edge": angle}[name])
    offsets = (size - 1) / 2 - np.arange(size)
    ramp = offsets * np.cos(turn) + offsets[:, None] * np.sin(turn)
    return ramp.clip(-1, 1).round(2) + 0.0  # adding zero turns −0 into 0


def resize(weights: np.ndarray, height: int, width: int) -> np.ndarray:
    """Crop the first two axes, or border them with zeros, about the centre."""
    for axis, size in enumerate((height, width)):
        change = size - weights.shape[axis]
        if change > 0:
            border = [(change // 2, change - change // 2) if i == axis else (0, 0) for i in range(weights.ndim)]
            weights = np.pad(weights, border)
        else:
            weights = weights.take(np.arange(size) + -change // 2, axis)
    return weights


def stack(filters: Sequence[np.ndarray], channels: int) -> np.ndarray:
    """Kernels, or (f_H, f_W, n_c) filters, as one W. A kernel repeats for each channel; small ones get a border."""
    height, width = (max(weights.shape[axis] for weights in filters) for axis in (0, 1))
    deep = (np.atleast_3d(resize(weights, height, width))[..., :channels] for weights in filters)
    return np.stack([np.broadcast_to(weights, (height, width, channels)) for weights in deep], -1)


def with_slice(weights: np.ndarray, channel: int, kernel: np.ndarray) -> np.ndarray:
    """An (f_H, f_W, n_c) filter with one slice replaced; the other slices take the new one's size."""
    changed = resize(weights, *kernel.shape).copy()
    changed[..., channel] = kernel
    return changed
