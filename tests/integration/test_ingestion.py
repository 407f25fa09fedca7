"""What a job stores, on SQLite and on Postgres."""

import pytest

from scorestyle.extraction import registry
from scorestyle.extraction.custom import family
from scorestyle.jobs.records import Attachment
from tests.support.archives import zip_of
from tests.support.corpus import corpus_files, kern_piece, write_folder
from tests.support.inline import ingest, run_next, submit
from tests.support.library import label_table, on_sqlite

ONE, TWO, THREE = (kern_piece("chorale", seed) for seed in range(3))


def tally(job):
    assert job.found == job.stored + job.duplicates + job.skipped + job.failed
    return job.stored, job.duplicates, job.skipped, job.failed


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "mine", {"a.krn": ONE, "b.krn": TWO})


def test_a_bad_file_is_a_failure_and_the_job_goes_on(either, folder):
    write_folder(folder, {"empty.krn": b"", "README.txt": b"clutter"})
    job = ingest(either.database, folder)
    assert (job.state, tally(job)) == ("done", (2, 0, 1, 1))
    assert either.rows("SELECT * FROM failures") == [(job.job, "empty.krn", "the file is empty")]
    assert either.rows("SELECT found, stored, failed FROM jobs") == [(4, 2, 1)]


def test_a_missing_source_fails_the_job_but_not_the_other_sources(either, folder):
    job = ingest(either.database, folder / "nowhere", folder, corpus="mine")
    assert (job.state, tally(job)) == ("failed", (2, 0, 0, 1))
    assert "nowhere" in job.error


@on_sqlite
def test_a_source_without_scores_is_an_error(either, tmp_path):
    job = ingest(either.database, write_folder(tmp_path / "scans", {"sonata.pdf": b"%PDF"}))
    assert job.state == "failed" and "no score files" in job.error


def test_ingesting_again_stores_nothing_twice_and_takes_up_changed_labels(either, folder):
    ingest(
        either.database,
        folder,
        labels=label_table("path,composer,mood\na.krn,First,sad\nb.krn,X,gay"),
    )
    job = ingest(either.database, folder, labels=label_table("path,composer,mood\na.krn,Second,"))
    assert tally(job) == (0, 2, 0, 0)
    assert either.rows("SELECT composer FROM scores ORDER BY path") == [("Second",), ("X",)]
    assert either.rows("SELECT name, value FROM labels") == [("mood", "gay")]


@on_sqlite
def test_a_label_row_without_a_file_is_reported(either, folder):
    job = ingest(either.database, folder, labels=label_table("path,composer\nlost.krn,Nobody"))
    assert "lost.krn" in job.notices[0]


@on_sqlite
def test_one_label_table_serves_several_sources(either, folder):
    labels = label_table("path,composer\na.krn,A\nb.krn,B")
    job = ingest(either.database, folder / "a.krn", folder / "b.krn", corpus="c", labels=labels)
    assert job.notices == []
    assert either.rows("SELECT composer FROM scores ORDER BY path") == [("A",), ("B",)]


def test_each_corpus_holds_the_score_but_its_bytes_are_kept_once(either, folder):
    assert ingest(either.database, folder, corpus="x").stored == 2
    assert ingest(either.database, folder, corpus="y").stored == 2
    assert either.rows("SELECT count(*) FROM features") == [(4,)]
    assert either.rows("SELECT count(*) FROM contents") == [(2,)]


def test_identical_files_are_one_score_with_the_labels_of_both(either, tmp_path):
    files = {"a.krn": ONE, "b.krn": ONE, "bad1.krn": b"?", "bad2.krn": b"?"}
    labels = label_table("path,composer,period\na.krn,A,\nb.krn,B,Modern")
    job = ingest(either.database, write_folder(tmp_path / "twice", files), labels=labels)
    assert tally(job) == (1, 1, 0, 2)
    assert either.rows("SELECT path, composer, period FROM scores") == [("a.krn", "A", "Modern")]
    assert job.notices == ["b.krn is the same file as a.krn, so its composer is 'A', not 'B'"]


@on_sqlite
def test_a_file_is_read_although_its_copy_has_a_wrong_suffix(either, tmp_path):
    job = ingest(either.database, write_folder(tmp_path / "s", {"a.mid": ONE, "b.krn": ONE}))
    assert tally(job) == (1, 0, 0, 1)
    assert either.rows("SELECT path FROM scores") == [("b.krn",)]
    assert either.rows("SELECT path FROM failures") == [("a.mid",)]


@on_sqlite
def test_a_correction_outlasts_the_folder_s_own_label_file(either, folder):
    def composers(**options):
        ingest(either.database, folder, **options)
        return [name for (name,) in either.rows("SELECT composer FROM scores ORDER BY path")]

    write_folder(folder, {"labels.csv": b"path,composer\na.krn,Wrong\nb.krn,B"})
    assert composers(labels=label_table("path,composer\na.krn,Right")) == ["Right", "B"]
    assert composers() == ["Right", "B"]
    write_folder(folder, {"labels.csv": b"path,composer\na.krn,Wrong\nb.krn,New"})
    assert composers() == ["Right", "New"]
    write_folder(folder, {"labels.csv": b"path,composer\na.krn,Changed\nb.krn,New"})
    assert composers() == ["Changed", "New"]
    assert composers(labels=label_table("path,composer\na.krn,Changed")) == ["Changed", "New"]
    write_folder(folder, {"labels.csv": b"path,composer\na.krn,Again\nb.krn,New"})
    assert composers() == ["Again", "New"]


def test_another_edition_joins_its_duplicate_s_work(either, folder):
    write_folder(folder, {"edition.krn": ONE.replace(b"Chorale 0", b"Another title")})
    ingest(either.database, folder, labels=label_table("path,work\na.krn,opus one"))
    query = "SELECT path FROM scores WHERE work = 'opus one' ORDER BY path"
    assert either.rows(query) == [("a.krn",), ("edition.krn",)]
    query = "SELECT path FROM scores JOIN duplicates ON score_id = id ORDER BY path"
    assert either.rows(query) == [("a.krn",), ("edition.krn",)]


def test_a_filter_skips_other_instrumentations(either, tmp_path):
    files = {
        f"{name}.krn": data.replace(b"**kern\n", f"**kern\n*I{name}\n".encode())
        for name, data in {"piano": ONE, "flt": TWO}.items()
    }
    folder = write_folder(tmp_path / "mixed", files)
    for expected in [(1, 0, 1, 0), (0, 1, 1, 0)]:
        assert tally(ingest(either.database, folder, instrumentation="solo keyboard")) == expected
    assert either.rows("SELECT path FROM scores") == [("piano.krn",)]
    stated = label_table("path,instrumentation\nflt.krn,Song")
    assert ingest(either.database, folder, instrumentation="song", labels=stated).stored == 1
    assert either.rows("SELECT path FROM scores WHERE instrumentation = 'song'") == [("flt.krn",)]


@on_sqlite
def test_the_source_s_name_may_give_the_composer_but_the_corpus_s_does_not(either, tmp_path):
    ingest(either.database, write_folder(tmp_path / "Chopin", {"a.krn": ONE}), corpus="x")
    ingest(either.database, write_folder(tmp_path / "found", {"a.krn": TWO}), corpus="Chopin")
    assert either.rows("SELECT period FROM scores ORDER BY id") == [("Romantic",), (None,)]


def test_any_text_can_be_stored(either, folder):
    write_folder(folder, {"100% 'x';--.krn": THREE.replace(b"Chorale 2", "Žal %s :x".encode())})
    assert ingest(either.database, folder).stored == 3
    assert either.rows("SELECT title FROM scores WHERE path LIKE '100%'") == [("Žal %s :x",)]


def test_an_uploaded_archive_is_dropped_once_its_scores_are_stored(either):
    job = ingest(either.database, upload=Attachment("set.zip", zip_of(corpus_files(2))))
    assert (job.corpus, job.stored) == ("set", 6)
    assert either.rows("SELECT count(*) FROM scores WHERE period = 'Modern'") == [(2,)]
    assert either.rows("SELECT count(*) FROM job_files") == [(0,)]


def test_files_are_recorded_in_their_order_although_threads_store_them(either, tmp_path):
    paths = [f"{number:03}.krn" for number in range(300)]
    submit(either.database, write_folder(tmp_path / "s", dict.fromkeys(paths, ONE)))
    run_next(either.database)
    assert either.rows("SELECT path FROM job_items ORDER BY id") == [(path,) for path in paths]
    assert either.rows("SELECT count(*) FROM job_items WHERE task_id IS NULL OR size = 0") == [(0,)]


@on_sqlite
def test_a_family_that_fails_on_one_score_spares_the_rest_of_its_batch(either, folder):
    write_folder(folder, {"short.krn": b"**kern\n4c\n*-\n"})
    family("own", {"own_pitch": "The second pitch."})(lambda score: score.notes["midi"][1])
    try:
        assert tally(ingest(either.database, folder)) == (2, 0, 0, 1)
    finally:
        registry.unregister("own")
    ((path, reason),) = either.rows("SELECT path, reason FROM failures")
    assert path == "short.krn" and "the family 'own' failed" in reason
