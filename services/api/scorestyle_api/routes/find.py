"""Seeking a melody in the library."""

from itertools import islice
from typing import Any

from scorestyle.extraction.motifs import parse_motif
from scorestyle.workflows.find import MotifMatch, count_unsearched, find_motif
from scorestyle_api.answers import Answer, page_of
from scorestyle_api.inputs import Paging, takes_query
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint
from scorestyle_api.selecting import Selecting

blueprint = Blueprint("find", __name__, tag="Evidence")


class MelodyQuery(Paging, Selecting):
    melody: str = ""
    """Pitches such as `G4 F#4 Bb3`. One without an octave lies nearest to the one before."""
    rhythm: str = ""
    """A value for each note, as in `8. 16 4`; else any rhythm matches."""
    scaled: bool = False
    """Whether the rhythm may also be halved or doubled."""


class Matches(Answer, frozen=True):
    """There is no total, since the search stops when the page is full."""

    items: list[MotifMatch]
    """By score, then in time."""
    next: str | None
    """The address of the next page; null on the last."""
    unsearched: int
    """Scores whose melodies are yet to be extracted, as for a while after an upgrade."""


@blueprint.get("/find")
@takes_query(blueprint, MelodyQuery)
@blueprint.output(Matches)
def find(query: MelodyQuery) -> dict[str, Any]:
    """Find a melody in the stored scores, in any transposition."""
    motif = parse_motif(query.melody, query.rhythm, scaled=query.scaled)
    matches = find_motif(resources.database, motif, query.selection(), offset=query.offset)
    found = list(islice(matches, query.limit + 1))
    page = page_of(found[: query.limit], query.offset + len(found), query)
    return page | {"unsearched": count_unsearched(resources.database)}
