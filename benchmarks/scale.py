"""The product at 2,500 and at 25,000 scores: ``python -m benchmarks.scale [--postgres]``."""

import argparse
import math
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import quote

import scorestyle
from benchmarks.common import corpus_files, print_table
from benchmarks.filling import fill
from benchmarks.throughput import cpu_seconds
from benchmarks.timing import Cost, command_cost
from benchmarks.variations import varied, write_varied_corpus
from scorestyle.settings import Settings
from tests.support.api import client_for
from tests.support.cluster import Cluster
from tests.support.servers import Postgres

Figures = dict[str, Cost]

#: How many scores are really ingested. All others are copies of these.
INGESTED = 500
PARTS = ("browse", "transfer", "notes", "curate", "page")
#: The first is in a few scores, and the second in most, many times over.
RARE_MOTIF, COMMON_MOTIF = "G4 E4 F#4 Bb4 A4", "G4 A4 B4 C5"
FIND = f"find?melody={quote(RARE_MOTIF)}"
SQL_EXAMPLE = (
    "SELECT period, median(k_chromaticism) FROM scores JOIN features_key ON score_id = id"
    " GROUP BY period"
)
LISTS = (
    "scores",
    "scores?offset=2400",
    "scores?q=Haydn+quartet+2",
    "scores?composer=haydn&where=format=kern",
    "scores/1200?family=all",
    "labels",
    "corpora",
    "jobs",
    "models",
    "map",
    "scores/1200/similar",
    "scores/1200/analysis",
    FIND,
)
VIEWS = ("", "corpus", "scores/1200", FIND, "jobs", "models")
IS_SHOWN = "() => document.querySelector('main h1') && !document.querySelector('main .waiting')"
MILLISECONDS_WHEN_PAINTED = """() => new Promise(
  (done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"""


def measure(cluster: Cluster, postgres: Postgres | None, parts: list[str], turn: int) -> Figures:
    """Return each figure of the library as it now is. ``turn`` picks scores not yet changed."""
    _, kern = next(corpus_files("composers19"))
    probe = cluster.folder / f"probe-{turn}.krn"
    probe.write_bytes(varied(kern, turn + 1))
    first_id, out = 1000 + 10 * turn, cluster.folder / "out"
    out.mkdir()
    commands = {
        "browse": {
            "`corpora`": ["corpora"],
            "`sql`, a median by period": ["sql", SQL_EXAMPLE],
            "`similar`": ["similar", probe],
            "`find`, a rare motif": ["find", RARE_MOTIF],
            "`find`, a common one, 50 matches": ["find", COMMON_MOTIF, "--limit", 50],
            "`find`, a common one, all matches": ["find", COMMON_MOTIF],
        },
        "curate": {
            "`label`, one score's composer": ["label", first_id, "composer=Anonymous"],
            "`label`, 500 scores": ["label", "--corpus", "copy-1", f"checked={turn}"],
            "`remove`, one score": ["remove", first_id + 1, "--yes"],
            "`remove`, 500 scores": ["remove", "--corpus", f"copy-{3 + turn}", "--yes"],
            "`ingest` of one more score": ["ingest", probe],
        },
        "transfer": {
            "`export` as CSV": ["export", out / "features.csv"],
            "`export --family all` as Parquet": ["export", out / "all.parquet", "--family", "all"],
            "`export --scores`": ["export", out / "scores", "--scores"],
            "`backup`": ["backup", out / "library.backup"],
        },
        "notes": {"`export --notes` as Parquet": ["export", out / "notes.parquet", "--notes"]},
    }
    servers = [postgres.process.pid] if postgres else []

    def run(library: Cluster, *arguments: object) -> Cost:
        before = cpu_seconds(*servers)
        cost = command_cost(library.env, *arguments)
        return replace(cost, cpu_s=cost.cpu_s + cpu_seconds(*servers) - before)

    figures = {
        name: run(cluster, *arguments)
        for part in parts
        for name, arguments in commands.get(part, {}).items()
    }
    if "transfer" in parts:
        with Cluster(out, database_url=postgres.new_database() if postgres else "") as target:
            figures["`restore`"] = run(target, "restore", out / "library.backup")
    shutil.rmtree(out)
    if {"browse", "curate"} & set(parts):
        settings = cluster.database.settings
        figures |= in_child(time_requests, settings, first_id + 2, servers)
        figures |= in_child(time_python, settings, probe, first_id + 4, servers)
    if "page" in parts:
        figures |= time_views(cluster.serve() + "/")
        cluster.services.pop().kill()  # or it would take part in later jobs
    return figures


def time_requests(settings: Settings, score_id: int, servers: list[int]) -> Figures:
    """Time each request once, in order, in a server that has only just started."""
    client = client_for(settings)
    client.application.extensions["scorestyle"].preload()  # as `serve` does

    def send(method: str, route: str, body: dict | None = None) -> None:
        response = client.open(f"/api/v1/{route}", method=method, json=body)
        assert response.status_code == 200, response.text

    correction = {"labels": {"work": "Opus 1"}}
    calls = {f"`GET /{route}`": partial(send, "GET", route) for route in LISTS} | {
        "`PATCH /scores/ID`": partial(send, "PATCH", f"scores/{score_id}", correction),
        "`DELETE /scores/ID`": partial(send, "DELETE", f"scores/{score_id + 1}"),
        "`GET /map` after those": partial(send, "GET", "map"),
    }
    return time_calls(calls, servers)


def time_python(settings: Settings, probe: Path, score_id: int, servers: list[int]) -> Figures:
    """Time each method once, in a program that has already opened the library."""
    with scorestyle.Library(settings.home, database_url=settings.database_url) as library:
        library.query("SELECT 1")
        calls = {
            "`Library.scores`, a search": partial(library.scores, search="Haydn quartet 2"),
            "`Library.find`, a rare motif": partial(library.find, RARE_MOTIF),
            "`Library.similar`": partial(library.similar, probe),
            "`Library.label`": partial(library.label, score_id, composer="Anonymous"),
            "`Library.remove`": partial(library.remove, score_id + 1),
        }
        return time_calls(calls, servers)


def time_calls(calls: dict[str, Callable[[], object]], servers: list[int]) -> Figures:
    figures = {}
    for name, call in calls.items():
        served, cpu, wall = cpu_seconds(*servers), time.process_time(), time.perf_counter()
        call()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        figures[name] = Cost(wall, cpu + cpu_seconds(*servers) - served, math.nan)
    return figures


def time_views(site: str) -> Figures:
    """Load each view in a new tab of Chromium, until nothing in it waits and it is painted."""
    from playwright.sync_api import sync_playwright

    figures = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for view in VIEWS:
            page = browser.new_page()
            page.goto(f"{site}#/{view}")
            page.wait_for_function(IS_SHOWN)
            painted_s = page.evaluate(MILLISECONDS_WHEN_PAINTED) / 1000
            figures[f"page view `#/{view}`"] = Cost(painted_s, math.nan, math.nan)
            page.close()
    return figures


def in_child(function, *arguments):
    """Keep this process small, since a command's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def disk_bytes(cluster: Cluster) -> int:
    if cluster.database.settings.database_url:
        return cluster.rows("SELECT pg_database_size(current_database())")[0][0]
    return cluster.database.settings.sqlite_file.stat().st_size


def shown(cost: Cost) -> str:
    figures = {
        "{:.2f} s CPU": cost.cpu_s,
        "{:.2f} s wall": cost.wall_s,
        "{:.0f} MB": cost.largest_process_mb,
    }
    return ", ".join(form.format(value) for form, value in figures.items() if not math.isnan(value))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="in place of SQLite")
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_500, 25_000])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a new folder in which the library stays")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(Postgres(durable=True)) if options.postgres else None
        url = postgres.new_database() if postgres else ""
        cluster = stack.enter_context(Cluster(folder, database_url=url))
        source = in_child(write_varied_corpus, folder / "varied.zip", INGESTED)
        print(f"`ingest` of {INGESTED}:", shown(command_cost(cluster.env, "ingest", source)))
        results = []
        for turn, scores in enumerate(options.sizes):
            writing_s = in_child(fill, cluster.database.settings, "varied", scores)
            print(
                f"{scores:,} scores: {disk_bytes(cluster) / scores / 1000:.0f} kB each;",
                f"storing one's features takes {1000 * writing_s:.2f} ms CPU",
                flush=True,
            )
            results.append(measure(cluster, postgres, sorted(options.parts, key=PARTS.index), turn))
    print_table(
        ["what", *(f"{scores:,} scores" for scores in options.sizes)],
        ([name, *(shown(figures[name]) for figures in results)] for name in results[0]),
    )


if __name__ == "__main__":
    main()
