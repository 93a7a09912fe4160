"""Turn, scale and move a face so that its landmarks lie where the encoder expects them."""

import cv2
import numpy as np

from cnnviz.images import Pixels

SIDE = 112
# Where ArcFace's training crops, which SFace shares, have the eyes, the nose and the corners of the mouth.
TEMPLATE = np.array(
    [[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]]
)


def similarity(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The rotation, scaling and shift (2, 3) that brings points (K, 2) nearest to others, by least squares.

    With points as complex numbers it is the line target = a·source + b.
    """
    a, b = np.linalg.lstsq(np.stack([source @ (1, 1j), np.ones(len(source))], axis=1), target @ (1, 1j))[0]
    return np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]])


def align(pixels: Pixels, landmarks: np.ndarray) -> Pixels:
    """The 112×112 crop. A large face is sampled finely and then averaged, since skipping pixels would alias."""
    matrix = similarity(landmarks, TEMPLATE)
    factor = int(np.clip(round(1 / max(np.hypot(*matrix[0, :2]), 1e-6)), 1, 8))
    fine = matrix * factor
    fine[:, 2] += (factor - 1) / 2
    crop = cv2.warpAffine(pixels, fine, (SIDE * factor, SIDE * factor))
    return cv2.resize(crop, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
