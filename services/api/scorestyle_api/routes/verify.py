"""Verifying an attribution."""

from typing import Any

from pydantic import Field

from scorestyle.learning.verification.results import Verification
from scorestyle.workflows.files import Result
from scorestyle_api.answers import Answer
from scorestyle_api.given_scores import Refused, SkippedFile, library_score, uploaded_scores
from scorestyle_api.inputs import Upload, takes_body, takes_query
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint
from scorestyle_api.selecting import Selecting

blueprint = Blueprint("verify", __name__, tag="Verification")

#: A piece of the library costs a fit of its own.
_MAX_PIECES = 50


class Claim(Selecting):
    """`corpus` and `where` choose the scores that secure works and impostors are drawn from."""

    composer: str = Field("", max_length=200)
    """The composer whose authorship is in question: a stored name, or words of one. Required."""
    work: str = ""
    """A stored work to leave out, if the piece's notes and header do not point to it."""

    def verdicts(self, pieces: list[Result], *, together: bool = False) -> list[Verification]:
        from scorestyle.workflows.verify import open_attribution  # loads scipy

        claim = open_attribution(resources.database, self.composer, self.selection(), self.work)
        return list(claim.verify(pieces, together=together))


class ClaimForm(Claim):
    file: list[Upload] = Field(min_length=1)
    """Scores and zip or tar archives, with at most 50 scores. Repeat the field for each."""
    member: str = ""
    """Only the score that a batch's answer calls so in `file`."""
    together: bool = False
    """Give one verdict for all, as the movements of one work."""


class Verdict(Answer, Verification, frozen=True):
    """Whether one composer wrote a piece. What could not be measured is null."""


class Verdicts(Answer, frozen=True):
    results: list[Verdict | Refused]
    """The verdicts in the order given, then the scores that cannot be read."""
    failed: int
    """How many of the results are errors."""
    skipped: list[SkippedFile]
    """The archives' other files."""


@blueprint.post("/verify")
@takes_body(blueprint, form=ClaimForm)
@blueprint.output(Verdicts)
def verify(body: ClaimForm) -> dict[str, Any]:
    """Test whether a composer wrote the uploaded scores, against impostors from the library."""
    skipped: list[SkippedFile] = []
    read = list(uploaded_scores(body.file, _MAX_PIECES, skipped, member=body.member))
    refused = [score for score in read if isinstance(score, Refused)]
    verdicts = body.verdicts([s for s in read if isinstance(s, Result)], together=body.together)
    return {"results": [*map(vars, verdicts), *refused], "failed": len(refused), "skipped": skipped}


@blueprint.get("/scores/<int:score_id>/verify")
@takes_query(blueprint, Claim)
@blueprint.output(Verdict)
def verify_stored(score_id: int, query: Claim) -> Verification:
    """Test whether a composer wrote a stored score. Its own work is left out of the evidence."""
    with library_score(score_id) as (stored, score):
        claim = query.model_copy(update={"work": query.work or stored.work or ""})
        return claim.verdicts([Result(stored.path, score)])[0]
