"""The labels that the models doubt most, with their reasons, and those reasons in notation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from scorestyle.errors import ScoreError
from scorestyle.extraction.texture import Texture
from scorestyle.learning.classifier import Prediction, Reason
from scorestyle.reading import read_score
from scorestyle.report.engraving import Cutout, Engraving, cut_out, engrave
from scorestyle.report.findings import MAX_DOUBTS, Findings, most_doubted
from scorestyle.score.tables import Score
from scorestyle.store.contents import load_contents
from scorestyle.store.readings import describe_contents

#: So many doubts come first, and have an excerpt.
ILLUSTRATED = 12
_REASONS_SHOWN = 3
#: In pixels: narrow enough to be read on a phone.
_EXCERPT_WIDTH = 640


@dataclass(frozen=True)
class Doubt:
    """A score for which a model, which never saw its work, gave another class or number."""

    sha256: str
    label: str
    prediction: Prediction
    #: They argue against the label.
    reasons: list[Reason]
    #: The first place of the strongest reason that has any.
    excerpt: Engraving | None = None

    @property
    def illustrated(self) -> Reason | None:
        """The reason that an excerpt shows."""
        return next((reason for reason in self.reasons if reason.places), None)


def doubted_labels(connection: Connection, findings: Findings) -> list[Doubt]:
    """Return the strongest disagreements. A score that cannot be read or drawn has no excerpt."""
    material, doubts, cutouts = findings.material, [], {}
    for at, row in enumerate(most_doubted(findings.evaluation)[:MAX_DOUBTS].tolist()):
        labelled, label = material.scores[row], material.dataset.labels[row]
        score = _stored_score(connection, labelled.sha256)
        prediction = findings.models[row].predict(
            material.dataset.profiles[row],
            None if score is None else Texture(score),
            against=f"{label:.10g}" if material.dataset.numeric else str(label),
        )
        reasons = prediction.reasons[:_REASONS_SHOWN]
        doubts.append(Doubt(labelled.sha256, labelled.label, prediction, reasons))
        if at < ILLUSTRATED and score is not None and (reason := doubts[-1].illustrated):
            cutouts[at] = cut_out(score, notes=reason.places[0].notes)
    for at, excerpt in zip(cutouts, _engraved(list(cutouts.values())), strict=True):
        doubts[at] = replace(doubts[at], excerpt=excerpt)
    return doubts


def _stored_score(connection: Connection, sha256: str) -> Score | None:
    data = load_contents(connection, [sha256]).get(sha256)
    if data is None:  # removed while the models were fitted
        return None
    try:
        return read_score(data, describe_contents(connection, [sha256])[sha256].file_name)
    except ScoreError:
        return None


def _engraved(cutouts: Sequence[Cutout]) -> list[Engraving | None]:
    """Engrave all at once or, since one failure fails them all, then one by one."""
    try:
        return list(engrave(cutouts, width=_EXCERPT_WIDTH))
    except ScoreError:
        return [_engraved([cutout])[0] for cutout in cutouts] if len(cutouts) > 1 else [None]
