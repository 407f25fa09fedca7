"""The Python interface: ``scorestyle.read``, ``features`` and ``classify``."""

import os
import warnings
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from scorestyle.errors import ScoreError
from scorestyle.extraction import FEATURE_NAMES, extract_profile, named_features
from scorestyle.score.tables import Score
from scorestyle.settings import Settings, load_settings
from scorestyle.workflows.files import PathLike, Result, map_scores, read_one

if TYPE_CHECKING:
    from pandas import DataFrame

    from scorestyle.workflows.classify import ModelShelf


def read(path: PathLike) -> Score:
    """Return the note table of a file, or raise a ScoreError that names it and the cause."""
    return read_one(path)


def features(paths: PathLike | Iterable[PathLike], *, jobs: int = 1) -> "DataFrame":
    """Return a row per score: ``file``, then the named features, NaN where undefined.

    Parameters
    ----------
    paths
        Files, folders and archives.
    jobs
        How many processes read them.

    A file that cannot be read has no row. It gives a warning, and the frame's
    ``attrs["failures"]`` maps it to the cause. If none can be read, ScoreError is raised.
    """
    from pandas import DataFrame

    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    results, failures = [], {}
    for outcome in map_scores(named_features, listed, jobs=jobs):
        if isinstance(outcome, Result):
            results.append(outcome)
        else:
            failures[outcome.path] = outcome.reason
    messages = [f"{path}: {reason}" for path, reason in failures.items()]
    if messages and not results:
        raise ScoreError("\n".join(messages))
    for message in messages:
        warnings.warn(message, stacklevel=2)
    values = np.reshape([result.value for result in results], (-1, len(FEATURE_NAMES)))
    frame = DataFrame(values, columns=list(FEATURE_NAMES))
    frame.insert(0, "file", [result.path for result in results])
    frame.attrs["failures"] = failures
    return frame


def classify(path: PathLike, *, target: str | None = None) -> dict[str, Any]:
    """Return what ``scorestyle classify --json`` prints for one score, or raise ScoreError."""
    from scorestyle.workflows.classify import predictions

    settings = load_settings()
    models = _shelf(settings, settings.has_database).models(target)
    profile = extract_profile(read_one(path))
    return {"file": os.fspath(path), "predictions": predictions(models, profile)}


@cache
def _shelf(settings: Settings, has_database: bool) -> "ModelShelf":
    """Keep models loaded between calls, until a database appears."""
    from scorestyle.workflows.classify import open_shelf

    return open_shelf(settings)
