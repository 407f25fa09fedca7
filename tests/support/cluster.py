"""A deployment with a direct view of its database."""

import os
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import text

from scorestyle.errors import UnavailableError
from scorestyle.jobs.broker import celery_app, celery_name
from scorestyle.jobs.records import get_job
from scorestyle.settings import load_settings
from scorestyle.store.database import Database
from tests.support.processes import Deployment, wait_until

COUNTS = ("state", "found", "stored", "duplicates", "skipped", "failed")


def counts(job):
    return {name: job[name] for name in COUNTS}


class Cluster(Deployment):
    def __init__(self, folder, *, faulty_reader=False, spawning=False, **settings):
        super().__init__(folder, **settings)
        if patches := "faulty_reader" if faulty_reader else spawning and "spawning":
            self.env["PYTHONPATH"] = str(Path(__file__).with_name(patches))
        with patch.dict(os.environ, self.env, clear=True):
            self.database = Database(load_settings())

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self.database.close()

    def rows(self, query):
        with self.database.read() as connection:
            return [tuple(row) for row in connection.execute(text(query))]

    def job(self, job_id):
        with self.database.read() as connection:
            return vars(get_job(connection, job_id))

    def wait_for_job(self, job_id, condition=lambda job: job["finished_at"], seconds=120):
        def reached():
            try:
                job = self.job(job_id)
            except UnavailableError:
                return None
            return condition(job) and job

        return wait_until(reached, seconds)

    def double_messages(self):
        """Send every unfinished task twice more, and return how many there were."""
        app = celery_app(self.database.settings)
        tasks = self.rows("SELECT name, job_id, id FROM job_tasks")
        for name, job_id, task_id in tasks * 2:
            app.send_task(
                celery_name(name), kwargs={"job_id": job_id, "task_id": task_id}, retry=True
            )
        return len(tasks)

    def wait_for_rows(self, query):
        return wait_until(lambda: self.rows(query), pause=0.2)

    def contents(self):
        """Return all that ingestion stores, without the ids, which depend on timing."""
        columns = "corpus, path, title, composer, period, work, format, note_count, sha256"
        scores = self.rows(
            f"SELECT {columns}, features.* FROM scores JOIN features ON score_id = id"
        )
        failures = self.rows("SELECT DISTINCT path, reason FROM failures")
        return sorted(row[:9] + row[10:] for row in scores), sorted(failures)
