"""The named features of uploaded scores, and what each means. An upload is not stored."""

from typing import Any, Literal

from pydantic import Field

from scorestyle.errors import LimitError, ScoreError
from scorestyle.extraction import registry
from scorestyle.workflows.tabulate import plan_tabulation, row_as_json
from scorestyle_api.answers import Answer
from scorestyle_api.given_scores import Refused, SkippedFile, uploaded_scores
from scorestyle_api.inputs import MAX_FILES, Upload, takes_body, takes_query
from scorestyle_api.routing import Blueprint
from scorestyle_api.selecting import Families

blueprint = Blueprint("features", __name__, tag="Features")

#: Wholes, windows or parts in one answer, which is built in memory. Each takes about 30 kB with
#: all families, and a hundred times that with its patterns.
MAX_PASSAGES, MAX_PATTERN_PASSAGES = MAX_FILES, 50


class FeaturesForm(Families):
    file: list[Upload] = Field(min_length=1)
    """Scores and zip or tar archives. Repeat the field for each."""
    window: int | None = Field(None, ge=1)
    """Give a row for every run of this many bars."""
    by: Literal["part"] | None = None
    """`part` gives a row for each part."""
    patterns: bool = False
    """In place of features, give a row for each of the default model's patterns that occurs, with
    `block`, `key`, `pattern`, `count` and `share`."""


class FeatureRows(Answer, frozen=True):
    rows: list[dict[str, Any]]
    """Each has `file`; `part` and `part_name`, or `first_bar` and `last_bar`, if asked for; then
    the features, null where undefined."""
    failures: list[Refused]
    """The scores that have no rows, and why."""
    skipped: list[SkippedFile]
    """The archives' other files."""


class Definition(Answer, frozen=True):
    name: str
    """The feature's name, which is also its SQL column."""
    family: str
    """The family that it belongs to."""
    description: str
    """Its definition."""
    unit: str
    """Such as `share`, `count` or `semitones`."""


class Definitions(Answer, frozen=True):
    features: list[Definition]
    """The features of the families asked for."""
    families: dict[str, int]
    """Every family that this server knows, with its version."""


@blueprint.get("/features")
@takes_query(blueprint, Families)
@blueprint.output(Definitions)
def list_features(query: Families) -> dict[str, Any]:
    """Describe the named features."""
    features = registry.features_of(registry.choose_families(query.family))
    return {
        "features": [
            {name: getattr(one, name) for name in Definition.model_fields} for one in features
        ],
        "families": registry.versions(registry.family_names()),
    }


@blueprint.post("/features")
@takes_body(blueprint, form=FeaturesForm)
@blueprint.output(FeatureRows, as_is=True)
def measure_features(body: FeaturesForm) -> dict[str, Any]:
    """Give the named features of scores: whole, by window of bars, or by part."""
    plan = plan_tabulation(body.family, body.window, body.by, patterns=body.patterns)
    most, passages = MAX_PATTERN_PASSAGES if body.patterns else MAX_PASSAGES, 0
    columns = ["file", *plan.columns]
    rows: list[dict[str, Any]] = []
    failures: list[Refused] = []
    skipped: list[SkippedFile] = []
    for read in uploaded_scores(body.file, MAX_FILES, skipped, marks=plan.needs_marks):
        if isinstance(read, Refused):
            failures.append(read)
            continue
        passages += plan.count_passages(read.value)
        if passages > most:
            raise LimitError(
                f"an answer may cover {most:,} scores, windows or parts; "
                "send fewer scores, or widen the window"
            )
        try:
            rows += [row_as_json(columns, (read.path, *row)) for row in plan.rows(read.value)]
        except ScoreError as error:  # from a user's own family
            failures.append(Refused(file=read.path, error=str(error)))
    return {"rows": rows, "failures": failures, "skipped": skipped}
