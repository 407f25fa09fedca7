"""A report on stored scores and what a model makes of them, as one HTML file.

``subject`` loads; ``statistics``, ``findings`` and ``evidence`` analyse; ``analysis`` holds their
results; and ``page``, ``figures`` and ``tables`` present them.
"""

import io
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from scorestyle.errors import LearningError, UsageError
from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.evaluation.requirements import check_learnable
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.report.analysis import Analysis
from scorestyle.report.evidence import doubted_labels
from scorestyle.report.figures import Figures
from scorestyle.report.findings import study_labels
from scorestyle.report.page import render_page
from scorestyle.report.spreadsheets import write_csv
from scorestyle.report.subject import complete_choice, load_subject
from scorestyle.report.tables import Table, report_tables
from scorestyle.store.database import Database
from scorestyle.store.selection import Selection
from scorestyle.workflows.plans import Plan, gather

#: The part of the progress bar, in percent, that the models take. Drawing takes the rest.
_MODELS_PERCENT = 85


def write_report(
    database: Database,
    path: Path,
    *,
    target: str | None = None,
    selection: Selection | None = None,
    recipe: str = DEFAULT_RECIPE,
    families: str | Iterable[str] | None = None,
    numeric: bool | None = None,
    seed: int = 0,
    figures: Path | None = None,
    tables: Path | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Path]:
    """Write the report. Sections that the labels do not allow are left out, with the reason.

    Parameters
    ----------
    path
        The page; its name ends in ``.html``.
    target
        None means period if it has two classes, otherwise composer.
    selection
        By default all scores but the demo's, or the demo's if nothing else is stored.
    recipe, numeric, seed
        As in a :class:`~scorestyle.workflows.plans.Plan`.
    families
        Describe these families of features, and learn from them alone.
    figures, tables
        Folders in which to save the figures as SVG and the tables as CSV. The files' names
        begin with the page's.
    on_progress
        Called with the percentage done, and 100.

    Returns
    -------
    list
        The files written, the page first.
    """
    spec = parse_recipe(recipe, families).spec
    with database.read() as connection:
        target, selection = complete_choice(connection, target, selection or Selection())
    plan = Plan(target, selection, spec, numeric, seed)
    _check_writable(path, [folder for folder in (figures, tables) if folder])
    on_progress(0, 100)
    analysis = analyse(database, plan, lambda done: on_progress(int(done * _MODELS_PERCENT), 100))
    drawn = Figures(analysis)
    files = {path: render_page(analysis, drawn).encode()}
    if figures:
        files |= {figures / f"{path.stem}-{name}.svg": svg for name, svg in drawn.svg_files()}
    if tables:
        found = report_tables(analysis).items()
        files |= {tables / f"{path.stem}-{name}.csv": _csv(rows) for name, rows in found}
    for file, data in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    on_progress(100, 100)
    return list(files)


def analyse(database: Database, plan: Plan, on_progress: Callable[[float], None]) -> Analysis:
    """Load a plan's scores and test its models. ``on_progress`` is given the share done."""
    material, obstacle = None, ""
    try:
        material = gather(
            database, plan, keep_thin=True, for_sampling=True, also_read=THESIS_FAMILIES
        )
    except LearningError as error:
        obstacle = str(error)
    with database.read() as connection:
        is_numeric = material is not None and material.dataset.numeric
        subject = load_subject(connection, plan, is_numeric=is_numeric)
    if material is None:
        return Analysis(subject, None, obstacle, [])
    # Another process may have removed some scores between the two readings.
    present = {score.sha256 for score in subject.scores}
    material = material.take(np.array([s.sha256 in present for s in material.scores]), None)
    material = material.without_thin_classes(material.dataset.works, "work")
    try:
        check_learnable(material.dataset)
        findings = study_labels(material, on_progress)
    except LearningError as error:
        return Analysis(subject, None, str(error), [])
    with database.read() as connection:
        return Analysis(subject, findings, "", doubted_labels(connection, findings))


def _csv(rows: Table) -> bytes:
    text = io.StringIO()
    write_csv(text, list(rows[0]), (row.values() for row in rows))
    return text.getvalue().encode()


def _check_writable(path: Path, folders: Iterable[Path]) -> None:
    """Try the paths, and change nothing. The suffix keeps a slip from overwriting a score."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{path}: the name must end in .html")
    tried = path
    try:
        is_new = not path.exists()
        path.open("a").close()
        if is_new:
            path.resolve().unlink()
        for tried in folders:
            nearest = next(each for each in (tried, *tried.absolute().parents) if each.exists())
            tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UsageError(f"cannot write {tried}: {error.strerror}") from None
