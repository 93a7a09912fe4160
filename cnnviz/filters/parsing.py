"""Read a filter as people type or paste it, and write grids compactly for links. Nothing is executed."""

import math
import re
import unicodedata

import numpy as np

from cnnviz.errors import UserError
from cnnviz.filters.kernels import MAX_SIZE
from cnnviz.i18n import _

MAX_CHARACTERS = 10_000
MAX_VALUE = 1e6

_LOOKALIKES = str.maketrans("−–—‐‑⁄∕÷、×·{}()\r\u2028", "-----///,**[][]\n\n", "\ufeff\u200b\u2060\"'`")
_DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_NUMBER = rf"{_DECIMAL}(?:\s*/\s*{_DECIMAL})?"
_CODE = re.compile(
    r"#\s.*"  # a comment, unlike a spreadsheet's #REF!
    r"|\A\s*[a-z_]\w*\s*="  # kernel =
    r"|(?:,\s*)?(?:(?:dtype|device|requires_grad)\s*=\s*[\w.:]+|(?:np|numpy|torch)\.(?:float|int)\d*\b(?!\s*\[))"
    r"|\b(?:\w+\.)?(?:array|asarray|matrix|tensor|floattensor|constant|float32|float64)(?=\s*\[)"
)
_ACCOUNTING = re.compile(r"(?<![\w*/])(?<![*/] )(\([\d.]+\))(?! ?\*)")  # spreadsheets may write −1 as (1)
_ONES = re.compile(r"\b(?:np|numpy|torch)\.ones\[+\s*(\d\d?)\s*,\s*(\d\d?)\s*\]+")
_FACTOR_BEFORE = re.compile(rf"\A(?:\[?({_NUMBER})\]?\s*\*|({_NUMBER}))\s*(?=\[)")
_FACTOR_AFTER = re.compile(rf"(?<=\])\s*([*/])\s*\[?({_NUMBER})\]?\Z")


def parse_number(text: str) -> float:
    """One value: 2, −0.5, 0,5, 1e-3 or 1/9."""
    cleaned = _normalise(text).strip()
    if not cleaned:
        raise UserError(_("A cell is empty. Write 0 for no weight."))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cleaned):
        raise UserError(_("“{text}” could mean thousands or decimals. Write it without a comma.").format(text=cleaned))
    cleaned = cleaned.replace(",", ".")
    if not re.fullmatch(_NUMBER, cleaned):
        raise UserError(_("“{text}” is not a number. Write values such as 2, -0.5 or 1/9.").format(text=text[:20]))
    top, _slash, bottom = cleaned.partition("/")
    return _checked(_divide(float(top), float(bottom or 1)))


def parse_kernel(text: str) -> np.ndarray:
    """A filter slice (f_H, f_W) from rows of numbers, spreadsheet cells, or NumPy, PyTorch or MATLAB source."""
    if len(text) > MAX_CHARACTERS:
        raise UserError(_("This text is too long to be a filter of at most {size}×{size}.").format(size=MAX_SIZE))
    if bracketed := _ACCOUNTING.search(text):
        raise UserError(
            _("“{text}” could be negative or not. Write it with a minus sign, or without brackets.").format(
                text=bracketed[1]
            )
        )
    source = _CODE.sub("", _normalise(re.sub(r"```[a-z]*", "", text))).strip().removesuffix(";")
    source = _ONES.sub(lambda size: str([[1] * int(size[2])] * int(size[1])), source, count=1)
    source, factor = _without_factor(source)
    rows = [[parse_number(cell) for cell in row] for row in _cells(source) if row]
    if not rows:
        raise UserError(_("There are no numbers here. Write a filter such as 1 0 -1; 2 0 -2; 1 0 -1."))
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise UserError(
                _("The rows differ in length: row 1 has {first} and row {row} has {count}.").format(
                    row=index + 1, count=len(row), first=len(rows[0])
                )
            )
    kernel = np.array(rows) * factor + 0.0
    if len(rows) == 1 and not re.match(r"\[\s*\[[^\]]*\]\s*\]", source):
        kernel = _fold(kernel)
    if max(kernel.shape) > MAX_SIZE:
        raise UserError(_("This filter is {0}×{1}. The limit is {size}×{size}.").format(*kernel.shape, size=MAX_SIZE))
    _checked(np.abs(kernel).max())
    return kernel


def to_link(volume: np.ndarray | None) -> str:
    """(H, W, slices) as "1,2;3,4:5,6;7,8". None, for a grid that nobody has edited, is empty."""
    slices: list = [] if volume is None else np.moveaxis(volume, 2, 0).tolist()
    return ":".join(";".join(",".join(f"{value:.10g}" for value in row) for row in grid) for grid in slices)


def from_link(text: str) -> np.ndarray:
    """The inverse of `to_link`; raises ValueError for anything else."""
    slices = [[[parse_number(cell) for cell in row.split(",")] for row in grid.split(";")] for grid in text.split(":")]
    volume = np.moveaxis(np.array(slices, float), 0, 2)
    if max(volume.shape) > MAX_SIZE:
        raise ValueError(text)
    return volume


def _normalise(text: str) -> str:
    # NFKC would run a power or a fraction into the digit before it: 2² to 22, and 1½ to 11/2.
    if joined := re.search(r"\d[¹²³⁰⁴-⁻¼-¾⅐-⅞]", text):
        raise UserError(_("Write “{text}” as a plain number or fraction.").format(text=joined[0]))
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).lower()


def _divide(top: float, bottom: float) -> float:
    if bottom == 0:
        raise UserError(_("A value is divided by zero."))
    return top / bottom


def _checked(value: float) -> float:
    if not abs(value) <= MAX_VALUE:
        raise UserError(_("Values must lie between −{limit:,.0f} and {limit:,.0f}.").format(limit=MAX_VALUE))
    return value


def _without_factor(source: str) -> tuple[str, float]:
    """Take `1/9 *` from before the brackets, and `/ 9` from after them."""
    factor = 1.0
    if before := _FACTOR_BEFORE.search(source):
        source, factor = source[before.end() :], parse_number(before[1] or before[2])
    if after := _FACTOR_AFTER.search(source):
        value = parse_number(after[2])
        source, factor = source[: after.start()], factor * value if after[1] == "*" else _divide(factor, value)
    return source, factor


def _cells(source: str) -> list[list[str]]:
    if re.search(r"\]\s*,?\s*\][\s,]*\[\s*\[", source):
        raise UserError(_("This holds several slices. Paste one slice at a time."))
    if re.search(r"\][\s,;]*\[", source):  # each row has its brackets, and may wrap over lines
        source = re.sub(r"\][\s,;]*\[", "\0", source).replace("\n", " ").replace("\0", "\n")
    lines = [line.strip(" ") for line in re.sub(r"[\[\]|]", " ", source).split("\n") if line.strip(" \t,;")]
    if len(lines) == 1:
        pieces = re.split(r"\s+/\s+", lines[0])
        lengths = {len(piece.replace(",", " ").split()) for piece in pieces}
        slashes_end_rows = len(lengths) == 1 and lengths != {1}  # 1 0 -1 / 2 0 -2 / 1 0 -1
        lines = pieces if slashes_end_rows and ";" not in lines[0] else lines[0].split(";")
    elif not any(";" in line.strip("; \t") for line in lines):
        lines = [line.strip(";") for line in lines]
    return [_split_row(re.sub(r" */ *", "/", line), alone=len(lines) == 1) for line in lines]


def _split_row(line: str, alone: bool) -> list[str]:
    """A comma separates values, unless something else does: then it is a decimal comma."""
    line = line.strip(" \t,;")
    if ";" in line or re.search(r"[^,\s] *\t *[^,\s]", line):
        return [cell.strip() for cell in re.split(";" if ";" in line else "\t", line)]
    if "," not in line or not re.search(r"[^,\s]\s+[^,\s]", line):
        return re.split(r"\s*,\s*|\s+", line) if line else []
    if alone or not all(re.fullmatch(r"[^,]+(,\d+)?", cell) for cell in line.split()):
        raise UserError(
            _("“{row}” mixes commas and spaces. Use one of them between values, and a point for decimals.").format(
                row=line[:30]
            )
        )
    return line.split()


def _fold(row: np.ndarray) -> np.ndarray:
    """A square number of values on one line is a square filter, if it cannot be a single row."""
    side = math.isqrt(row.size)
    if side == 1 or side**2 != row.size:
        return row
    if row.size <= MAX_SIZE:
        raise UserError(
            _("These numbers could be {side}×{side} or one row. Put ; between rows, or [[ ]] around one row.").format(
                side=side
            )
        )
    return row.reshape(side, side)
