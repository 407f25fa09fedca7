"""Edited, moved and overwritten files, and jobs that run out of order."""

import hashlib

import pytest

from scorestyle.jobs.bodies import run_task
from scorestyle.jobs.records import Attachment, get_job
from scorestyle.store.selection import Selection
from scorestyle.store.tasks import mark_sent, unsent_tasks
from scorestyle.workflows.curate import label_scores, remove_scores
from scorestyle.workflows.ingest import Ingestion, ListedFile, admit_files
from tests.support.corpus import kern_piece, write_folder
from tests.support.inline import ingest, run_next, submit, work_off
from tests.support.library import edited, label_table, on_sqlite

ONE, TWO, THREE = (kern_piece("chorale", seed, 60) for seed in range(3))
TUNES = {"Jig": "GAB c2d|efg fed|cBA G2F|G3 G3", "Air": "E2E DCD|E2G A2G|c2A G2E|D3 C3"}


@pytest.fixture
def folder(either, tmp_path):
    """Ingested, with a.krn as score 1 by the composer Mine."""
    folder = write_folder(tmp_path / "mine", {"a.krn": ONE, "b.krn": TWO})
    ingest(either.database, folder, labels=label_table("path,composer\na.krn,Mine"))
    return folder


def scores(library):
    return library.rows("SELECT id, path, title, composer FROM scores ORDER BY id")


def is_stored(library, data):
    return (hashlib.sha256(data).hexdigest(),) in library.rows("SELECT sha256 FROM scores")


def test_an_edited_file_keeps_its_id_and_labels_wherever_it_comes_from(either, folder, tmp_path):
    before, version = scores(either), ONE

    def check(*source, **options):
        job = ingest(either.database, *source, corpus="mine", **options)
        assert job.stored == 1 and "earlier versions: 1" in job.notices[-1]
        assert scores(either) == before and is_stored(either, version)

    check(write_folder(folder, {"a.krn": (version := edited(version, 10))}))
    moved = folder.rename(tmp_path / "moved")
    check(write_folder(moved, {"a.krn": (version := edited(version, 20))}))
    check(upload=Attachment("a.krn", version := edited(version, 30)))
    check(write_folder(moved, {"a.krn": (version := ONE)}))
    for old, new in (("a.krn", "inner/a.krn"), ("inner/a.krn", "renamed.krn")):
        (moved / old).unlink()
        before[0] = (1, new, "Chorale 0", "Mine")
        check(write_folder(moved, {new: (version := b"!!!ONB: x\n" + edited(version, len(new)))}))
    assert either.rows("SELECT count(*) FROM contents") == [(2,)]


@on_sqlite
def test_an_edition_in_another_folder_does_not_replace_one_that_is_still_there(either, tmp_path):
    piece = kern_piece("invention", 1)
    for name, data in {"urtext": piece, "revised": edited(piece)}.items():
        ingest(either.database, write_folder(tmp_path / name, {"a.krn": data}), corpus="both")
    assert is_stored(either, piece) and is_stored(either, edited(piece))


def test_another_piece_at_a_path_takes_neither_the_score_nor_its_labels(either, folder, tmp_path):
    job = ingest(either.database, write_folder(folder, {"a.krn": THREE}))
    assert job.notices == ["a.krn now holds another piece; the earlier one stays as score 1"]
    assert ingest(either.database, write_folder(folder, {"a.krn": b""})).failed == 1
    ingest(either.database, upload=Attachment("a.krn", kern_piece("prelude", 0)), corpus="mine")
    edition = edited(TWO).replace(b"Chorale 1", b"Edition").replace(b"\n=", b"\n!\n=0")
    ingest(either.database, write_folder(tmp_path / "other", {"b.krn": edition}), corpus="mine")
    assert [row[1:] for row in scores(either)] == [
        ("a.krn", "Chorale 0", "Mine"),
        ("b.krn", "Chorale 1", None),
        ("a.krn", "Chorale 2", None),
        ("a.krn", "Prelude 0", None),
        ("b.krn", "Edition", None),
    ]


@on_sqlite
def test_renumbered_files_keep_their_scores_even_if_edited(either, folder):
    files = {"a.krn": THREE, "b.krn": edited(ONE), "c.krn": TWO}
    ingest(either.database, write_folder(folder, files))
    assert [row[1:] for row in scores(either)] == [
        ("b.krn", "Chorale 0", "Mine"),
        ("c.krn", "Chorale 1", None),
        ("a.krn", "Chorale 2", None),
    ]


@on_sqlite
def test_labels_follow_a_book_s_tunes(either, tmp_path):
    def store(tunes):
        numbered = enumerate(tunes.items(), 1)
        book = "".join(
            f"X:{n}\nT:{t}\nM:6/8\nL:1/8\nK:C\n{notes}|\n\n" for n, (t, notes) in numbered
        )
        ingest(either.database, write_folder(tmp_path / "s", {"book.abc": book.encode()}))
        return either.rows("SELECT title, composer FROM scores ORDER BY id")

    store(TUNES)
    for title in TUNES:
        label_scores(either.database, Selection.of(where={"title": title}), {"composer": title[0]})
    tunes = {"Reel": "cec gec|BdB gdB|A3 Adc|B3 G3", **TUNES}
    assert store(tunes) == [("Jig", "J"), ("Air", "A"), ("Reel", None)]
    tunes["Air"] = tunes["Air"].replace("A2G", "B2G")  # too short a tune for its fingerprint
    assert store(tunes) == [("Jig", "J"), ("Air", "A"), ("Reel", None)]


def interrupted(database, folder, steps, **options):
    """Run a job's first tasks, hold back the others, and return what resumes it."""
    job_id = submit(database, folder, **options)
    for _ in range(steps):
        run_next(database)
    with database.write() as connection:
        held = mark_sent(connection, unsent_tasks(connection))

    def resume():
        for task in held:
            run_task(database, job_id, task.id)
        work_off(database)
        with database.read() as connection:
            assert get_job(connection, job_id).state == "done"

    assert held
    return resume


@pytest.mark.parametrize("steps", [1, 2], ids=["listed", "read"])
def test_an_older_job_overwrites_nothing_newer(either, tmp_path, steps):
    files = {"a.krn": ONE, "b.krn": TWO, "c.krn": THREE}
    files["labels.csv"] = b"path,composer\na.krn,Old\nb.krn,Old"
    folder = write_folder(tmp_path / "s", files)
    resume = interrupted(
        either.database, folder, steps, labels=label_table("path,mood,composer\nb.krn,old,Old")
    )
    files |= {"a.krn": edited(ONE), "labels.csv": files["labels.csv"].replace(b"Old", b"New")}
    ingest(either.database, write_folder(folder, files))
    label_scores(either.database, Selection.of(where="path=b.krn"), {"mood": "new"})
    remove_scores(either.database, Selection.of(where="path=c.krn"))
    before = scores(either)
    resume()
    assert scores(either) == before and is_stored(either, edited(ONE))
    assert [row[3] for row in before] == ["New", "New"]
    assert either.rows("SELECT value FROM labels") == [("new",)]


@on_sqlite
def test_a_scheduled_crawl_undoes_no_removal(either, folder):
    ingest(either.database, folder, corpus="keeps the bytes")
    [(sha256,)] = either.rows("SELECT sha256 FROM scores WHERE id = 1")
    remove_scores(either.database, Selection(ids=(1,)))
    for scheduled, state in ((True, "skipped"), (False, "stored")):
        with either.database.write() as connection:
            later = Ingestion("mine", asked_at=1e11, scheduled=scheduled)
            (outcome,) = admit_files(connection, later, [ListedFile(None, "a.krn", sha256)])
        assert outcome.state == state
