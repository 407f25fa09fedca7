"""A log line for each request, and Prometheus's figures."""

import logging
import os
import time
from collections.abc import Iterator
from http import HTTPMethod

from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram
from prometheus_client import generate_latest as exposition
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from scorestyle.errors import UnavailableError
from scorestyle.store.jobs import count_jobs, count_pending
from scorestyle.store.schema.jobs import ACTIVE_STATES
from scorestyle.store.scores import count_scores
from scorestyle.store.selection import Selection
from scorestyle_api.guards import PROBES
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint

_JOB_STATES = (*ACTIVE_STATES, "done", "failed", "cancelled")

logger = logging.getLogger("scorestyle.api")


class StoreCollector(Collector):
    """Figures from the database, the same whichever process is asked."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        up = GaugeMetricFamily("scorestyle_database_up", "Whether the database answers")
        try:
            with resources.database.read() as connection:
                states, pending = count_jobs(connection), count_pending(connection)
                stored = count_scores(connection, Selection())
        except UnavailableError:
            up.add_metric([], 0)
        else:
            up.add_metric([], 1)
            jobs = GaugeMetricFamily("scorestyle_jobs", "Jobs in each state", labels=["state"])
            for state in _JOB_STATES:
                jobs.add_metric([state], states.get(state, 0))
            yield jobs
            yield GaugeMetricFamily("scorestyle_pending_scores", "Scores yet to be read", pending)
            yield GaugeMetricFamily("scorestyle_stored_scores", "Scores in all corpora", stored)
        yield up


def install(app: Flask) -> None:
    """Count and log requests, and serve ``/metrics``."""
    registry = CollectorRegistry()
    # Under gunicorn each process counts in a file of this folder, and the files are added up.
    is_forked = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    if is_forked:
        MultiProcessCollector(registry)
    registry.register(StoreCollector())
    own = None if is_forked else registry
    requests = Counter(
        "scorestyle_http_requests", "Requests answered", ["method", "route", "status"], registry=own
    )
    durations = Histogram(
        "scorestyle_http_request_seconds", "Time to answer", ["method", "route"], registry=own
    )

    @app.before_request
    def start_clock() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        seconds = time.perf_counter() - g.started
        # Only our own words, never the client's: those are unbounded and may hold a secret.
        method = request.method if request.method in HTTPMethod.__members__ else "other"
        route = request.url_rule.rule if request.url_rule else "other"
        requests.labels(method, route, response.status_code).inc()
        durations.labels(method, route).observe(seconds)
        is_routine = route in PROBES or request.endpoint == "static"
        if response.status_code >= 400 or not is_routine:
            ids = {k: v for k, v in (request.view_args or {}).items() if isinstance(v, int)}
            facts = {"method": method, "route": route, **ids, "status": response.status_code}
            facts |= {"ms": round(1000 * seconds, 1), "client": request.remote_addr}
            logger.info("request", extra=facts)
        return response

    blueprint = Blueprint("metrics", __name__, tag="Operation")
    responses = {200: {"description": "Prometheus's text", "content": {"text/plain": {}}}}

    @blueprint.get("/metrics")
    @blueprint.doc(responses=responses)
    def metrics() -> Response:
        """Give Prometheus the counts of requests, jobs and scores."""
        return Response(exposition(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)

    app.register_blueprint(blueprint)
