"""The one table of model files, and how each is found."""

import hashlib
import io
import json
import os
import threading
import urllib.request
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

from cnnviz.errors import UserError
from cnnviz.i18n import N_, _
from cnnviz.paths import ASSETS

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

Progress = Callable[[float], None]  # the fraction done; it may raise to cancel
_BLOCK = 2**20


@dataclass(frozen=True)
class ModelFile:
    """A file shipped in `assets/models` (no `repo`), or one on the Hugging Face hub, pinned by revision."""

    title: str
    filename: str
    megabytes: float
    repo: str = ""
    revision: str = ""
    sha256: str = ""
    prefix: str = ""  # download only the tensors whose names start with this

    @property
    def url(self) -> str:
        return f"https://huggingface.co/{self.repo}/resolve/{self.revision}/{self.filename}"

    @property
    def local_name(self) -> str:
        """Its place in `CNNVIZ_MODELS`. Many makers say `model.safetensors`, so those go in a folder each."""
        generic = self.filename == "model.safetensors"
        return f"{self.repo.rpartition('/')[2]}/{self.filename}" if generic else self.filename


_VGG16 = ModelFile(
    "VGG-16", "model.safetensors", 553, "timm/vgg16.tv_in1k",
    "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f", "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
)  # fmt: skip
FILES = {
    "yolo": ModelFile(N_("Built-in YOLO"), "yolo.safetensors", 7),
    "lenet5": ModelFile("LeNet-5", "lenet5.safetensors", 0.25),
    "resnet18": ModelFile(
        "ResNet-18", "model.safetensors", 47, "timm/resnet18.a1_in1k",
        "491b427b45c94c7fb0e78b5474cc919aff584bbf", "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
    ),
    "resnet50": ModelFile(
        "ResNet-50", "model.safetensors", 102, "timm/resnet50.a1_in1k",
        "767268603ca0cb0bfe326fa87277f19c419566ef", "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb",
    ),
    "mobilenetv3": ModelFile(
        "MobileNetV3", "model.safetensors", 22, "timm/mobilenetv3_large_100.ra_in1k",
        "96f46a1c52932f27492dff66c72378eb99b443a7", "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85",
    ),
    "inception-v3": ModelFile(
        "Inception v3", "model.safetensors", 96, "timm/inception_v3.tv_in1k",
        "393d84cc85c467d8fbc0dc81a65c04e87a32572c", "9c452c63a67fd03a38a78c401ba12d4be0e926df63c93403de3a29f6df20fefb",
    ),
    "vgg16": _VGG16,
    "vgg16-convolutions": replace(_VGG16, title=N_("VGG-16's convolutions"), megabytes=59, prefix="features."),
    "detr": ModelFile(
        "DETR", "model.safetensors", 167, "facebook/detr-resnet-50",
        "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b", "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    ),
    "yolox-s": ModelFile(
        "YOLOX-s", "object_detection_yolox_2022nov.onnx", 36, "opencv/object_detection_yolox",
        "78c368f74ce73ee28fc7a1be418a598c71b58b52", "c5c2d13e59ae883e6af3b45daea64af4833a4951c92d116ec270d9ddbe998063",
    ),
    "yunet": ModelFile(
        N_("YuNet face detector"), "face_detection_yunet_2023mar.onnx", 0.2, "opencv/face_detection_yunet",
        "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310", "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    ),
    "sface": ModelFile(
        N_("SFace face encoder"), "face_recognition_sface_2021dec_int8bq.onnx", 11, "opencv/face_recognition_sface",
        "3d7082438a6e4551e840c9b2bb60b71e8da4b524", "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    ),
}  # fmt: skip
_downloading = {key: threading.Lock() for key in FILES}

# torchvision publishes AlexNet only as a pickle. What is kept, and looked for, is its conversion to safetensors.
ALEXNET = ModelFile("AlexNet", "alexnet.safetensors", 244, "pytorch/vision", "alexnet-owt-7be5be79")
ALEXNET_URL = "https://download.pytorch.org/models/alexnet-owt-7be5be79.pth"
_downloading_file: defaultdict[ModelFile, threading.Lock] = defaultdict(threading.Lock)


def find(key: str) -> Path | None:
    """The file if it is on disk: in `assets/`, in `CNNVIZ_MODELS` or in the hub's cache. Never uses the network."""
    return next((path for path in _places(FILES[key]) if path.is_file()), None)


def fetch(key: str, progress: Progress = lambda _fraction: None) -> Path:
    """The file, downloaded first if it is not on disk."""
    model = FILES[key]
    with _downloading[key]:
        if path := find(key):
            return path
        try:
            return _download_part(model, progress) if model.prefix else _download(model, progress)
        except UserError:
            raise
        except Exception as error:  # the hub client passes on the errors of HTTP, its storage client and the disk
            raise UserError(
                _(
                    "{title} could not be downloaded ({reason}). Get {url} another way, save it as {name} "
                    "in a folder, and start cnnviz with CNNVIZ_MODELS set to that folder."
                ).format(title=_(model.title), reason=type(error).__name__, url=model.url, name=model.local_name)
            ) from error


def install(key: str, data: bytes) -> Path:
    """Keep a copy of the maker's file that the user supplied. Any other content is refused."""
    model = FILES[key]
    if hashlib.sha256(data).hexdigest() != model.sha256:
        raise UserError(_("This is not {name}: its checksum differs.").format(name=model.filename))
    try:
        with _writing(_own_copy(model)) as file:
            file.write(data)
    except OSError as error:
        raise UserError(_("The model could not be stored: {reason}.").format(reason=error.strerror)) from error
    return _own_copy(model)


def find_file(model: ModelFile) -> Path | None:
    """As `find`, for any file: one of `FILES`, `ALEXNET`, or a timm network's."""
    return next((path for path in _places(model) if path.is_file()), None)


def fetch_file(model: ModelFile, progress: Progress = lambda _fraction: None) -> Path:
    """As `fetch`, for any file. One outside `FILES` comes from torchvision (`ALEXNET`) or unpinned from the hub."""
    if key := next((key for key, listed in FILES.items() if listed == model), None):
        return fetch(key, progress)
    with _downloading_file[model]:
        if path := find_file(model):
            return path
        try:
            return _convert_alexnet(progress) if model == ALEXNET else _download_unpinned(model, progress)
        except UserError:
            raise
        except Exception as error:  # those of HTTP and of the disk
            source = _("the file from a computer where cnnviz has it") if model == ALEXNET else model.url
            raise UserError(
                _(
                    "{title} could not be downloaded from {host} ({reason}). Get {source}, save it as {name} "
                    "in a folder, and start cnnviz with CNNVIZ_MODELS set to that folder."
                ).format(
                    title=model.title,
                    host=(ALEXNET_URL if model == ALEXNET else model.url).split("/")[2],
                    reason=type(error).__name__,
                    source=source,
                    name=model.local_name,
                )
            ) from error


def _places(model: ModelFile) -> Iterator[Path]:
    yield ASSETS / "models" / model.local_name
    if folder := os.environ.get("CNNVIZ_MODELS"):
        yield Path(folder).expanduser() / model.local_name
    if model.repo:
        from huggingface_hub import try_to_load_from_cache

        if isinstance(cached := try_to_load_from_cache(model.repo, model.filename, revision=model.revision), str):
            yield Path(cached)
        yield _own_copy(model)


def _own_copy(model: ModelFile) -> Path:
    """Beside the hub's cache, for files that its client did not fetch."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "cnnviz", model.revision, model.prefix + model.filename)


@contextmanager
def _writing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _download(model: ModelFile, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_style: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(1, self.n / (self.total or model.megabytes * 10**6)))

    path = Path(hf_hub_download(model.repo, model.filename, revision=model.revision, tqdm_class=Reporter))
    with path.open("rb") as file:
        intact = hashlib.file_digest(file, "sha256").hexdigest() == model.sha256
    if not intact:
        path.resolve().unlink()
        raise UserError(_("{title} arrived damaged. Try the download again.").format(title=_(model.title)))
    return path


def _download_part(model: ModelFile, progress: Progress) -> Path:
    """Copy the tensors named `prefix…`, which lie together in the hub's file, into a safetensors file of their own."""
    from huggingface_hub import HfFileSystem

    with HfFileSystem().open(f"{model.repo}@{model.revision}/{model.filename}", block_size=4 * _BLOCK) as remote:
        header_size = int.from_bytes(remote.read(8), "little")
        tensors = {name: t for name, t in json.loads(remote.read(header_size)).items() if name.startswith(model.prefix)}
        offsets = [offset for tensor in tensors.values() for offset in tensor["data_offsets"]]
        start, size = min(offsets), max(offsets) - min(offsets)
        for tensor in tensors.values():
            tensor["data_offsets"] = [offset - start for offset in tensor["data_offsets"]]
        header = json.dumps(tensors).encode()
        header += b" " * (-len(header) % 8)
        remote.seek(8 + header_size + start)
        with _writing(_own_copy(model)) as file:
            file.write(len(header).to_bytes(8, "little") + header)
            for done in range(0, size, _BLOCK):
                progress(done / size)
                wanted = min(_BLOCK, size - done)
                if file.write(remote.read(wanted)) != wanted:
                    raise EOFError
    return _own_copy(model)


def _convert_alexnet(progress: Progress) -> Path:
    """The only pickle that is ever read: straight from its maker, and only if it has the checksum in its name."""
    import torch
    from safetensors.torch import save

    download = io.BytesIO()
    with urllib.request.urlopen(ALEXNET_URL, timeout=60) as response:
        while download.write(response.read(_BLOCK)):
            progress(min(1, download.tell() / (ALEXNET.megabytes * 10**6)))
    if not hashlib.sha256(download.getbuffer()).hexdigest().startswith(Path(ALEXNET_URL).stem.rpartition("-")[2]):
        raise UserError(_("{title} arrived damaged. Try the download again.").format(title=ALEXNET.title))
    download.seek(0)
    tensors = torch.load(download, map_location="cpu", weights_only=True)
    with _writing(_own_copy(ALEXNET)) as file:
        file.write(save({name: tensor.contiguous() for name, tensor in tensors.items()}))
    return _own_copy(ALEXNET)


def _download_unpinned(model: ModelFile, progress: Progress) -> Path:
    """The newest file of that name, checked against the checksum that the hub lists for it."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    listed = get_hf_file_metadata(hf_hub_url(model.repo, model.filename, revision=model.revision))
    return _download(replace(model, sha256=listed.etag or ""), progress)
