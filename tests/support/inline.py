"""Working off jobs in the test's own process, one piece at a time."""

from scorestyle.jobs.bodies import run_task
from scorestyle.jobs.records import get_job
from scorestyle.jobs.submitting import submit_ingest
from scorestyle.store.tasks import unsent_tasks


def run_next(database):
    """Run the most urgent task, and return it; None if there is none."""
    with database.read() as connection:
        tasks = unsent_tasks(connection)
    for task in tasks:
        run_task(database, task.job_id, task.id)
        return task
    return None


def work_off(database):
    while run_next(database):
        pass


def submit(database, *sources, **options):
    with database.write() as connection:
        return submit_ingest(connection, [str(source) for source in sources], **options)


def ingest(database, *sources, **options):
    job_id = submit(database, *sources, **options)
    work_off(database)
    with database.read() as connection:
        return get_job(connection, job_id)
