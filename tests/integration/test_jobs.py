"""Tasks, fairness, cancelling and retrying."""

import pytest
from sqlalchemy import text

from scorestyle.errors import ConflictError
from scorestyle.jobs import runs
from scorestyle.jobs.bodies import MAX_ATTEMPTS, run_task
from scorestyle.jobs.following import follow_job
from scorestyle.jobs.listing import list_files
from scorestyle.jobs.records import cancel_job
from scorestyle.jobs.schedule import queue_due_crawls
from scorestyle.jobs.submitting import retry_job, submit_ingest, submit_job
from scorestyle.store.jobs import list_omissions
from scorestyle.store.tasks import LIST_FILES, Sweeper, mark_sent, unsent_tasks
from scorestyle.store.turns import reserve_turn
from scorestyle.workflows.subscriptions import MAX_CRAWLS, subscribe
from tests.support.api import BROKEN
from tests.support.cluster import Cluster, counts
from tests.support.corpus import corpus_files, kern_piece, write_folder
from tests.support.inline import ingest, run_next, submit, work_off

PRELUDE = kern_piece("prelude", 99, 20)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("large"), corpus_files(20, chords=12))


@pytest.fixture
def sqlite(tmp_path):
    with Cluster(tmp_path) as cluster:
        yield cluster


def call(cluster, function, *arguments, **options):
    with cluster.database.write() as connection:
        return function(connection, *arguments, **options)


def execute(cluster, statement):
    call(cluster, lambda connection: connection.execute(text(statement)))


def all_stored(count):
    others = {"duplicates": 0, "skipped": 0, "failed": 0}
    return {"state": "done", "found": count, "stored": count, **others}


def test_a_small_job_does_not_wait_for_a_large_one(sqlite, large, tmp_path):
    submit(sqlite.database, large)
    run_next(sqlite.database)
    small = submit(sqlite.database, write_folder(tmp_path / "s", {"s.krn": PRELUDE}))
    while sqlite.job(small)["state"] != "done":
        run_next(sqlite.database)
    assert sqlite.job(1)["pending"] > 0


def test_only_one_model_is_fitted_at_a_time_and_ingestion_passes_it(either, large):
    for kind in ("train", "evaluate"):
        call(either, submit_job, kind, description="", request={})
    ingestion = submit(either.database, large)
    sent = call(either, mark_sent, call(either, unsent_tasks))
    assert [task.job_id for task in sent] == [1, ingestion]
    assert call(either, unsent_tasks) == call(either, mark_sent, sent) == []
    call(either, cancel_job, 1)
    assert [task.job_id for task in call(either, unsent_tasks)] == [2]


def test_only_a_task_s_latest_run_writes(either, large):
    job = submit(either.database, large)
    first = runs.start_run(either.database, job, 1, is_retry=False)
    assert runs.start_run(either.database, job, 1, is_retry=False) is None
    assert runs.start_run(either.database, job, 1, is_retry=True).attempt == 2
    with pytest.raises(runs.Superseded):
        list_files(first)
    assert either.job(job)["found"] == 0


def test_the_sweep_resends_what_is_silent_and_not_what_is_held_or_queued(either, large):
    held, silent, queued = (submit(either.database, large) for _ in range(3))
    for job in (held, silent):
        runs.start_run(either.database, job, job, is_retry=False)
    execute(either, "UPDATE job_tasks SET seen_at = 1")
    sweeper = Sweeper(either.database)

    def lost_after(seconds, empty_queues=()):
        sweeper.sweep([held], empty_queues, now=seconds)
        return [task.job_id for task in call(either, unsent_tasks)]

    assert lost_after(0) == []  # just started, so the others get time for their heartbeats
    assert lost_after(4) == [silent]
    assert lost_after(6, [LIST_FILES]) == [silent, queued]


def test_a_task_that_keeps_dying_fails_its_job(sqlite, large):
    job = submit(sqlite.database, large)
    execute(sqlite, f"UPDATE job_tasks SET attempts = {MAX_ATTEMPTS}")
    run_task(sqlite.database, job, 1)
    assert sqlite.job(job)["error"] == f"its process died {MAX_ATTEMPTS} times"


def test_a_cancelled_job_keeps_what_it_stored_and_a_retry_does_the_rest(either, large):
    job = submit(either.database, large)
    while not either.job(job)["stored"]:
        run_next(either.database)
    cancelled = call(either, cancel_job, job)
    work_off(either.database)
    assert cancelled.stored + cancelled.skipped == cancelled.found == 60
    assert cancelled.summary.endswith(f"of 60: {cancelled.skipped} not reached")
    assert either.rows("SELECT count(*) FROM scores") == [(cancelled.stored,)]
    call(either, retry_job, job)
    work_off(either.database)
    assert counts(either.job(job)) == all_stored(60)
    for action in (cancel_job, retry_job):
        with pytest.raises(ConflictError):
            call(either, action, job)


def test_a_retry_walks_a_source_that_had_failed_and_counts_nothing_twice(either, tmp_path):
    early = write_folder(tmp_path / "early", corpus_files(1, chords=12) | {"a.pdf": b"%PDF-"})
    job = ingest(either.database, early, tmp_path / "late", corpus="c").job
    write_folder(tmp_path / "late", {"late.krn": PRELUDE})
    call(either, retry_job, job)
    work_off(either.database)
    assert counts(either.job(job)) == all_stored(4) | {"found": 5, "skipped": 1}


def test_a_retry_reads_the_mended_file_and_keeps_the_others_counts(either, tmp_path):
    files = corpus_files(1, chords=12) | {"mended.krn": BROKEN, "gone.krn": BROKEN + b"\n"}
    folder = write_folder(tmp_path / "s", files)
    job = ingest(either.database, folder).job
    write_folder(folder, {"mended.krn": PRELUDE, "new.krn": kern_piece("chorale", 98, 12)})
    (folder / "gone.krn").unlink()
    call(either, retry_job, job)
    work_off(either.database)
    assert counts(either.job(job)) == all_stored(4) | {"found": 5, "failed": 1}
    assert either.rows("SELECT path FROM failures") == [("gone.krn",)]


def test_every_file_is_accounted_for_and_the_job_says_why(sqlite, tmp_path):
    files = {"a.krn": PRELUDE, "b.pdf": b"%PDF-1.4", "c.sib": b"\x0fSIBELIUS", "d.krn": BROKEN}
    folder = write_folder(tmp_path / "s", files)
    ingest(sqlite.database, folder)
    job = ingest(sqlite.database, folder)
    assert job.state == "done"
    assert job.summary == "0 stored of 4: 1 already in the corpus, 2 skipped, 1 failed"
    skipped = call(sqlite, list_omissions, job.job, "skipped")
    assert [file.path for file in skipped] == ["b.pdf", "c.sib"]
    assert all(
        any(f.path in notice and f.reason in notice for notice in job.notices) for f in skipped
    )


def test_a_job_whose_files_all_failed_has_failed(sqlite, tmp_path):
    job = ingest(sqlite.database, write_folder(tmp_path / "s", {"a.krn": BROKEN}))
    assert job.state == "failed" and "a.krn" in job.error


@pytest.mark.parametrize("table", ["contents", "entries"])
def test_a_missing_column_fails_the_job_at_once(either, tmp_path, table):
    column = {"contents": "data", "entries": "given_labels"}[table]
    execute(either, f"ALTER TABLE {table} RENAME COLUMN {column} TO other")
    sources = [str(write_folder(tmp_path / "s", {"a.krn": PRELUDE}))]
    job = follow_job(either.database, lambda connection: submit_ingest(connection, sources))
    assert job.state == "failed" and "cannot use the database" in job.error
    assert column in job.error


def test_local_processes_set_aside_files_that_kill_them(tmp_path):
    files = {"a.krn": PRELUDE, "kill.krn": b"!!kill\n"}
    with Cluster(tmp_path, faulty_reader=True) as cluster:
        job = cluster.json("ingest", write_folder(tmp_path / "s", files), "-j", 1, status=1)
        assert (job["stored"], job["failed"]) == (1, 1)
        assert cluster.rows("SELECT path FROM failures WHERE reason LIKE 'set aside%'") == [
            ("kill.krn",)
        ]


def test_a_source_is_crawled_when_due_and_not_while_its_last_crawl_runs(either, large):
    call(either, subscribe, str(large), every_seconds=3600)
    assert call(either, queue_due_crawls) == [1]
    call(either, subscribe, str(large), every_seconds=60)  # due again at once
    assert call(either, queue_due_crawls) == []
    call(either, cancel_job, 1)
    assert call(either, queue_due_crawls) == [2]
    call(either, cancel_job, 2)
    assert call(either, queue_due_crawls) == []


def test_due_crawls_leave_room_for_other_jobs(sqlite, large):
    for number in range(MAX_CRAWLS + 1):
        call(sqlite, subscribe, str(large), every_seconds=3600, corpus=str(number))
    assert len(call(sqlite, queue_due_crawls)) == MAX_CRAWLS
    call(sqlite, cancel_job, 1)
    assert call(sqlite, queue_due_crawls) == [MAX_CRAWLS + 1]


def test_turns_at_a_host_are_spaced_across_transactions(either):
    waits = [call(either, reserve_turn, name, 1000) for name in ("a", "a", "b", "a")]
    assert [round(wait, -3) for wait in waits] == [0, 1000, 0, 2000]
