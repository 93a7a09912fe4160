"""Numbers as spreadsheets write them: either decimal mark, grouped thousands, perhaps a currency or percent sign."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Mark = Literal[".", ","]

_MISSING = {"", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "?"}
_TIDY = str.maketrans("−–—’", "---'", "$€£¥₹%\u200b\ufeff")
_GROUPING: dict[Mark, str] = {".": ",", ",": "."}
_PATTERNS = {
    mark: re.compile(
        rf"[-+]?(?=\{mark}?\d)(\d*|[1-9]\d{{0,2}}([ '{other}]\d\d)*([ '{other}]\d{{3}})+)(\{mark}\d*)?(e[-+]?\d+)?"
    )
    for mark, other in _GROUPING.items()
}


def tidy(cell: str) -> str:
    """Plain signs and digits. An accountant's (5) and 5- are -5."""
    text = unicodedata.normalize("NFKC", cell).translate(_TIDY).strip().strip("'").lower()
    if negative := re.fullmatch(r"\((.+)\)|(.*\d) ?-|- +(.+)", text):
        return "-" + (negative[1] or negative[2] or negative[3]).strip()
    return text


def is_missing(cell: str) -> bool:
    return tidy(cell) in _MISSING


def value(cell: str, mark: Mark) -> float | None:
    """None unless the cell is a number when `mark` is the decimal mark."""
    text = tidy(cell)
    if not _PATTERNS[mark].fullmatch(text):
        return None
    return float(re.sub(r"[ ',]", "", text) if mark == "." else re.sub(r"[ '.]", "", text).replace(",", "."))


def is_number(cell: str) -> bool:
    return any(value(cell, mark) is not None for mark in _PATTERNS)


def evident_mark(cells: Iterable[str]) -> Mark | None:
    """The decimal mark of the first cell that is a number under only one of them."""
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark in _PATTERNS if value(cell, mark) is not None]
            if len(fitting) == 1:
                return fitting[0]
    return None
