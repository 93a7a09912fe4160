"""Classroom mode, which `cnnviz serve --classroom` switches on through the environment."""

import os

from cnnviz.i18n import N_

CODE, SECRET, ADDRESS = "CNNVIZ_JOIN_CODE", "CNNVIZ_JOIN_SECRET", "CNNVIZ_ADDRESS"
UPLOAD_MEGABYTES = 100
WARNING_ADVICE = (
    N_("Cameras need HTTPS. If this computer made its own certificate, browsers warn once that it is unknown."),
    N_("Chrome and Edge: choose Advanced, then Proceed or Continue. Firefox: Advanced, then Accept the Risk."),
    N_("Safari: choose Show Details, then “visit this website”."),
)


def join_code() -> str:
    return os.environ.get(CODE, "")


def is_on() -> bool:
    return bool(join_code())
