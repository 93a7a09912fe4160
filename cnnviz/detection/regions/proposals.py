"""Region proposals in the manner of selective search (Uijlings et al., 2013): segment, then merge alike neighbours."""

import time
from dataclasses import dataclass

import cv2
import numpy as np

from cnnviz import images
from cnnviz.detection.detections import area
from cnnviz.images import Pixels

SIDE = 256  # the picture is segmented at this size
SCALE = 200
LEAST_SIDE = 6
_BINS = 12


@dataclass(frozen=True, eq=False)
class Regions:
    """`segments` (H, W) numbers the first regions from 0. Row i of `merges` names the two that make the next region.

    `boxes` has the corners of every region, first and merged, as fractions of the picture.
    """

    segments: np.ndarray
    merges: np.ndarray
    boxes: np.ndarray
    seconds: float

    @property
    def count(self) -> int:
        return len(self.boxes) - len(self.merges)

    def proposals(self, most: int | None = None) -> np.ndarray:
        """Distinct boxes that are not slivers, the last merged first."""
        boxes = self.boxes[::-1]
        boxes = boxes[np.sort(np.unique(boxes, axis=0, return_index=True)[1])]
        sides = (boxes[:, 2:] - boxes[:, :2]) * self.segments.shape[::-1]
        return boxes[(sides >= np.minimum(LEAST_SIDE, self.segments.shape[::-1])).all(1)][:most]


def find(pixels: Pixels, scale: float = SCALE) -> Regions:
    """A larger `scale` gives fewer, larger segments (Felzenszwalb and Huttenlocher, 2004)."""
    from skimage.segmentation import felzenszwalb

    start, pixels = time.perf_counter(), images.shrink(pixels, SIDE)
    segments = felzenszwalb(pixels, scale=scale, sigma=0.6, min_size=40).astype(np.int32)
    merges, boxes = _merge(segments, cv2.cvtColor(pixels, cv2.COLOR_RGB2LAB))
    fractions = (boxes / np.tile(segments.shape[::-1], 2)).astype(np.float32)
    return Regions(segments, merges, fractions, time.perf_counter() - start)


def _merge(segments: np.ndarray, colours: Pixels) -> tuple[np.ndarray, np.ndarray]:
    """Join the most alike pair of neighbours until one region is left. Returns the pairs and every region's box."""
    count = int(segments.max()) + 1
    histograms, boxes = np.zeros((2 * count - 1, 3 * _BINS)), np.zeros((2 * count - 1, 4))
    bins = colours.astype(int) * _BINS // 256 + _BINS * np.arange(3)
    np.add.at(histograms, (segments[..., None], bins), 1 / 3)  # so each sums to its region's size
    boxes[:, :2] = np.inf
    for axis, places in enumerate(np.indices(segments.shape, float)[::-1]):
        np.minimum.at(boxes[:, axis], segments.ravel(), places.ravel())
        np.maximum.at(boxes[:, axis + 2], segments.ravel(), places.ravel() + 1)

    def around(pairs: np.ndarray) -> np.ndarray:
        return np.concatenate([boxes[pairs, :2].min(-2), boxes[pairs, 2:].max(-2)], -1)

    def likeness(pairs: np.ndarray) -> np.ndarray:
        """Alike in colour, small, and filling the box around both."""
        sizes = histograms[pairs].sum(2)
        colour = (histograms[pairs] / sizes[..., None]).min(1).sum(1)
        small = 1 - sizes.sum(1) / segments.size
        filling = 1 - (area(around(pairs)) - sizes.sum(1)) / segments.size
        return colour + small + filling

    pairs = _neighbours(segments)
    scores, merges = likeness(pairs), np.zeros((count - 1, 2), np.int32)
    for new in range(count, 2 * count - 1):
        merged = merges[new - count] = pairs[scores.argmax()]
        histograms[new], boxes[new] = histograms[merged].sum(0), around(merged)
        ended = (pairs == merged[0]) | (pairs == merged[1])
        touching = ended.any(1)
        others = np.unique(pairs[touching][~ended[touching]])
        fresh = np.stack([others, np.full_like(others, new)], 1)
        pairs, scores = np.concatenate([pairs[~touching], fresh]), np.concatenate([scores[~touching], likeness(fresh)])
    return merges, boxes


def _neighbours(segments: np.ndarray) -> np.ndarray:
    """Each pair (K, 2) of segments that touch."""
    one = np.concatenate([segments[:-1].ravel(), segments[:, :-1].ravel()])
    other = np.concatenate([segments[1:].ravel(), segments[:, 1:].ravel()])
    return np.unique(np.sort(np.stack([one, other], 1)[one != other]), axis=0)
