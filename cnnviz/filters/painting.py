"""A filter's output as a picture."""

from dataclasses import dataclass

import numpy as np

from cnnviz import colours
from cnnviz.images import Pixels


@dataclass(frozen=True)
class Scale:
    """Signed values run from −limit to +limit on the diverging scale; brightness from 0 to limit in grey."""

    limit: float
    signed: bool

    def paint(self, values: np.ndarray) -> Pixels:
        if self.signed:
            return colours.signed(values, self.limit)
        return (values * (255 / self.limit) + 0.5).clip(0, 255).astype(np.uint8)


def _scale_for(weights: np.ndarray, output: np.ndarray, always_signed: bool = False) -> Scale:
    """Weights that sum to about 1 or more keep brightness, so their output is still a picture. Others respond ±."""
    gain = float(weights.sum())
    if gain >= 0.5 and not always_signed:
        return Scale(255 * gain, signed=False)
    # A few extreme pixels must not wash out the rest. Round the limit, for the legend.
    sample = np.abs(output[:: 1 + len(output) // 200, :: 1 + output.shape[1] // 200])
    limit = float(np.quantile(sample, 0.995)) or float(np.abs(output).max()) or 1.0
    return Scale(float(f"{limit:.2g}"), signed=True)


def scales(weights: np.ndarray, stages: dict[str, np.ndarray], always_signed: bool = False) -> list[Scale]:
    """One scale for each filter. It holds for all the stages, so that they can be compared."""
    sums = stages["convolution"]
    return [_scale_for(weights[..., k], sums[..., k], always_signed) for k in range(weights.shape[3])]


def side_by_side(weights: np.ndarray, stages: dict[str, np.ndarray], always_signed: bool = False) -> Pixels:
    """The last stage of every filter, from left to right, in RGB."""
    last = list(stages.values())[-1]
    painted = [scale.paint(last[..., k]) for k, scale in enumerate(scales(weights, stages, always_signed))]
    return np.hstack([pixels if pixels.ndim == 3 else np.dstack([pixels] * 3) for pixels in painted])
