"""A report on stored scores and what a model makes of them, as one HTML file.

``collection`` loads, ``statistics`` and ``findings`` analyse, ``plots`` draws, and ``page`` fills
the templates.
"""

from collections.abc import Callable
from pathlib import Path

from scorestyle.errors import LearningError, UsageError
from scorestyle.learning.recipes import parse_recipe
from scorestyle.report.collection import load_collection
from scorestyle.report.findings import Findings, study_labels
from scorestyle.report.page import render_page
from scorestyle.store.database import Database
from scorestyle.workflows.train import Plan, gather

#: The part of the progress bar, in percent, that the models take. Drawing takes the rest.
_MODELS_PERCENT = 85


def write_report(
    database: Database,
    path: Path,
    *,
    target: str | None,
    corpus: str | None,
    recipe: str,
    on_progress: Callable[[int, int], None],
) -> None:
    """Write the report. Sections that the labels do not allow are left out, with the reason.

    Parameters
    ----------
    target
        None means period if it has two classes, otherwise composer.
    corpus
        None means all but the demo's, or the demo's if nothing else is stored.
    on_progress
        Called with the percentage done, and 100.
    """
    parse_recipe(recipe)
    _check_writable(path)
    on_progress(0, 100)
    with database.read() as connection:
        collection = load_collection(connection, target, corpus)
    findings: Findings | str
    try:
        material = gather(database, Plan(collection.target, collection.corpus, recipe))
        findings = study_labels(
            material, lambda done: on_progress(int(done * _MODELS_PERCENT), 100)
        )
    except LearningError as error:
        findings = str(error)
    path.write_text(render_page(collection, findings), encoding="utf-8")
    on_progress(100, 100)


def _check_writable(path: Path) -> None:
    """Try the path, leaving it as it was. The suffix keeps a slip from overwriting a score."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{path}: the name must end in .html")
    try:
        is_new = not path.exists()
        path.open("a").close()
        if is_new:
            path.resolve().unlink()
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
