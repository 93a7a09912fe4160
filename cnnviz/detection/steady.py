"""Keep boxes from flickering on live video."""

from dataclasses import replace

import numpy as np

from cnnviz.detection.detections import Detections, iou, join

HOLD_SECONDS = 0.2  # a box that is missed stays this long
KEEP_FRACTION = 0.6  # a box that is showing stays down to this fraction of the confidence threshold
SAME_OBJECT_IOU = 0.3


class Steadier:
    """Remembers one stream's boxes. Give `update` everything that scores KEEP_FRACTION × confidence or more."""

    def __init__(self) -> None:
        self._shown: Detections | None = None
        self._seen_at = np.empty(0)
        self._updated_at = -np.inf

    def update(self, found: Detections, confidence: float, now: float) -> Detections:
        follows_on = self._shown is not None and now - self._updated_at < 2 * HOLD_SECONDS
        before = self._shown if self._shown and follows_on else found.take(slice(0))
        overlaps = iou(found.boxes[:, None], before.boxes) * (found.classes[:, None] == before.classes)
        missed = overlaps.max(0, initial=0) < SAME_OBJECT_IOU
        boxes, scores, show = found.boxes.copy(), found.scores.copy(), found.scores >= confidence
        for new in range(len(found) if len(before) else 0):  # best first
            old = overlaps[new].argmax()
            if overlaps[new, old] >= SAME_OBJECT_IOU:
                # Damp jitter, but follow real movement at once.
                inertia = np.clip((overlaps[new, old] - 0.7) / 0.3, 0, 0.7)
                boxes[new] += inertia * (before.boxes[old] - boxes[new])
                scores[new] += 0.7 * (before.scores[old] - scores[new])
                show[new], overlaps[:, old] = True, 0
        seen_at = self._seen_at[: len(before)]
        held = missed & (now - seen_at < HOLD_SECONDS)
        self._shown = join([replace(found, boxes=boxes, scores=scores).take(show), before.take(held)])
        self._seen_at, self._updated_at = np.concatenate([np.full(show.sum(), now), seen_at[held]]), now
        return self._shown
