import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st

from cnnviz import images, samples
from cnnviz.errors import UserError
from cnnviz.filters import kernels, learning, snippets
from cnnviz.filters.layer import Layer, to_volume
from cnnviz.filters.operations import convolve, convolve_transposed, pool
from cnnviz.filters.trace import OUTSIDE, trace
from cnnviz.filters.window import Slide

pytestmark = pytest.mark.filterwarnings("ignore:Using padding='same'")


@st.composite
def cases(draw, paddings=(0, 1, 2, 3), largest=11):
    random = np.random.default_rng(draw(st.integers(0, 999)))
    channels, sizes = draw(st.sampled_from([1, 3])), st.integers(1, largest)
    volume = random.normal(size=(draw(st.integers(1, 2 * largest)), draw(st.integers(1, 2 * largest)), channels))
    weights = random.normal(size=(draw(sizes), draw(sizes), channels, draw(st.integers(1, 3)))).round(3)
    return volume, weights, Slide(draw(st.sampled_from(paddings)), draw(st.integers(1, 4)), draw(st.integers(1, 3)))


def first(volume):
    return torch.tensor(volume).permute(2, 0, 1)


def assert_agree(ours, theirs):
    """Both give the same values, or both refuse."""
    try:
        expected = theirs()
    except RuntimeError:
        expected = torch.empty(0)
    if expected.numel() == 0:
        with pytest.raises(UserError):
            ours()
    else:
        torch.testing.assert_close(first(ours()), expected)


@given(cases())
def test_convolution(case):
    volume, weights, slide = case
    kernel = torch.tensor(weights).permute(3, 2, 0, 1)
    assert_agree(
        lambda: convolve(*case),
        lambda: F.conv2d(first(volume), kernel, None, slide.stride, slide.padding, slide.dilation),
    )


@given(cases())
def test_same_padding(case):
    volume, weights, slide = case
    kernel = torch.tensor(weights).permute(3, 2, 0, 1)
    ours = convolve(volume, weights, Slide("same", dilation=slide.dilation))
    torch.testing.assert_close(first(ours), F.conv2d(first(volume), kernel, padding="same", dilation=slide.dilation))


@given(cases(largest=5))
def test_transposed_convolution(case):
    volume, weights, slide = case
    kernel = torch.tensor(weights).permute(2, 3, 0, 1)
    options = {"stride": slide.stride, "padding": slide.padding, "dilation": slide.dilation}
    assert_agree(lambda: convolve_transposed(*case), lambda: F.conv_transpose2d(first(volume), kernel, **options))


@given(cases(largest=5), st.sampled_from([("max", F.max_pool2d), ("average", F.avg_pool2d)]))
def test_pooling(case, kinds):
    volume, weights, slide = case
    assert_agree(
        lambda: pool(volume, kinds[0], len(weights), slide.stride),
        lambda: kinds[1](first(volume), len(weights), slide.stride),
    )


@given(cases(("valid", "same", 1), largest=4), st.booleans(), st.booleans())
def test_the_terms_on_screen_add_up_and_the_snippet_agrees(case, transposed, turned):
    volume, weights, slide = case
    volume = np.pad(volume, [(0, 9), (0, 9), (0, 0)], "wrap")
    layer = Layer(weights, slide, turned, transposed, bias=-1, activation="relu")
    worked = trace(volume, layer)
    sums, inside = worked.stages["convolution"], worked.target != OUTSIDE
    totals = np.bincount(worked.target[inside], worked.product[inside], sums.size)
    assert totals == pytest.approx(sums.ravel(), abs=1e-9)
    exec(snippets.for_grid(volume, layer), names := {})
    torch.testing.assert_close(names["a"], first(worked.stages["activation"]).float(), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("colour", [False, True])
def test_the_playgrounds_snippet_agrees(colour):
    volume = to_volume(images.shrink(images.load(samples.path("photo_cat")), 48), colour)
    layer = Layer(kernels.stack([kernels.preset("blur", 4)], volume.shape[2]), Slide("same"), pooling="average")
    exec(snippets.for_picture(str(samples.path("photo_cat")), 48, volume, layer), names := {})
    torch.testing.assert_close(names["a"], first(layer.apply(volume)["pooling"]), atol=0.2, rtol=0)


def test_learning_takes_the_steps_that_autograd_takes():
    x = learning.standardise(to_volume(images.shrink(images.load(samples.path("photo_cat")), 96), colour=False))
    run = learning.learn(x, learning.hidden_filter(3), steps=20, seed=3)
    exec(snippets.for_learning(str(samples.path("photo_cat")), 96, run, learning.MOMENTUM), names := {})
    assert names["W"].detach()[0, 0].numpy() == pytest.approx(run.weights[-1], abs=0.01)


def test_too_large_a_rate_stops_with_finite_numbers():
    run = learning.learn(learning.standardise(learning.noise(0, (20, 20, 1))), kernels.preset("sobel"), 5, 0)
    assert run.diverged and np.isfinite(run.losses).all()
