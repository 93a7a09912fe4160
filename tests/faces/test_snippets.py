"""Each page's PyTorch lines run, and give the page's numbers."""

import numpy as np
import pytest

from cnnviz import faces, images, samples
from cnnviz.faces import encoder, gallery, layers, snippets, training, triplet

FILES = [str(samples.path(name)) for name in ("face_obama_1", "face_obama_2")]


def run(code):
    exec(code, names := {})
    return names


def test_verifying(models):
    expected = faces.verify(*map(images.load, FILES)).distance
    assert run(snippets.for_verifying(FILES, [0, 0], 1.274))["d"].item() == pytest.approx(expected, abs=1e-4)


def test_recognising(models, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gallery.json").write_bytes(gallery.Gallery(gallery.sample_people()).save())
    run(snippets.for_recognising(FILES[1], 1.274))
    assert capsys.readouterr().out.startswith("Barack Obama")


def test_the_stand_in():
    _trace, encodings = layers.through_backbone([layers.central_crop(images.load(file)) for file in FILES])
    assert run(snippets.for_stand_in(FILES))["d"].item() == pytest.approx(encoder.distances(*encodings), abs=1e-4)


def test_one_triplet():
    chosen = triplet.Triplet(triplet.COURSE_POINTS, 0.35)
    names = run(snippets.for_triplet(chosen))
    assert names["loss"].item() == pytest.approx(chosen.loss)
    np.testing.assert_allclose(names["points"].grad, chosen.gradient, atol=1e-6)


@pytest.mark.parametrize("plan", [training.Plan(), training.Plan("abs", False, seed=3), training.Plan("chi2")])
def test_training(plan, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINTS", (0, 10))
    expected = training.train(plan).checkpoints[-1].unseen_accuracy
    assert run(snippets.for_training(plan))["accuracy"] == pytest.approx(expected, abs=0.005)
