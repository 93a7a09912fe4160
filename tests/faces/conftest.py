import pytest

from cnnviz import images, samples
from cnnviz.faces import verification
from recipes.face_statistics import read_pairs


@pytest.fixture(scope="session")
def models(testdata):
    return testdata / "models"


@pytest.fixture(scope="session")
def lfw(testdata):
    return read_pairs(testdata / "lfw.zip")


@pytest.fixture(scope="session")
def photos():
    return {name.split("_", 1)[1]: images.load(samples.path(name)) for name in (*samples.FACES, "photo_cat")}


@pytest.fixture(scope="session")
def portraits(models, photos):
    return {name: verification.main_portrait(pixels) for name, pixels in photos.items()}
