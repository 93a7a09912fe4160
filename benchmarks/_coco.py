"""Average precision on the test photos, by pycocotools."""

import contextlib
import io
import json
import zipfile
from collections.abc import Callable

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from benchmarks._measure import testdata
from cnnviz import images
from cnnviz.detection.detections import Detections

LEAST_SCORE = 0.002


def average_precision(detect: Callable[[images.Pixels], Detections]) -> float:
    """AP over IoU 0.5 to 0.95, in percent. `detect` returns boxes in pixels, best first."""
    results = []
    with zipfile.ZipFile(testdata("coco.zip")) as archive, contextlib.redirect_stdout(io.StringIO()):
        paths = {name.rpartition("/")[2]: name for name in archive.namelist()}
        truth = COCO()
        truth.dataset = {"info": {}} | json.loads(archive.read(paths["instances.json"]))
        truth.createIndex()
        for photo in truth.dataset["images"]:
            found = detect(images.load(archive.read(paths[photo["file_name"]]))).take(slice(100))
            results += [
                {"image_id": photo["id"], "category_id": kind, "bbox": [x1, y1, x2 - x1, y2 - y1], "score": score}
                for (x1, y1, x2, y2), score, kind in zip(
                    found.boxes.tolist(), found.scores.tolist(), found.classes.tolist(), strict=True
                )
            ]
        evaluation = COCOeval(truth, truth.loadRes(results), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return 100 * evaluation.stats[0]
