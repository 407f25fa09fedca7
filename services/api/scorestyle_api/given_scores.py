"""The scores that a request is about: uploaded ones, or a stored one."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import PureWindowsPath

from werkzeug.datastructures import FileStorage

from scorestyle.errors import LimitError, NotFoundError, ScoreError
from scorestyle.reading import read_score
from scorestyle.score.tables import Score
from scorestyle.sources import walk_upload
from scorestyle.sources.found import ScoreFile, Skipped, Unreadable
from scorestyle.store.contents import stored_file
from scorestyle.store.scores import StoredScore, get_score
from scorestyle.workflows.files import Result
from scorestyle.workflows.inputs import OnSkip, under_name
from scorestyle_api.answers import Answer
from scorestyle_api.errors import status_of
from scorestyle_api.inputs import Input, Upload
from scorestyle_api.memory import is_large
from scorestyle_api.resources import resources
from scorestyle_api.routing import HTTPError


class OneScore(Input):
    file: Upload
    """A score. The suffix of its name tells its format."""
    member: str = ""
    """If the upload holds several scores, the one that a batch's answer calls so in `file`."""


class Refused(Answer, frozen=True):
    """A score that cannot be read."""

    file: str
    """Its name, after that of its archive."""
    error: str
    """The cause."""


class SkippedFile(Answer, frozen=True):
    """A file in an archive that is no score."""

    file: str
    """Its name, after that of its archive."""
    reason: str
    """What it seems to be, and what to do if it holds music."""


def uploaded_scores(
    uploads: Sequence[FileStorage],
    most: int,
    skipped: list[SkippedFile],
    *,
    marks: bool = False,
    member: str = "",
) -> Iterator[Result[Score] | Refused]:
    """Read the uploads' scores one at a time, and add their other files to ``skipped``."""
    # Unpacking twice costs little, and refuses at once without holding all the scores.
    if any(islice(_walk(uploads, member), most, None)):
        raise LimitError(f"a batch may hold {most:,} scores; split it")

    def note(other: Skipped) -> None:
        skipped.append(SkippedFile(file=other.path, reason=other.reason))

    for found in _walk(uploads, member, note):
        try:
            yield Result(found.path, _read(found, marks))
        except ScoreError as error:
            yield Refused(file=found.path, error=str(error))


@contextmanager
def uploaded_score(form: OneScore, *, marks: bool = False) -> Iterator[Result[Score]]:
    """Give the one score of an upload. An error about it names the file."""
    first_two = list(islice(_walk([form.file], form.member), 2))
    if len(first_two) > 1:
        message = "the file holds several scores; send it to /api/v1/classify/batch"
        raise HTTPError(422, message, extra_data={"file": form.file.filename, "several": True})
    (found,) = first_two
    try:
        yield Result(found.path, _read(found, marks))
    except ScoreError as error:
        raise HTTPError(status_of(error), str(error), extra_data={"file": found.path}) from None


@contextmanager
def library_score(score_id: int, *, marks: bool = False) -> Iterator[tuple[StoredScore, Score]]:
    """Give a stored score's record and its notes."""
    with resources.database.read() as connection:
        stored = get_score(connection, score_id)
        file = stored_file(connection, stored.sha256)
    with resources.memory.turn(large=is_large(file.path, io.BytesIO(file.data), len(file.data))):
        yield stored, _read(file, marks)


def _walk(
    uploads: Sequence[FileStorage], member: str, on_skip: OnSkip | None = None
) -> Iterator[ScoreFile | Unreadable]:
    """Yield at least one score or failure for each upload, with its name before each path.

    With a ``member``, yield only the score of that path.
    """
    for upload in uploads:
        name = PureWindowsPath(upload.filename or "").name
        upload.seek(0)
        found = walk_upload(name, upload.read(), with_labels=False)
        for file in under_name(name, found, own_name=name, on_skip=None if member else on_skip):
            if member in ("", file.path):
                yield file
                if member:
                    return
    if member:
        raise NotFoundError(f"the upload has no score {member!r}")


def _read(found: ScoreFile | Unreadable, marks: bool) -> Score:
    if isinstance(found, Unreadable):
        raise ScoreError(found.reason)
    return read_score(found.data, found.path, marks=marks)
