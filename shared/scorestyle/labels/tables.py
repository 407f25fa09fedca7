"""Label files: a ``path`` column, then any others, as a spreadsheet saves them."""

import csv
import io
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from scorestyle.errors import LabelError
from scorestyle.reading.text import CODE_PAGES, decode_text, encoding_of

_SEPARATORS = ",;\t|"
#: The apostrophe with which exports keep a spreadsheet from taking a cell for a formula.
_TEXT_MARK = re.compile(r"^'(?=[=+@-])")
#: In order of preference, for a file that has several.
_PATH_COLUMNS = ("path", "file", "filename", "file name", "file path", "filepath")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_PATH = 4096
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class LabelRow:
    """The labels of one file, by lower-case column. An empty cell is ""."""

    line: int
    labels: dict[str, str]


@dataclass(frozen=True)
class LabelTable:
    """A label file's rows, by :func:`clean_path` of the file, folder or glob that each names."""

    name: str
    rows: dict[str, LabelRow]
    encoding: str = "utf-8"


def clean_path(path: str) -> str:
    """Return one spelling for a path, whichever system wrote it."""
    path = unicodedata.normalize("NFC", path).replace("\\", "/").replace("\xa0", " ")
    return posixpath.normpath(path).lstrip("/")


def read_label_table(data: bytes, name: str) -> LabelTable:
    r"""Read a label file, or raise a LabelError that names the line and the cause.

    Parameters
    ----------
    data
        The file's bytes.
    name
        What messages call it.

    Examples
    --------
    >>> read_label_table(b"File;Composer\n./a.krn;Haydn", "labels.csv").rows
    {'a.krn': LabelRow(line=2, labels={'composer': 'Haydn'})}
    """
    try:
        encoding = _table_encoding(data)
        return LabelTable(name, _rows_by_path(_decode(data, encoding)), encoding)
    except LabelError as error:
        raise LabelError(f"{name}: {error}") from None


def looks_like_label_table(head: bytes) -> bool:
    """Tell by its first bytes whether a file is a table with a path column and another."""
    try:
        return len(_find_header(decode_text(head))[2]) > 1
    except LabelError:
        return False


def _table_encoding(data: bytes) -> str:
    """Take the code page that spells the most known composers rightly.

    A guess from letters alone assumes one language, and a list of composers has many.
    """
    guess = encoding_of(data)
    if guess.lower().startswith("utf"):
        return guess
    from scorestyle.labels.composers import composers

    known = {word for composer in composers() for word in _WORD.findall(composer.name.lower())}
    known = {word for word in known if not word.isascii()}

    def known_words(encoding: str) -> int:
        return len(known.intersection(_WORD.findall(data.decode(encoding, "replace").lower())))

    return max([guess, *CODE_PAGES], key=known_words)


def _decode(data: bytes, encoding: str) -> str:
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise LabelError("this is a workbook; save the sheet as CSV")
    text = decode_text(data, encoding)
    if (stray := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, stray) + 1
        raise LabelError(
            f"line {line} has a stray byte from another encoding; "
            "type that line again, and save the file as UTF-8"
        )
    return unicodedata.normalize("NFC", text)


def _rows_by_path(text: str) -> dict[str, LabelRow]:
    separator, header_line, columns = _find_header(text)
    path_column = next(column for column in _PATH_COLUMNS if column in columns)
    rows: dict[str, LabelRow] = {}
    for line, cells in _records(text, separator, strict=True):
        if line <= header_line or not any(cells) or _column_names(cells) == columns:
            continue
        if any(cells[len(columns) :]):
            raise LabelError(
                f"line {line} has more cells than the header; "
                f"put quotes around a value that holds {separator!r}"
            )
        cells += [""] * (len(columns) - len(cells))
        labels = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        if not (path := labels.pop(path_column)):
            raise LabelError(f"line {line} has labels but no {path_column}")
        if len(path) > _LONGEST_PATH:
            raise LabelError(f"line {line} has a path of more than {_LONGEST_PATH:,} characters")
        labels = {column: " ".join(cell.split()) for column, cell in labels.items()}
        _merge(rows.setdefault(clean_path(path), LabelRow(line, labels)), labels, line, path)
    return rows


def _merge(first: LabelRow, labels: dict[str, str], line: int, path: str) -> None:
    """Add a further row for the same file, which may fill cells but not contradict them."""
    for column, value in labels.items():
        if not first.labels[column]:
            first.labels[column] = value
        elif value and value != first.labels[column]:
            raise LabelError(
                f"lines {first.line} and {line} disagree on the {column} of {path}: "
                f"{first.labels[column]!r} or {value!r}"
            )


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """Return the separator, line and columns of the first row that has a path column."""
    headers = []
    for separator in _SEPARATORS:
        for line, cells in _records(text[:20_000], separator, strict=False):
            columns = _column_names(cells)
            if any(column in columns for column in _PATH_COLUMNS):
                headers.append((separator, line, columns))
                break
    if not headers:
        raise LabelError("no column is called 'path'; start with a header such as path,composer")
    separator, line, columns = min(headers, key=lambda header: header[1])
    if repeated := [column for column in columns if column and columns.count(column) > 1]:
        raise LabelError(f"line {line} has two columns called {repeated[0]!r}")
    return separator, line, columns


def _column_names(cells: list[str]) -> list[str]:
    return [" ".join(cell.lower().split()) for cell in cells]


def _records(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's first line and trimmed cells."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            cells = [cell.replace("\0", "").strip().strip("\ufeff\u200b") for cell in cells]
            yield line, [_TEXT_MARK.sub("", cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise LabelError(f"line {line} has a stray or unclosed quote") from None
