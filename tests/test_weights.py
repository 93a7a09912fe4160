import pytest
from huggingface_hub import constants
from safetensors import safe_open

from cnnviz import weights
from cnnviz.errors import UserError


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setenv("CNNVIZ_MODELS", str(tmp_path / "models"))
    return tmp_path


def test_shipped_models_need_nothing(empty_cache):
    assert all(weights.fetch(key).is_file() for key, model in weights.FILES.items() if key in ("yolo", "lenet5"))


def test_files_with_the_same_makers_name_are_kept_apart(empty_cache):
    file = empty_cache / "models/resnet18.a1_in1k/model.safetensors"
    file.parent.mkdir(parents=True)
    file.touch()
    assert (weights.find("resnet18"), weights.find("resnet50")) == (file, None)


@pytest.mark.parametrize("key", ["resnet18", "vgg16-convolutions"])
def test_a_failed_download_says_how_to_supply_the_file(empty_cache, key):
    with pytest.raises(UserError) as refusal:
        weights.fetch(key)
    for advice in (weights.FILES[key].url, weights.FILES[key].local_name, "CNNVIZ_MODELS"):
        assert advice in str(refusal.value)
    assert weights.find(key) is None


def test_only_the_makers_file_can_be_installed(empty_cache):
    with pytest.raises(UserError, match="checksum"):
        weights.install("yunet", b"something else")
    assert weights.find("yunet") is None


def test_the_convolutions_of_vgg_come_as_a_whole_file():
    with safe_open(weights.fetch("vgg16-convolutions"), "np") as file:
        assert file.get_tensor("features.28.weight").shape == (512, 512, 3, 3)
        assert len([name for name in file.keys() if name.startswith("features.")]) == 26  # noqa: SIM118
