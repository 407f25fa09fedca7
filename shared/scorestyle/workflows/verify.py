"""Verifying an attribution against the composer's secure works and impostors from the library."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from scorestyle.extraction import extract_profile
from scorestyle.extraction.profile import Profile
from scorestyle.labels.instrumentation import instrumentation_of
from scorestyle.labels.resolving import resolve_labels
from scorestyle.labels.spellings import label_key
from scorestyle.learning.dataset import Rows
from scorestyle.learning.doubts import MIN_NOTES
from scorestyle.learning.duplicates import duplicates_of
from scorestyle.learning.timeline import cut_passages
from scorestyle.learning.verification.impostors import MIN_IMPOSTOR_SCORES, MIN_IMPOSTORS
from scorestyle.learning.verification.results import PassageVerdict, Verification
from scorestyle.learning.verification.verifier import READS, Calibration, Verifier, movement_weights
from scorestyle.score.tables import Score
from scorestyle.store.database import Database
from scorestyle.store.labelled import load_dataset, with_features
from scorestyle.store.profiles import load_profiles
from scorestyle.store.scores import scores_revision
from scorestyle.store.selection import Selection
from scorestyle.workflows.files import Result
from scorestyle.workflows.plans import program_versions
from scorestyle.workflows.references import composer_meant, facts_of, secure_scores

MIN_REFERENCE_WORKS = 5


class Attribution:
    """A claim of one composer's authorship, to be tried on any number of pieces.

    Parameters
    ----------
    composer
        A name as in the library, or words of one.
    selection
        The stored scores to draw references and impostors from.
    work
        A stored work to leave out, besides what the pieces' notes and headers point to.
    """

    def __init__(
        self, database: Database, composer: str, selection: Selection, work: str | None = None
    ) -> None:
        self._database, self._work = database, work
        with database.read() as connection:
            secure = secure_scores(connection, selection)
            self._scores = with_features(connection, secure, READS)
            self._unmeasured = len(secure) - len(self._scores)
            self._library = load_dataset(connection, self._scores, ["fingerprint"])
        self._facts = facts_of(self._scores)
        self.composer = composer_meant(composer, self._facts.composers)
        self._fingerprints = [profile.fingerprint for profile in self._library.profiles]
        self._work_keys = [{label_key("work", w) for w in score.works} for score in self._scores]
        self._versions = program_versions()
        self._choose = lru_cache(maxsize=2)(self._choose_without)
        self._fit = lru_cache(maxsize=2)(self._fit_without)

    def verify(
        self, pieces: Iterable[Result[Score]], *, together: bool = False
    ) -> Iterator[Verification]:
        """Yield a verdict for each piece, or one for all as the movements of a work."""
        works = [list(pieces)] if together else ([piece] for piece in pieces)
        return (self._verify_work(movements) for movements in works if movements)

    def _verify_work(self, movements: Sequence[Result[Score]]) -> Verification:
        profiles = [extract_profile(movement.value, READS) for movement in movements]
        left_out = self._rows_of_own_work(movements, profiles)
        references, impostors = self._choose(left_out)
        longest = max(movements, key=lambda movement: len(movement.value.notes)).value
        tested, remarks = self._tested(references, impostors, instrumentation_of(longest))
        works = len(set(self._library.works[references]))
        names = list(dict.fromkeys(self._facts.composers[impostors[tested]].tolist()))
        note_count = sum(profile.note_count for profile in profiles)
        lacking = self._lacking(works, impostors[tested], note_count)
        remarks += self._remarks_on_left_out(left_out)
        answer = Verification(
            file=", ".join(movement.path for movement in movements),
            composer=self.composer,
            impostors=names,
            reasons=lacking + remarks,
            reference_ids=self._ids(references),
            impostor_ids=self._ids(impostors),
            left_out_ids=self._ids(left_out),
            versions=dict(self._versions),
        )
        if works < 2 or len(names) < 2 or not note_count:
            return answer

        verifier = self._fit(left_out)
        calibration = verifier.calibration(tested, by_work=len(movements) > 1)
        margin = float(np.average(verifier.margins(profiles), weights=movement_weights(profiles)))
        passages = [each for one in movements for each in _passages(one, verifier, calibration)]
        answer = replace(answer, score=calibration.standard_score(margin), passages=passages)
        return answer if lacking else _with_verdict(answer, margin, calibration)

    def _rows_of_own_work(
        self, movements: Sequence[Result[Score]], profiles: Sequence[Profile]
    ) -> tuple[int, ...]:
        """Find the piece by its notes, and other movements by the work that its header names."""
        rows = [
            row for one in profiles for row in duplicates_of(one.fingerprint, self._fingerprints)
        ]
        claimed = {"composer": self.composer}
        named = [resolve_labels(claimed, m.value.header, m.path).work for m in movements]
        keys = {label_key("work", work) for work in [*named, self._work] if work}
        rows += [row for row, of_score in enumerate(self._work_keys) if keys & of_score]
        works = self._library.works
        return tuple(np.flatnonzero(np.isin(works, works[rows])).tolist())

    def _choose_without(self, left_out: tuple[int, ...]) -> tuple[Rows, Rows]:
        """A piece that the library also gives to someone else is no evidence for either."""
        works, is_own = self._library.works, self._facts.composers == self.composer
        usable = ~np.isin(works, np.intersect1d(works[is_own], works[~is_own]))
        usable[list(left_out)] = False
        return self._facts.choose(self.composer, usable)

    def _tested(self, references: Rows, impostors: Rows, scoring: str) -> tuple[Rows, list[str]]:
        """Return the positions of the impostors that measure the error, and any remark on them."""
        alike = self._facts.contemporaries(references, impostors, scoring)
        if self._facts.are_enough(impostors[alike]):
            return alike, []
        near = self._facts.contemporaries(references, impostors, None)
        remark = f"Too few contemporaries have its scoring ({scoring}), so any scoring counts."
        return near, [remark] if len(near) > len(alike) else []

    def _lacking(self, works: int, tested: Rows, note_count: int) -> list[str]:
        lacking = []
        if note_count < MIN_NOTES:
            lacking.append(f"It has {note_count} pitched notes, and {MIN_NOTES} are needed.")
        if works < MIN_REFERENCE_WORKS:
            lacking.append(
                f"Too few secure works by {self.composer}: the library has {works} besides this "
                f"piece, and {MIN_REFERENCE_WORKS} are needed."
            )
        if works and not self._facts.are_enough(tested):
            lacking.append(
                f"Too few impostors: {MIN_IMPOSTOR_SCORES} scores by {MIN_IMPOSTORS} other "
                f"composers of that time are needed, and the library has {len(tested)} by "
                f"{len(set(self._facts.composers[tested]))}."
            )
        return lacking

    def _remarks_on_left_out(self, left_out: Sequence[int]) -> list[str]:
        counts = {
            "Left out, as their features are not yet extracted: {}.": self._unmeasured,
            "Left out as its own work or its duplicates: {} stored.": len(left_out),
        }
        return [sentence.format(count) for sentence, count in counts.items() if count]

    def _fit_without(self, left_out: tuple[int, ...]) -> Verifier:
        rows = np.concatenate(self._choose(left_out))
        with self._database.read() as connection:
            profiles = load_profiles(connection, [self._scores[row].sha256 for row in rows], READS)
        return Verifier(replace(self._library.take(rows), profiles=profiles), self.composer)

    def _ids(self, rows: Iterable[int]) -> list[int]:
        return sorted(self._scores[row].id for row in rows)


def open_attribution(
    database: Database, composer: str, selection: Selection, work: str | None = None
) -> Attribution:
    """Return an :class:`Attribution`. The last is kept, with its fit, until scores change."""
    with database.read() as connection:
        return _attribution_at(scores_revision(connection), database, composer, selection, work)


@lru_cache(maxsize=1)
def _attribution_at(revision: str, *claim: Any) -> Attribution:
    return Attribution(*claim)


def _passages(
    movement: Result[Score], verifier: Verifier, calibration: Calibration
) -> Iterator[PassageVerdict]:
    for span in cut_passages(movement.value):
        (margin,) = verifier.margins([extract_profile(span.score, READS)])
        score, agrees = calibration.standard_score(margin), calibration.is_nearer_to_own(margin)
        yield PassageVerdict(movement.path, *span[:4], score, agrees)


def _with_verdict(answer: Verification, margin: float, calibration: Calibration) -> Verification:
    own, others = calibration.own.margins, calibration.impostors.margins
    thresholds, (accepted, rejected) = calibration.thresholds, calibration.errors
    standing = (
        f"It is more like {answer.composer} than {np.mean(others < margin):.0%} of "
        f"{len(others)} held-out pieces by {len(answer.impostors)} contemporaries, and than "
        f"{np.mean(own < margin):.0%} of {len(own)} held-out secure pieces."
    )
    return replace(
        answer,
        verdict=thresholds.verdict(margin),
        false_acceptance=accepted.rate,
        false_acceptance_interval=accepted.interval,
        false_rejection=rejected.rate,
        false_rejection_interval=rejected.interval,
        supported_above=calibration.standard_score(thresholds.support),
        rejected_below=calibration.standard_score(thresholds.reject),
        reasons=[standing, *answer.reasons],
    )
