import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from cnnviz import images, samples
from cnnviz.cli import main

CAT = samples.path("photo_cat")


def run(*arguments):
    return CliRunner().invoke(main, ["filter", *map(str, arguments)])


def test_values_are_the_opposite_of_opencvs_sobel(tmp_path):
    assert run(CAT, "-f", "Sobel", "-o", tmp_path / "out.npy").exit_code == 0
    theirs = cv2.Sobel(cv2.cvtColor(images.load(CAT), cv2.COLOR_RGB2GRAY), cv2.CV_32F, 1, 0)
    assert np.array_equal(np.load(tmp_path / "out.npy")[..., 0], -theirs[1:-1, 1:-1])


def test_several_filters_lie_side_by_side(tmp_path):
    result = run(
        CAT, "-f", "blur", "-f", "1 -1", "--colour", "--padding", "same", "--pool", "max", "-o", tmp_path / "o.PNG"
    )
    assert "300 x 451 x 3 -> 150 x 225 x 2" in result.output
    assert images.load(tmp_path / "o.PNG").shape == (150, 450, 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([CAT, "-f", "sobol"], "not one of"),
        (["missing.jpg"], "missing.jpg"),
        ([CAT, "--longer-side", "2"], "larger than its input"),
    ],
)
def test_errors_are_sentences(tmp_path, arguments, cause):
    result = run(*arguments, "-o", tmp_path / "out.png")
    assert result.exit_code == 1 and cause in result.stderr


def test_the_input_is_never_overwritten(tmp_path):
    (photo := tmp_path / "cat.jpg").write_bytes(CAT.read_bytes())
    assert run(photo, "-o", photo).exit_code == 1
    assert photo.read_bytes() == CAT.read_bytes()
