"""The detectors' average precision through `Detector.detect`."""

from collections.abc import Iterator
from functools import partial

from benchmarks._coco import LEAST_SCORE, average_precision
from benchmarks._measure import Row, testdata
from cnnviz.detection import models


def run() -> Iterator[Row]:
    nano = testdata("models/yolox_nano.onnx")
    for title, name, target in (("Built-in YOLO", "built-in", 23), ("YOLOX-nano", nano, 25), ("DETR", "detr", 38)):
        ap = average_precision(partial(models.load(name).detect, confidence=LEAST_SCORE))
        yield Row(f"{title} on coco.zip", ap, unit="AP", target=f"≥ {target}")
