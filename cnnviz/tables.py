"""Rows as CSV that a spreadsheet opens safely."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets an apostrophe in front."""
    return codecs.BOM_UTF8 + to_csv_rows(rows)


def to_csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    """Further rows, for the end of a file that `to_csv` began."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8", "replace")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
