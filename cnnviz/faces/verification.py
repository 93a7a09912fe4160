"""One to one: do two pictures show the same person?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cnnviz.errors import UserError
from cnnviz.faces import alignment, detector, encoder
from cnnviz.i18n import _
from cnnviz.images import Pixels

THRESHOLD = 1.274  # SFace's makers give a cosine of 0.363, and d = 2 − 2·cosine
LONGER_SIDE = 4096  # pages and the command reduce a larger picture to this as they decode it
MOST_FACES = 100


@dataclass(frozen=True, eq=False)
class Portrait:
    """One face of a picture, with its aligned crop and its encoding f(x)."""

    face: detector.Face
    crop: Pixels
    encoding: np.ndarray


class Scene:
    """The faces of one picture, the most prominent first, without the picture. Each is encoded once, when needed."""

    def __init__(self, pixels: Pixels, sides: Sequence[int] = detector.SIDES) -> None:
        found = detector.find_faces(pixels, sides)
        self.height, self.width = pixels.shape[:2]
        self.faces, self.left_out = found[:MOST_FACES], len(found[MOST_FACES:])
        self.crops = [alignment.align(pixels, face.landmarks) for face in self.faces]
        self._portraits: dict[int, Portrait] = {}

    def portrait(self, index: int) -> Portrait:
        if index not in self._portraits:
            self._portraits[index] = _portray(self.faces[index], self.crops[index])
        return self._portraits[index]

    def encodings(self) -> np.ndarray:
        return np.reshape([self.portrait(index).encoding for index in range(len(self.faces))], (-1, encoder.SIZE))


@dataclass(frozen=True)
class Verdict:
    distance: float
    threshold: float

    @property
    def same(self) -> bool:
        return self.distance < self.threshold


def verify(a: Pixels, b: Pixels, threshold: float = THRESHOLD) -> Verdict:
    """Compare the most prominent faces of two RGB uint8 pictures (H, W, 3). Without a face it raises UserError."""
    first, second = (main_portrait(pixels) for pixels in (a, b))
    if first is None or second is None:
        raise no_face(first is None, second is None)
    return compare(first, second, threshold)


def compare(first: Portrait, second: Portrait, threshold: float = THRESHOLD) -> Verdict:
    if not 0 <= threshold <= 4:
        raise UserError(_("The threshold must lie between 0 and 4."))
    return Verdict(float(encoder.distances(first.encoding, second.encoding)), float(threshold))


def main_portrait(pixels: Pixels) -> Portrait | None:
    is_rgb = isinstance(pixels, np.ndarray) and pixels.dtype == np.uint8 and pixels.shape[2:] == (3,) and pixels.size
    if not is_rgb:
        raise UserError(_("A picture must be a uint8 array of shape (H, W, 3), as cnnviz.images.load returns."))
    face = detector.main_face(pixels)
    return _portray(face, alignment.align(pixels, face.landmarks)) if face else None


def _portray(face: detector.Face, crop: Pixels) -> Portrait:
    return Portrait(face, crop, encoder.encode([crop])[0])


def no_face(in_first: bool, in_second: bool) -> UserError:
    if in_first and in_second:
        return UserError(_("No face was found in either picture, so there is no verdict."))
    if in_first:
        return UserError(_("No face was found in the first picture, so there is no verdict."))
    return UserError(_("No face was found in the second picture, so there is no verdict."))
