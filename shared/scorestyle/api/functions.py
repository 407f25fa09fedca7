"""Functions on scores, which store nothing."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from scorestyle.api.batch import BatchLog
from scorestyle.report.notebook import Classification, ShownScore
from scorestyle.settings import Settings, load_settings
from scorestyle.workflows.files import read_one
from scorestyle.workflows.inputs import ScoreInput, input_name

if TYPE_CHECKING:
    from pandas import DataFrame

    from scorestyle.workflows.classify import ModelName, ModelRegistry

Names = str | Iterable[str] | None


def read(score: ScoreInput) -> ShownScore:
    r"""Return a score's note table, or raise a ScoreError that names the file and the cause.

    Parameters
    ----------
    score
        A path, a Score, bytes, an open file or a music21 stream.

    Examples
    --------
    >>> read(b"**kern\n4c\n4e\n*-\n")
    <Score: 1 bar, 2 notes, kern>
    """
    return ShownScore(**vars(read_one(score, marks=getattr(score, "marks", True) is not None)))


def features(
    paths: "ScoreInput | Iterable[ScoreInput]",
    *,
    family: Names = None,
    window: int | None = None,
    by: str | None = None,
    jobs: int = 1,
) -> "DataFrame":
    r"""Return a row per score: ``file``, then the named features, NaN where undefined.

    A file that cannot be read has no row. It gives a warning, and ``attrs["failures"]`` maps it
    to the cause. If none can be read, ScoreError is raised. ``attrs["skipped"]`` has the files
    of folders and archives that are no scores.

    Parameters
    ----------
    paths
        Files, folders and archives, or anything else that :func:`read` takes.
    family
        Families by name, or ``"all"``; by default the 117 features of the thesis.
    window
        A row for every run of so many bars.
    by
        ``"part"`` gives a row for each part.
    jobs
        How many processes read.

    Examples
    --------
    >>> features(b"**kern\n4c\n4e\n*-\n", family="pitch")["p_range"].tolist()
    [4.0]
    """
    from pandas import DataFrame

    from scorestyle.extraction.registry import features_of
    from scorestyle.workflows.tabulate import plan_tabulation

    plan, batch = plan_tabulation(family, window, by), BatchLog()
    results = batch.successes(plan.run(paths, jobs=jobs, on_skip=batch.skip))
    rows = [[result.path, *row] for result in results for row in result.value]
    columns = ["file", *plan.columns]
    first = len(columns) - len(features_of(plan.families))
    # Given as one matrix, the features spare pandas a guess at each column's type.
    values = np.reshape([row[first:] for row in rows], (len(rows), len(columns) - first))
    frame = DataFrame(values, columns=columns[first:])
    for at, name in enumerate(columns[:first]):
        frame.insert(at, name, [row[at] for row in rows])
    return batch.noted_on(frame)


def classify(
    path: ScoreInput, *, target: str | None = None, model: "ModelName | None" = None
) -> Classification:
    r"""Return what ``scorestyle classify --json`` prints for one score, or raise ScoreError.

    Parameters
    ----------
    path
        Anything that :func:`read` takes.
    target
        ``period``, ``composer``, ``year`` or another label that has a model; by default all.
    model
        A stored model's id, a model file or ``"starter"``, in place of the models in use.

    Examples
    --------
    >>> classify(b"**kern\n4c\n4e\n*-\n", model="starter")["predictions"]["period"]["confident"]
    False
    """
    settings = load_settings()
    return classify_with(_registry(settings, settings.has_database), path, target, model)


def classify_with(
    registry: "ModelRegistry", given: ScoreInput, target: str | None, model: "ModelName | None"
) -> Classification:
    """Do as :func:`classify` does, with the models of this registry."""
    from scorestyle.extraction.registry import needs_marks
    from scorestyle.workflows.classify import classify_score, parse_model_name, wanted_features

    models = registry.models(target, parse_model_name(model))
    score = ShownScore(**vars(read_one(given, marks=needs_marks(wanted_features(models)))))
    return Classification(input_name(given), classify_score(models, score)[0], score)


@cache
def _registry(settings: Settings, has_database: bool) -> "ModelRegistry":
    """Keep models loaded between calls, until a database appears."""
    from scorestyle.workflows.classify import ModelRegistry

    if not has_database:
        return ModelRegistry(None)
    from scorestyle.store.database import Database

    return ModelRegistry(Database(settings))
