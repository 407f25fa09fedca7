"""The ``Library``: studies on the stored scores, and their models."""

import os
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorestyle.api.batch import BatchLog
from scorestyle.api.functions import Names, classify_with
from scorestyle.api.stored_scores import StoredScores
from scorestyle.extraction.registry import choose_families
from scorestyle.report.notebook import Classification
from scorestyle.store.selection import Selection, Where
from scorestyle.workflows.files import map_scores, read_one
from scorestyle.workflows.inputs import PathLike, ScoreInput

if TYPE_CHECKING:
    from pandas import DataFrame

    from scorestyle.store.models import ModelRecord
    from scorestyle.workflows.classify import ModelName, ModelRegistry
    from scorestyle.workflows.plans import Plan
    from scorestyle.workflows.similar import StyleIndex


class Library(StoredScores):
    """The stored scores and models, with a method for each command.

    Methods that choose scores take ``corpus``, one name or several, and ``where``, as in
    ``{"genre": ["mass", "motet"]}``.

    Parameters
    ----------
    home
        The folder of a library on SQLite. It is made when first needed.
    database_url
        A library on Postgres. With neither, it is the one that the commands use.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as home, Library(home) as library:
    ...     library.query("SELECT count(*) AS stored FROM scores")["stored"].tolist()
    [0]
    """

    def classify(
        self, score: ScoreInput, *, target: str | None = None, model: "ModelName | None" = None
    ) -> Classification:
        """Do as :func:`classify` does, with this library's models."""
        return classify_with(self._models, score, target, model)

    def train(
        self, target: str, *, publish: bool = True, pin: bool = False, **plan: Any
    ) -> "ModelRecord":
        """Fit a model, and return its record.

        Parameters
        ----------
        publish
            If false, it answers only when asked for by its ``id``.
        pin
            Keep the scheduler from refitting it.
        plan
            ``corpus``, ``where``, ``recipe``, ``family``, ``numeric`` and ``seed``, as the
            command's options.
        """
        from scorestyle.workflows.train import train

        return train(self._current(), _plan(target, **plan), publish=publish, pin=pin)

    def evaluate(
        self,
        target: str,
        *,
        split: str = "work",
        folds: int | None = None,
        by: Names = None,
        train_per_class: int | None = None,
        skip_thin: bool = False,
        **plan: Any,
    ) -> "DataFrame":
        """Cross-validate, and return each score's held-out answer.

        ``attrs`` has what ``scorestyle evaluate --json`` prints, such as ``accuracy``. The
        parameters are that command's options, and ``plan`` is as for :meth:`train`.
        """
        from pandas import DataFrame

        from scorestyle.workflows.evaluate import Protocol, evaluate_plan

        labels = (by,) if isinstance(by, str) else tuple(by or ())
        protocol = Protocol(split, folds, labels, train_per_class, skip_thin)
        outcome = evaluate_plan(self._current(), _plan(target, **plan), protocol)
        frame = DataFrame(outcome.predictions)
        frame.attrs = outcome.summary
        return frame

    def verify(
        self,
        scores: "ScoreInput | Iterable[ScoreInput]",
        composer: str,
        *,
        together: bool = False,
        corpus: Names = None,
        where: Where = None,
        work: str | None = None,
    ) -> "DataFrame":
        """Return a verdict on one composer's authorship of each score.

        Parameters
        ----------
        together
            One verdict for all, as movements of one work.
        corpus, where
            The stored scores to draw secure works and impostors from.
        work
            A stored work to leave out, if the scores' notes and headers do not point to it.
        """
        from scorestyle.learning.verification.results import Verification
        from scorestyle.report.frames import records_frame
        from scorestyle.workflows.verify import open_attribution

        claim = open_attribution(self._current(), composer, Selection.of(corpus, where), work)
        batch = BatchLog()
        pieces = batch.successes(map_scores(lambda score: score, scores, on_skip=batch.skip))
        verdicts = claim.verify(pieces, together=together)
        return batch.noted_on(records_frame(verdicts, Verification))

    def similar(
        self, score: ScoreInput, limit: int = 10, *, corpus: Names = None, where: Where = None
    ) -> "DataFrame":
        """Return the stored scores nearest in style, with ``distance`` and ``duplicate``."""
        from scorestyle.report.frames import scores_frame

        self._current()
        found = self._index.similar(read_one(score), Selection.of(corpus, where), count=limit)
        return scores_frame(near.score for near in found).assign(
            distance=[near.distance for near in found], duplicate=[near.duplicate for near in found]
        )

    def find(
        self,
        melody: str,
        rhythm: str | None = None,
        *,
        scaled: bool = False,
        limit: int | None = None,
        corpus: Names = None,
        where: Where = None,
    ) -> "DataFrame":
        """Return a row per match of a melody such as ``"G4 A4 B4 C5"``, in any transposition.

        A ``rhythm`` such as ``"8 8 8 4"`` must match too; with ``scaled``, halved or doubled.
        """
        from scorestyle.extraction.motifs import parse_motif
        from scorestyle.report.frames import records_frame
        from scorestyle.workflows.find import MotifMatch, find_motif

        motif = parse_motif(melody, rhythm, scaled=scaled)
        matches = find_motif(self._current(), motif, Selection.of(corpus, where))
        return records_frame(islice(matches, limit), MotifMatch)

    def report(
        self,
        path: PathLike,
        target: str | None = None,
        *,
        corpus: Names = None,
        where: Where = None,
        recipe: str = "default",
        family: Names = None,
        numeric: bool | None = None,
        seed: int = 0,
        figures: PathLike | None = None,
        tables: PathLike | None = None,
    ) -> list[Path]:
        """Write the HTML report, and return the files written.

        ``figures`` and ``tables`` are folders for its figures as SVG and its tables as CSV.
        """
        from scorestyle.report.writing import write_report

        return write_report(
            self._current(),
            Path(path),
            target=target,
            selection=Selection.of(corpus, where),
            recipe=recipe,
            families=choose_families(family) if family else (),
            numeric=numeric,
            seed=seed,
            figures=Path(figures) if figures else None,
            tables=Path(tables) if tables else None,
        )

    def models(self) -> "DataFrame":
        """Return a row per stored model, newest first."""
        from scorestyle.report.frames import records_frame
        from scorestyle.store.models import ModelRecord, list_models

        with self._database.read() as connection:
            return records_frame(list_models(connection), ModelRecord)

    def publish(self, model_id: int) -> "ModelRecord":
        """Let a stored model answer for its target, until :meth:`release`."""
        from scorestyle.workflows import choose

        return choose.publish(self._database, int(model_id))

    def rollback(self, target: str, *, to_starter: bool = False) -> "ModelRecord | None":
        """Return to the model before, and give it; None stands for the starter."""
        from scorestyle.workflows import choose

        step = choose.use_starter if to_starter else choose.withdraw
        return step(self._database, target).published

    def release(self, target: str) -> None:
        """Let the scheduler choose the target's model again."""
        from scorestyle.workflows import choose

        choose.release(self._database, target)

    def export_model(self, model_id: int, path: PathLike) -> None:
        """Write a model as a file that colleagues can import."""
        from scorestyle.workflows.model_files import export_model

        Path(path).write_bytes(export_model(self._database, int(model_id)))

    def import_model(self, path: PathLike) -> "ModelRecord":
        """Store the model of a file, unpublished."""
        from scorestyle.workflows.model_files import import_model, read_model_bytes

        return import_model(self._database, read_model_bytes(Path(path)), os.fspath(path))

    @cached_property
    def _models(self) -> "ModelRegistry":
        from scorestyle.workflows.classify import ModelRegistry

        return ModelRegistry(self._database)

    @cached_property
    def _index(self) -> "StyleIndex":
        from scorestyle.workflows.similar import StyleIndex

        return StyleIndex(self._database)


def _plan(
    target: str,
    corpus: Names = None,
    where: Where = None,
    recipe: str = "default",
    family: Names = None,
    numeric: bool | None = None,
    seed: int = 0,
) -> "Plan":
    from scorestyle.learning.recipes import parse_recipe
    from scorestyle.workflows.plans import Plan

    spec = parse_recipe(recipe, choose_families(family) if family else ()).spec
    return Plan(target, Selection.of(corpus, where), spec, numeric, seed)
