import os
import subprocess
import sys

from cnnviz import samples
from tests.faces.reference import mock_hub, without_models


def verify(home, hub):
    photos = [samples.path(name) for name in ("face_obama_1", "face_obama_2")]
    command = [sys.executable, "-c", "from cnnviz.cli import main; main()", "verify", *photos]
    return subprocess.run(command, env=os.environ | without_models(home, hub), capture_output=True, text=True)


def test_the_models_are_downloaded_once_and_then_work_offline(models, tmp_path):
    with mock_hub(models) as hub:
        assert verify(tmp_path, hub).stdout.startswith("Same person")
    with mock_hub() as blocked:
        assert verify(tmp_path, blocked).stdout.startswith("Same person")


def test_a_blocked_hub_says_how_to_supply_the_file(tmp_path):
    with mock_hub() as blocked:
        result = verify(tmp_path, blocked)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "face_detection_yunet_2023mar.onnx" in result.stderr and "CNNVIZ_MODELS" in result.stderr
