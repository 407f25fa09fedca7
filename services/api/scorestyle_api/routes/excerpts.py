"""Some bars of a score in staff notation."""

from pydantic import Field

from scorestyle.errors import UsageError
from scorestyle.report.engraving import Engraving, cut_out, engrave
from scorestyle.score.tables import Score
from scorestyle_api.answers import Answer
from scorestyle_api.given_scores import OneScore, library_score, uploaded_score
from scorestyle_api.inputs import Input, takes_body, takes_query
from scorestyle_api.routing import Blueprint

blueprint = Blueprint("excerpts", __name__, tag="Evidence")


class Bars(Input):
    notes: str = Field("", pattern=r"^(\d{1,9}(,\d{1,9})*)?$")
    """The `notes` of a place or a match, joined by commas. They are coloured, and their bars
    are shown unless other bars are asked for."""
    bar: int | None = Field(None, ge=-(2**31), lt=2**31)
    """The printed number of the first bar."""
    last_bar: int | None = Field(None, ge=-(2**31), lt=2**31)
    """That of the last; else the same."""
    start: float | None = Field(None, ge=0, le=10**7)
    """The start of a passage, in quarter notes."""
    end: float | None = Field(None, ge=0, le=10**7)
    """Its end, in quarter notes; else only its first bar is shown."""
    width: int = Field(800, ge=200, le=4000)
    """The most pixels across."""

    def engraved(self, score: Score) -> Engraving:
        if (self.last_bar and self.bar is None) or (self.end and self.start is None):
            raise UsageError("`last_bar` needs `bar`, and `end` needs `start`")
        cutout = cut_out(
            score,
            notes=[int(row) for row in self.notes.split(",") if row],
            bars=None if self.bar is None else (self.bar, self.last_bar or self.bar),
            quarters=None if self.start is None else (self.start, self.end or self.start),
        )
        return engrave([cutout], width=self.width)[0]


class ExcerptForm(Bars, OneScore):
    pass


class Excerpt(Answer, Engraving, frozen=True):
    """At most 32 bars of 8 staves, at concert pitch and without grace notes or marks."""


@blueprint.post("/excerpt")
@takes_body(blueprint, form=ExcerptForm)
@blueprint.output(Excerpt)
def excerpt(body: ExcerptForm) -> Engraving:
    """Engrave some bars of an uploaded score."""
    with uploaded_score(body) as read:
        return body.engraved(read.value)


@blueprint.get("/scores/<int:score_id>/excerpt")
@takes_query(blueprint, Bars)
@blueprint.output(Excerpt)
def excerpt_of_stored(score_id: int, query: Bars) -> Engraving:
    """Engrave some bars of a stored score."""
    with library_score(score_id) as (_, score):
        return query.engraved(score)
