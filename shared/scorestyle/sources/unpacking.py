"""Turn files into scores: open archives, drop clutter, split collections, attach labels."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from posixpath import join
from typing import IO

from scorestyle.errors import LabelError, ScoreError, SourceError
from scorestyle.labels.tables import LabelTable, read_label_table
from scorestyle.reading import is_score_name, looks_like_score, split_scores
from scorestyle.score import limits
from scorestyle.sources.archives import (
    Allowance,
    archive_listing,
    is_archive_name,
    starts_like_archive,
)
from scorestyle.sources.found import Found, Notice, ScoreFile, Skipped, Unreadable, under_labels
from scorestyle.sources.labelling import apply_labels
from scorestyle.sources.listings import (
    READ_ERRORS,
    Listed,
    Listing,
    ListingEntry,
    decode_name,
    failure_reason,
    hidden_folder_of,
    is_clutter,
)
from scorestyle.sources.skipping import LABEL_FILE, NO_SCORE, skip_file


@dataclass(frozen=True)
class Scope:
    """Whether label files count, and how many archives, sharing which limits, lie around a file."""

    with_labels: bool = False
    depth: int = 0
    allowance: Allowance | None = None
    #: The folder or archive that paths start from, for label rows that name it too.
    root: str = ""


def unpack_file(entry: ListingEntry, scope: Scope) -> Iterator[Found]:
    """Yield the scores of a file that the user named, which is never skipped."""
    try:
        if _is_archive(entry):
            yield from _unpack_archive(entry, scope)
            return
    except READ_ERRORS as error:
        raise SourceError(f"{entry.path}: {failure_reason(error)}") from None
    yield from _with_root(_unpack_score(entry, is_named=True), scope.root)


def unpack_listing(listing: Listing, scope: Scope) -> Iterator[Found]:
    """Yield the files of a folder or an archive, with the labels of its ``labels.csv``."""
    table, folder = _find_label_table(listing) if scope.with_labels else (None, "")
    found = unpack_entries(listing(), scope, table.name if table else "")
    found = _with_root(found, scope.root)
    return apply_labels(found, table, folder=folder, from_user=False) if table else found


def unpack_entries(
    entries: Iterable[Listed], scope: Scope, label_file: str = ""
) -> Iterator[Found]:
    """Yield the scores among some files and their archives, and account for the other files."""
    hidden_folders = set()
    for entry in entries:
        if is_clutter(entry.path) or entry.path == label_file:
            continue
        if hidden := hidden_folder_of(entry.path):
            if hidden not in hidden_folders:
                hidden_folders.add(hidden)
                yield hidden
        elif not isinstance(entry, ListingEntry):
            yield entry
        elif is_score_name(entry.path):
            yield from _unpack_score(entry, is_named=False)
        elif is_archive_name(entry.path):
            yield from _unpack_inner_archive(entry, scope)
        else:
            yield skip_file(entry, with_labels=scope.with_labels)


def unpack_labelled(entry: ListingEntry, labels: Mapping[str, str]) -> Iterator[Found]:
    """Yield the scores of a file whose labels a collection's own table gives."""
    return under_labels(labels, unpack_entries([entry], Scope()))


def _with_root(found: Iterable[Found], root: str) -> Iterator[Found]:
    for item in found:
        yield replace(item, root=root) if isinstance(item, ScoreFile | Unreadable) else item


def _is_archive(entry: ListingEntry) -> bool:
    if is_score_name(entry.path) or is_archive_name(entry.path):
        return is_archive_name(entry.path)
    with entry.open() as stream:
        return starts_like_archive(stream.read(512))


def _unpack_score(entry: ListingEntry, *, is_named: bool) -> Iterator[Found]:
    name = entry.path.rpartition("/")[2]
    try:
        data = entry.read()
    except READ_ERRORS as error:
        yield Unreadable(entry.path, failure_reason(error))
        return
    if not is_named and not looks_like_score(name, data):
        yield Skipped(entry.path, NO_SCORE)
        return
    try:
        scores = split_scores(name, data)
    except ScoreError as error:
        yield Unreadable(entry.path, str(error))
        return
    if len(scores) == 1:
        yield ScoreFile(entry.path, data)
        return
    for score_name, score_data in scores:
        yield ScoreFile(f"{entry.path}/{decode_name(score_name).rpartition('/')[2]}", score_data)


def _unpack_inner_archive(entry: ListingEntry, scope: Scope) -> Iterator[Found]:
    try:
        for found in _unpack_archive(entry, scope):
            if isinstance(found, Notice):
                yield Notice(f"{entry.path}: {found.message}")
            else:
                yield replace(found, path=f"{entry.path}/{found.path}")
    except LabelError as error:
        yield Unreadable(entry.path, str(error))
    except READ_ERRORS as error:
        yield Unreadable(entry.path, failure_reason(error))


def _unpack_archive(entry: ListingEntry, scope: Scope) -> Iterator[Found]:
    if scope.depth >= limits.MAX_ARCHIVE_DEPTH:
        raise SourceError(f"archives are nested past the limit of {limits.MAX_ARCHIVE_DEPTH}")
    allowance = scope.allowance or Allowance()
    with ExitStack() as stack:
        stream = stack.enter_context(entry.open())
        if scope.depth:
            # Seeking back in a member would inflate its archive again.
            copy = stack.enter_context(tempfile.SpooledTemporaryFile(16 * limits.MIB))
            stream = _copy_inner_archive(stream, entry.size, copy)
        listing = archive_listing(stream, allowance)
        yield from unpack_listing(
            lambda: _until_damage(listing, entry.path),
            Scope(scope.with_labels, scope.depth + 1, allowance, join(scope.root, entry.path)),
        )


def _copy_inner_archive(stream: IO[bytes], size: int, copy: IO[bytes]) -> IO[bytes]:
    if size > limits.MAX_DOWNLOAD_BYTES:
        raise SourceError(f"an inner archive may have {limits.MAX_DOWNLOAD_BYTES:,} bytes at most")
    while chunk := stream.read(limits.MIB):
        copy.write(chunk)
    copy.seek(0)
    return copy


def _until_damage(listing: Listing, archive_path: str) -> Iterator[Listed]:
    """List a tar as far as it can be read, then report the rest as one failure."""
    try:
        yield from listing()
    except SourceError:
        raise
    except READ_ERRORS as error:
        yield Unreadable(archive_path.rpartition("/")[2], f"the rest {failure_reason(error)}")


def _is_label_file(path: str) -> bool:
    return path.rpartition("/")[2].lower() == LABEL_FILE


def _find_label_table(listing: Listing) -> tuple[LabelTable | None, str]:
    """Return the table at the root, or in the one folder that holds every score, and its folder."""
    top_folders: set[str] = set()
    candidates: dict[str, tuple[str, bytes]] = {}
    for entry in listing():
        if (
            not isinstance(entry, ListingEntry)
            or is_clutter(entry.path)
            or hidden_folder_of(entry.path)
        ):
            continue
        top, separator, rest = entry.path.partition("/")
        if not separator and _is_label_file(top):
            return read_label_table(entry.read(), entry.path), ""
        if rest.lower() == LABEL_FILE and top_folders <= {top}:
            with suppress(*READ_ERRORS):  # it is then reported as not used
                candidates[top] = entry.path, entry.read()
        elif is_score_name(entry.path) or is_archive_name(entry.path):
            top_folders.add(top)
    if len(top_folders) == 1 and (top := top_folders.pop()) in candidates:
        name, data = candidates[top]
        return read_label_table(data, name), top + "/"
    return None, ""
