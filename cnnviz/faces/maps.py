"""Draw encodings on a flat map that keeps their distances as well as two dimensions can."""

import numpy as np


def flatten(encodings: np.ndarray, start: np.ndarray | None = None, rounds: int = 40) -> np.ndarray:
    """Encodings (N, K) to points (N, 2) by multidimensional scaling (SMACOF).

    It improves the map `start`, so that a changing embedding moves smoothly, or else the two principal components.
    """
    centred = encodings - encodings.mean(axis=0)
    if start is None:
        left, spread, _right = np.linalg.svd(centred, full_matrices=False)
        start = np.pad(left * spread, ((0, 0), (0, 2)))[:, :2]
    wanted, points = _lengths(centred), start
    for _round in range(rounds):
        lengths = _lengths(points)
        stretch = np.divide(wanted, lengths, out=np.zeros_like(wanted), where=lengths > 1e-4)
        points = (stretch.sum(axis=1, keepdims=True) * points - stretch @ points) / len(points)
    return points


def _lengths(points: np.ndarray) -> np.ndarray:
    products = points @ points.T
    squares = products.diagonal()
    return np.sqrt((squares[:, None] + squares - 2 * products).clip(0))
