import contextlib
import io
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnnviz import images
from cnnviz.errors import UserError
from cnnviz.training import archives


def zipped(*names, method=zipfile.ZIP_DEFLATED, **contents):
    """Picture number n is plain grey of level n."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for level, name in enumerate(names):
            archive.writestr(name, b"" if name.endswith("/") else images.encode(np.full((4, 4), level, np.uint8)))
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.getvalue()


def counts(data):
    return {name: len(own) for name, own in archives.read(data).classes.items()}


@pytest.mark.parametrize(
    "names",
    [
        ["cat/1.jpg", "cat/2.PNG", "dog/1.jpg"],
        ["My pets/", "My pets/cat/", "My pets/cat/1.jpg", "My pets/cat/2.jpg", "My pets/dog/1.jpg"],
        ["p/cat/1.jpg", "p/cat/2.jpg", "p/dog/1.jpg", "__MACOSX/p/cat/._1.jpg", "p/.DS_Store", "p/dog/Icon\r"],
        ["p\\cat\\1.jpg", "p\\cat\\2.jpg", "p\\dog\\1.jpg", "p\\dog\\Thumbs.db", "p\\desktop.ini", "p\\cat\\"],
        ["data/train/cat/1.jpg", "data/Val/cat/1.jpg", "data/train/dog/1.jpg"],
        ["cat/1.jpg", "cat/summer/2.jpg", "dog/summer/1.jpg"],
        ["./cat/1.jpg", "/cat/2.jpg", "../dog/1.jpg"],
    ],
)
def test_folders_become_classes_however_they_were_zipped(names):
    assert counts(zipped(*names)) == {"cat": 2, "dog": 1}
    assert archives.read(zipped(*names)).skipped == []


def test_one_folder_is_one_class():
    assert counts(zipped("cat/1.jpg", "cat/old/2.jpg")) == {"cat": 2}


@pytest.mark.parametrize(("form", "encoding"), [("NFD", "utf-8"), ("NFC", "cp437")], ids=["macOS", "Windows"])
def test_accented_names_without_the_unicode_flag(form, encoding):
    raw = unicodedata.normalize(form, "Kätzchen").encode(encoding)
    assert counts(zipped("Q" * len(raw) + "/1.jpg").replace(b"Q" * len(raw), raw)) == {"Kätzchen": 1}
    assert counts(zipped("猫/1.jpg")) == {"猫": 1}


def test_pictures_come_in_the_order_of_a_file_manager():
    (own,) = archives.read(zipped("a/IMG_10.jpg", "a/img_9.jpg", "a/IMG_100.jpg")).classes.values()
    assert [example.pixels[0, 0, 0] for example in own] == [1, 0, 2]


def test_other_files_are_named_and_cost_nothing():
    found = archives.read(zipped("p/a/1.jpg", "p/b/1.jpg", "p/cover.jpg", **{"p/a/2.jpg": "text", "p/a/n.txt": "text"}))
    assert list(found.classes) == ["a", "b"]
    assert [line.partition(":")[0] for line in found.skipped] == ["p/a/2.jpg", "p/a/n.txt", "p/cover.jpg"]


def patched(data, offset, value):
    """Change the first entry of the zip's directory."""
    at = data.index(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "not a zip"),
        (lambda: zipped("a/1.jpg")[:-9], "cut short"),
        (zipped, "no folders"),
        (lambda: zipped("1.jpg", "2.jpg"), "no folders"),
        (lambda: zipped(**{"a/1.jpg": "text"}), "No picture"),
        (lambda: zipped(*(f"{n}/1.jpg" for n in range(11))), "11 folders"),
        (lambda: zipped(**{f"a/{n}.jpg": "" for n in range(601)}), "601 pictures"),
        (lambda: zipped(**{str(n): "" for n in range(5001)}), "5,000 files"),
        (lambda: patched(zipped("a/1.jpg"), 24, (2**30).to_bytes(4, "little")), "unpacks to more"),
        (lambda: patched(zipped("a/1.jpg"), 24, (9).to_bytes(4, "little")), "damaged"),
        (lambda: patched(zipped("a/1.jpg"), 8, b"\x01"), "password"),
        (lambda: zipped("a/1.jpg", method=zipfile.ZIP_BZIP2), "unusual compression"),
    ],
)
def test_a_refusal_names_its_cause(make, message):
    with pytest.raises(UserError, match=message):
        archives.read(make())


@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_zip_is_refused_or_gives_intact_pictures(changes):
    data = bytearray(zipped("a/1.png", "b/1.png"))
    for place, value in changes:
        data[place % len(data)] = value
    with contextlib.suppress(UserError):
        assert all(example.pixels.max() <= 1 for own in archives.read(bytes(data)).classes.values() for example in own)
