import pytest

from benchmarks.style import torchvision_features
from cnnviz import images, samples
from cnnviz.style.network import Network


@pytest.fixture(scope="package")
def vgg():
    return Network()


@pytest.fixture(scope="package")
def features():
    return torchvision_features()


@pytest.fixture(scope="package")
def content():
    return images.load(samples.path("photo_cat"), 128)


@pytest.fixture(scope="package")
def style():
    return images.load(samples.path("style_cafe_terrace"), 128)
