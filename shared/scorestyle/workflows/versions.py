"""Telling whether one stored content is a version of another. All take contents' hashes."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from sqlalchemy import Connection

from scorestyle.errors import ScoreError
from scorestyle.learning.duplicates import find_duplicates, resemblance
from scorestyle.reading import read_score
from scorestyle.store.contents import stored_file
from scorestyle.store.profiles import load_profiles
from scorestyle.store.readings import describe_contents

#: One changed note alters most of a short tune's fingerprint, so openings are also compared
#: note by note: this many notes, of which this share must agree.
_OPENING_NOTES, _MIN_SHARED_NOTES = 300, 0.7
#: An edit leaves this share of a file's lines as they were; another encoder's edition does not.
_MIN_SHARED_LINES = 0.9


def ranked_duplicates(
    connection: Connection, hashes: Sequence[str]
) -> list[tuple[float, int, int]]:
    """Return the resemblance and the positions, the smaller first, of each pair of duplicates."""
    prints = [one.fingerprint for one in load_profiles(connection, hashes, ["fingerprint"])]
    pairs = find_duplicates(prints)
    return [(resemblance(prints[i]["sketch"], prints[j]["sketch"]), i, j) for i, j in pairs]


def is_same_piece(connection: Connection, first: str, second: str) -> bool:
    """Tell whether two contents are duplicates, or open with much the same notes."""
    if ranked_duplicates(connection, [first, second]):
        return True
    one, other = (_notes(connection, sha256)[:_OPENING_NOTES] for sha256 in (first, second))
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    return bool(one) and matcher.ratio() >= _MIN_SHARED_NOTES


def is_same_edition(connection: Connection, first: str, second: str) -> bool:
    """Tell an edit of a file from another edition of its piece.

    An edit keeps the header, or else the composer and either all notes or most lines.
    """
    described = describe_contents(connection, [first, second])
    header, other = described[first].header, described[second].header
    if header["fields"] == other["fields"]:
        return True
    if header["composer"] and other["composer"] and header["composer"] != other["composer"]:
        return False
    return shares_most_lines(connection, first, second) or (
        _notes(connection, first) == _notes(connection, second)
    )


def shares_most_lines(connection: Connection, first: str, second: str) -> bool:
    """Tell whether two files are nearly the same text."""
    one, other = (Counter(stored_file(connection, h).data.splitlines()) for h in (first, second))
    return (one & other).total() >= _MIN_SHARED_LINES * max(one.total(), other.total())


def _notes(connection: Connection, sha256: str) -> list[tuple[int, float]]:
    """Return the sounding notes as pitch and length in quarter notes."""
    file = stored_file(connection, sha256)
    try:
        score = read_score(file.data, file.path)
    except ScoreError:  # only an earlier reader took it
        return []
    notes = score.sounding_notes
    lengths = notes["duration_ticks"] / score.ticks_per_quarter
    return list(zip(notes["midi"].tolist(), lengths.tolist(), strict=True))
