"""The bodies of training and evaluation jobs. A user or the schedule asks for a training."""

from sqlalchemy import Connection

from scorestyle.errors import LearningError
from scorestyle.jobs.runs import Run
from scorestyle.store.jobs import end_job
from scorestyle.store.models import ModelRecord
from scorestyle.workflows.evaluate import Protocol, evaluate_plan
from scorestyle.workflows.plans import Plan, gather
from scorestyle.workflows.retrain import judge, store_decision
from scorestyle.workflows.train import fit_candidate, store_trained


def train_job(run: Run) -> None:
    """Fit and store a model. The job's result has its id and its state."""
    if run.scheduled:
        _train_on_schedule(run)
        return
    candidate = fit_candidate(gather(run.database, Plan.from_json(run.request)))
    with run.write() as connection:
        publish, pin = run.request["publish"], run.request["pin"]
        _end(connection, run, store_trained(connection, candidate, publish=publish, pin=pin))


def evaluate_job(run: Run) -> None:
    """Cross-validate. The job's result is the summary."""
    plan, protocol = Plan.from_json(run.request), Protocol(**run.request["protocol"])
    summary = evaluate_plan(run.database, plan, protocol, on_fold=run.report_progress).summary
    with run.write() as connection:
        notices = [summary["note"]] if summary["note"] else []
        end_job(connection, run.job_id, "done", result=summary, notices=notices)


def _train_on_schedule(run: Run) -> None:
    try:
        decision = judge(run.database, run.request)
    except LearningError as error:  # a library that is still small is no failure
        with run.write() as connection:
            end_job(connection, run.job_id, "done", notices=[f"no model was fitted: {error}"])
        return
    with run.write() as connection:
        _end(connection, run, store_decision(connection, decision))


def _end(connection: Connection, run: Run, model: ModelRecord) -> None:
    notice = f"model {model.id} {model.state}" + (f": {model.note}" if model.note else "")
    result = {"model": model.id, "state": model.state}
    end_job(connection, run.job_id, "done", result=result, notices=[notice])
