"""The half of ``Library`` that stores, lists and corrects scores."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from scorestyle.api.batch import BatchLog
from scorestyle.api.functions import Names, read
from scorestyle.errors import ScorestyleError, UsageError
from scorestyle.extraction.registry import choose_families
from scorestyle.report.notebook import ShownScore
from scorestyle.settings import load_settings
from scorestyle.store.selection import Selection, Where
from scorestyle.workflows.inputs import PathLike

if TYPE_CHECKING:
    from pandas import DataFrame

    from scorestyle.store.database import Database

Ids = int | Iterable[int]


class StoredScores:
    """Use it as :class:`scorestyle.Library`, which documents the parameters."""

    def __init__(self, home: PathLike | None = None, *, database_url: str | None = None) -> None:
        from scorestyle.store.database import open_database

        settings = load_settings()
        if home or database_url:  # the environment's workers serve another database
            home = Path(home or settings.home).expanduser().resolve()
            settings = replace(settings, home=home, database_url=database_url, broker_url=None)
        self._database = open_database(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def ingest(
        self,
        *sources: PathLike,
        corpus: str | None = None,
        labels: "PathLike | DataFrame | None" = None,
        instrumentation: str | None = None,
        jobs: int = 1,
    ) -> "DataFrame":
        """Store scores, wait, and return the job as a row.

        Files that fail give a warning, and are in ``attrs["failures"]`` with their causes.

        Parameters
        ----------
        sources
            Files, folders, archives, URLs or names from the catalogue.
        labels
            A table, or its file, with the column ``path`` and then any labels.
        jobs
            How many processes read. Above 1, a script needs ``if __name__ == "__main__":``.
        """
        from scorestyle.jobs.following import follow_job
        from scorestyle.jobs.records import Attachment, Job
        from scorestyle.jobs.submitting import submit_ingest
        from scorestyle.report.frames import records_frame
        from scorestyle.store.jobs import list_omissions

        if not sources:
            raise UsageError("give at least one source")
        table = None
        if isinstance(labels, str | os.PathLike):
            table = Attachment(Path(labels).name, Path(labels).read_bytes())
        elif labels is not None:
            table = Attachment("labels", labels.convert_dtypes().to_csv(index=False).encode())
        submit = partial(
            submit_ingest,
            sources=[os.fspath(source) for source in sources],
            corpus=corpus,
            labels=table,
            instrumentation=instrumentation,
        )
        job = follow_job(self._database, submit, readers=jobs if jobs > 1 else 0, say=warnings.warn)
        if job.state == "cancelled":
            raise KeyboardInterrupt
        if job.state == "failed":
            raise ScorestyleError(f"job {job.job} failed: {job.error}")
        batch = BatchLog()
        with self._database.read() as connection:
            for state, files in {"failed": batch.failures, "skipped": batch.skipped}.items():
                files.update((f.path, f.reason) for f in list_omissions(connection, job.job, state))
        for notice in job.notices:
            warnings.warn(notice, stacklevel=2)
        return batch.noted_on(records_frame([job], Job))

    def query(self, sql: str) -> "DataFrame":
        """Return the rows of one read-only SQL statement."""
        from pandas import DataFrame

        from scorestyle.store.query import run_query

        with run_query(self._current(), sql) as (columns, rows):
            return DataFrame.from_records(list(rows), columns=columns, coerce_float=True)

    def scores(self, corpus: Names = None, where: Where = None, search: str = "") -> "DataFrame":
        """Return a row per score, with all its labels. Each word of ``search`` must occur."""
        from scorestyle.report.frames import scores_frame
        from scorestyle.store.conditions import require_selection
        from scorestyle.store.scores import list_scores

        with self._database.snapshot() as connection:
            require_selection(connection, Selection.of(corpus))
            return scores_frame(list_scores(connection, Selection.of(corpus, where, text=search)))

    def features(
        self, corpus: Names = None, where: Where = None, *, family: Names = None
    ) -> "DataFrame":
        """Return a row per score: its labels, then these families' features, or the 117."""
        from scorestyle.report.frames import table_frame
        from scorestyle.workflows.export import feature_table

        selection, families = Selection.of(corpus, where), choose_families(family)
        with feature_table(self._current(), selection, families) as table:
            return table_frame(table)

    def notes(self, corpus: Names = None, where: Where = None) -> "DataFrame":
        """Return a row per sounding note, with its ``score_id``; times in quarter notes."""
        from scorestyle.report.frames import table_frame
        from scorestyle.workflows.export import note_table

        with note_table(self._database, Selection.of(corpus, where), warnings.warn) as table:
            return table_frame(table)

    def read(self, score_id: int) -> ShownScore:
        """Return a stored score's note table."""
        from scorestyle.reading import read_score
        from scorestyle.store.contents import stored_file
        from scorestyle.store.scores import get_score

        with self._database.read() as connection:
            file = stored_file(connection, get_score(connection, int(score_id)).sha256)
        return read(read_score(file.data, file.path, marks=True))

    def label(
        self,
        ids: Ids = (),
        labels: Mapping[str, object] | None = None,
        *,
        corpus: Names = None,
        where: Where = None,
        reset: Iterable[str] = (),
        **more: object,
    ) -> list[int]:
        """Correct labels, as in ``label(7, composer="Josquin")``, and return the scores' ids.

        None takes a label away. The names in ``reset`` return to what the source says.
        """
        from scorestyle.workflows.curate import label_scores

        selection = Selection.of(corpus, where, ids=ids if isinstance(ids, Iterable) else [ids])
        return label_scores(self._database, selection, {**(labels or {}), **more}, list(reset))

    def remove(self, ids: Ids = (), *, corpus: Names = None, where: Where = None) -> int:
        """Remove scores without asking, and return how many. At least one argument is needed."""
        from scorestyle.workflows.curate import remove_scores

        selection = Selection.of(corpus, where, ids=ids if isinstance(ids, Iterable) else [ids])
        return remove_scores(self._database, selection).scores

    def corpora(self) -> "DataFrame":
        """Return a row per corpus."""
        from scorestyle.report.frames import records_frame
        from scorestyle.workflows.curate import Corpus, list_corpora

        return records_frame(list_corpora(self._database), Corpus)

    def rename_corpus(self, old: str, new: str) -> int:
        """Rename a corpus, and return how many scores it has."""
        from scorestyle.workflows.curate import rename_corpus

        return rename_corpus(self._database, old, new)

    def export(
        self,
        path: PathLike,
        *,
        scores: bool = False,
        notes: bool = False,
        family: Names = None,
        corpus: Names = None,
        where: Where = None,
    ) -> int:
        """Write features or ``notes`` as .csv or .parquet, or the ``scores`` into a folder."""
        from scorestyle.report import export

        selection = Selection.of(corpus, where)
        if scores + notes + bool(family) > 1:
            raise UsageError("export scores, notes or a family, not several at once")
        if scores:
            return export.export_scores(self._database, Path(path), selection)
        if notes:
            return export.export_notes(self._database, Path(path), selection, warnings.warn)
        return export.export_features(self._current(), Path(path), selection, family or ())

    def backup(self, path: PathLike) -> None:
        """Write the whole library to a file that either kind of database can restore."""
        from scorestyle.workflows.backup import back_up

        back_up(self._database, Path(path))

    def restore(self, path: PathLike, *, replace: bool = False) -> None:
        """Fill an empty library from a backup or, with ``replace``, any library."""
        from scorestyle.workflows.backup import restore_backup

        restore_backup(self._database, Path(path), replace=replace)

    def _current(self) -> "Database":
        """Return the database with every family extracted, those of this program too."""
        from scorestyle.jobs.following import refresh_features
        from scorestyle.workflows.extract import create_views, extract_missing

        create_views(self._database)
        if self._database.settings.broker_url:
            extract_missing(self._database)  # workers do not know a notebook's families
        else:
            refresh_features(self._database)
        return self._database
