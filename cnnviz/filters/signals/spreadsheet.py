"""Columns of numbers from a CSV file, as spreadsheets and instruments save them."""

import csv
import io
import json
import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from cnnviz.errors import UserError
from cnnviz.filters.signals import numerals
from cnnviz.filters.signals.numerals import Mark
from cnnviz.i18n import _

MAX_MEGABYTES = 10
MAX_ROWS = 200_000
MAX_COLUMNS = 200
MAX_VALUE = 1e15
_SAMPLE = 200  # rows that decide the layout
_SUMMARY = re.compile(r"\W*((grand |sub)?totals?|summe?|gesamt|mean|average|min|max|count)\b\D*", re.IGNORECASE)
_FAILED = re.compile(r"[-+]?inf(inity)?|#[\w/]+[!?]", re.IGNORECASE)  # a formula's result
_WITH_UNIT = re.compile(r"[-+−]?[\d.,]*\d ?([^\W\d]+(/[^\W\d]+)?|°[CF]?)")
_UNIT = re.compile(r"[\[(].*[\])]|[kcmµμun]?(s|m|g|l|V|A|W|N|Hz|Pa)(/\w+)?|sec|min|h|°.?|%|-|")
_CLOCK = re.compile(r"^(t|x|n|id|#)$|time|date|index|sample|second|year|zeit", re.IGNORECASE)

Row = tuple[int, list[str]]  # the line's number in the file, and its cells


class Doubt(UserError):
    """The file can be read once its decimal mark is given."""


@dataclass(frozen=True, eq=False)
class Column:
    """`filled` is how many empty cells were given a value on the line between their neighbours."""

    name: str
    values: np.ndarray
    filled: int


@dataclass(frozen=True, eq=False)
class Table:
    """`names` has the columns that hold numbers, by position. `mark` is the file's decimal mark, if that is known."""

    names: dict[int, str]
    rows: list[Row]
    mark: Mark | None

    @property
    def likeliest(self) -> int:
        """The first column that is not named like a clock or a counter. Without a header, the last."""
        named = (index for index, name in self.names.items() if not name.isdecimal() and not _CLOCK.search(name))
        return next(named, max(self.names))

    def column(self, index: int, mark: Mark | None = None) -> Column:
        cells = [_cell(row, index) for _line, row in self.rows]
        mark = mark or numerals.evident_mark(cells) or self.mark
        values = np.array([_number(cell, line, mark) for cell, (line, _row) in zip(cells, self.rows, strict=True)])
        known = np.flatnonzero(~np.isnan(values))
        whole = np.interp(np.arange(known[0], known[-1] + 1), known, values[known])
        whole.flags.writeable = False
        return Column(self.names[index], whole, len(whole) - len(known))


def read(data: bytes, mark: Mark | None = None) -> Table:
    """Titles above the header, and notes or totals below the numbers, are left out. `mark` settles any doubt."""
    if len(data) > MAX_MEGABYTES * 2**20:
        raise UserError(_("This file is larger than the limit of {limit} MB.").format(limit=MAX_MEGABYTES))
    text = data.decode(json.detect_encoding(data), "replace")  # UTF-8, 16 or 32, with or without a byte-order mark
    if "\0" in text:
        raise UserError(_("This is not a text file. Save the sheet as CSV, then upload that."))
    lines = list(islice(io.StringIO(text, newline=None), MAX_ROWS + _SAMPLE))
    if len(lines) == MAX_ROWS + _SAMPLE:
        raise UserError(_("This file has more than the limit of {limit:,} rows.").format(limit=MAX_ROWS))
    separator = _separator([line.strip(" \n") for line in lines[:_SAMPLE] if line.strip()], mark)
    rows = _split(lines, separator)
    _drop_units(rows)
    numeric = _numeric_columns(rows)
    headers, body = _trim(rows, numeric)
    header = max(reversed(headers), key=lambda row: _filled(row) * (1 if _is_units(row) else 2), default=[])
    _check_widths(body, len(header))
    names = {index: " ".join(_cell(header, index).lstrip("#").split())[:40] or str(index + 1) for index in numeric}
    body = [(line, row) for line, row in body if row != header]  # a header may repeat on each printed page
    cells = chain.from_iterable(row for _line, row in body[:_SAMPLE])
    return Table(names, body, mark or numerals.evident_mark(cells) or ("." if separator == "," else None))


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _separator(lines: list[str], mark: Mark | None) -> str:
    """The first of tab, semicolon, bar, space and comma that most lines with digits have between their cells."""
    bare = [re.sub(r'"[^"]*"', "0", line) for line in lines]
    with_digits = [line for line in bare if re.search(r"\d", line)]

    def usual(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in with_digits) > len(with_digits)

    if found := next((separator for separator in "\t;|" if usual(re.escape(separator))), None):
        return found
    if usual(r"^[-+\d.,eE]*\d( +[-+]?\d[-+\d.,eE]*)+$") and not usual(r"^-?\d{1,3}( \d{3})+([.,]\d+)?$"):
        return " "
    if mark == "." or not all(numerals.value(line, ",") is not None for line in with_digits[len(with_digits) // 2 :]):
        return ","
    # Lines such as 12,5 are two whole numbers, or one with a decimal comma.
    start = next((at for at, line in enumerate(bare) if numerals.is_number(line)), 0)
    if mark == "," or not usual(","):
        return ";" if any("," in line for line in with_digits) or mark else ","
    if start:
        return "," if "," in bare[start - 1] else ";"
    if any(re.search(r"^-0,|,0\d|^[^,]*$", line) for line in with_digits):
        return ";"
    raise Doubt(
        _("“{line}” could be one number or two. Add a header row, or choose the decimal mark.").format(
            line=bare[0][:20]
        )
    )


def _split(lines: list[str], separator: str) -> list[Row]:
    """Rows that are not empty."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise UserError(
            _("Line {line} cannot be read. Check its quotation marks.").format(line=reader.line_num)
        ) from error
    return [(line, row) for line, row in rows if any(row)]


def _numeric_columns(rows: list[Row]) -> list[int]:
    """Those in which most of the filled cells are numbers."""
    sample = [row for _line, row in rows[:: len(rows) // _SAMPLE + 1]]
    width = max(map(len, sample), default=0)
    if width > MAX_COLUMNS:
        raise UserError(
            _("This file has more than the limit of {limit} columns. Put the signal down a column.").format(
                limit=MAX_COLUMNS
            )
        )
    numeric = []
    for index in range(width):
        cells = [_cell(row, index) for row in sample if not numerals.is_missing(_cell(row, index))]
        count = sum(map(numerals.is_number, cells))
        if count >= 2 and 2 * count >= len(cells):
            numeric.append(index)
    if not numeric:
        raise _no_numbers()
    return numeric


def _trim(rows: list[Row], numeric: list[int]) -> tuple[list[list[str]], list[Row]]:
    """The rows above the numbers that could be the header, and the rows from the last of those to the last numbers."""
    labels = Counter(_outline(row[0]) for _line, row in rows[:_SAMPLE])
    usual_label = labels.most_common(1)[0][0]

    def starts_as_usual(row: list[str]) -> bool:
        """With a number, or with a date or time that is written as the others are."""
        return numerals.is_number(row[0]) or (_outline(row[0]) == usual_label and "0" in usual_label)

    def is_data(row: list[str]) -> bool:
        """Not a title, a total, or a setting such as "Rate,360"."""
        labelled = "0" in usual_label and row[0] and not re.search(r"\d", row[0])
        summary = _SUMMARY.fullmatch(next(filter(None, row)))
        return not (labelled or summary) and any(numerals.is_number(_cell(row, index)) for index in numeric)

    def is_header(row: list[str]) -> bool:
        cells = [_cell(row, index) for index in numeric]
        is_value = any(numerals.is_number(cell) or _FAILED.fullmatch(cell) for cell in cells)
        is_named = not numerals.is_missing(cells[-1]) or (any(cells) and _filled(row) > 1)
        return is_named and not (is_value or starts_as_usual(row))

    first = next((at for at, (_line, row) in enumerate(rows) if is_data(row)), None)
    if first is None:
        raise _no_numbers()
    last = next(at for at in reversed(range(len(rows))) if is_data(rows[at][1]) or starts_as_usual(rows[at][1]))
    headers = [at for at in range(first) if is_header(rows[at][1])]
    body = rows[headers[-1] + 1 if headers else first : last + 1]
    return [rows[at][1] for at in headers], [(line, row) for line, row in body if not row[0].startswith(("# ", "//"))]


def _outline(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _drop_units(rows: list[Row]) -> None:
    """Take the unit off a column such as "5 mV". A cell with another unit keeps it, and so is refused."""
    sample = [row for _line, row in rows[:_SAMPLE]]
    for index in range(min(MAX_COLUMNS, max(map(len, sample), default=0))):
        units = Counter(found[1] for row in sample if (found := _WITH_UNIT.fullmatch(_cell(row, index))))
        for unit in [unit for unit, count in units.items() if 2 * count > len(sample)]:
            for _line, row in rows:
                if (found := _WITH_UNIT.fullmatch(_cell(row, index))) and found[1] == unit:
                    row[index] = row[index].removesuffix(unit).strip()


def _no_numbers() -> UserError:
    return UserError(_("No column of numbers was found. Put the signal down a column, and save it as CSV."))


def _is_units(row: list[str]) -> bool:
    return all(map(_UNIT.fullmatch, row))


def _check_widths(body: list[Row], header_width: int) -> None:
    """A row with extra cells has usually been split at a decimal comma."""
    width = max(header_width, Counter(len(row) for _line, row in body).most_common(1)[0][0] * (not header_width))
    for line, row in body:
        if any(row[width:]):
            raise UserError(
                _(
                    "Line {line} has more cells than the {count} columns. If its numbers have decimal commas, "
                    "save the file with semicolons between cells."
                ).format(line=line, count=width)
            )


def _number(cell: str, line: int, mark: Mark | None) -> float:
    """NaN for a missing value."""
    number = numerals.value(cell, mark or ".")
    if number is None and numerals.is_missing(cell):
        return np.nan
    if mark is None and number != numerals.value(cell, ","):
        problem = _("“{cell}” on line {line} could mean thousands or decimals. Choose the decimal mark.")
    elif number is None:
        problem = _("“{cell}” on line {line} is not a number like the others in its column. Correct it, or empty it.")
    elif abs(number) > MAX_VALUE:
        problem = _("“{cell}” on line {line} is too large. Values must lie between −1e15 and 1e15.")
    else:
        return number
    raise UserError(problem.format(cell=cell[:20], line=line))
