"""The product at 2,500 and at 25,000 scores: ``python -m benchmarks.scale [--postgres]``."""

import argparse
import math
import os
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from benchmarks.common import corpus_files, print_table
from benchmarks.filling import fill
from benchmarks.timing import Cost, command_cost
from benchmarks.variations import varied, write_varied_corpus
from scorestyle.settings import Settings
from tests.support.api import client_for
from tests.support.cluster import Cluster
from tests.support.servers import Postgres

Figures = dict[str, Cost]

#: How many scores are really ingested. All others are copies of these.
INGESTED = 500
PARTS = ("browse", "curate", "transfer", "notes", "study", "page")
MOTIF = "G4 E4 F#4 Bb4 A4"
SQL_EXAMPLE = (
    "SELECT period, median(k_chromaticism) FROM scores JOIN features_key ON score_id = id"
    " GROUP BY period"
)
LISTS = (
    "scores",
    "scores?offset=2400",
    "scores?q=Haydn+quartet+2",
    "scores?composer=haydn&where=format=kern",
    "scores/2000?family=all",
    "labels",
    "corpora",
    "jobs",
    "models",
    "map",
    "scores/2000/similar",
    "scores/2000/analysis",
    f"find?melody={MOTIF.replace('#', '%23')}",
)
VIEWS = ("", "corpus", "scores/2000", "jobs", "models")
IS_SHOWN = "() => document.querySelector('main h1') && !document.querySelector('main .waiting')"
MILLISECONDS_WHEN_PAINTED = """() => new Promise(
  (done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))"""


def measure(cluster: Cluster, postgres: Postgres | None, parts: list[str], turn: int) -> Figures:
    """Return each figure of the library as it now is. ``turn`` picks scores not yet changed."""
    row, kern = next(corpus_files("composers19"))
    probe = cluster.folder / f"probe-{turn}.krn"
    probe.write_bytes(varied(kern, turn + 1))
    first_id, out = 1000 + 10 * turn, cluster.folder / "out"
    out.mkdir()
    commands = {
        "browse": {
            "`corpora`": ["corpora"],
            "`sql`, a median by period": ["sql", SQL_EXAMPLE],
            "`similar`": ["similar", probe],
            "`find`": ["find", MOTIF, "--limit", 50],
        },
        "curate": {
            "`label`, one score's composer": ["label", first_id, "composer=Anonymous"],
            "`label`, 500 scores": ["label", "--corpus", "copy-1", f"checked={turn}"],
            "`remove`, one score": ["remove", first_id + 1, "--yes"],
            "`ingest` of one more score": ["ingest", probe],
        },
        "transfer": {
            "`export` as CSV": ["export", out / "features.csv"],
            "`export --family all` as Parquet": ["export", out / "all.parquet", "--family", "all"],
            "`export --scores`": ["export", out / "scores", "--scores"],
            "`backup`": ["backup", out / "library.backup"],
        },
        "notes": {"`export --notes` as Parquet": ["export", out / "notes.parquet", "--notes"]},
        "study": {
            "`verify`": ["verify", probe, "--composer", row["composer"]],
            "`train`": ["train", "--target", "composer"],
            "`report`": ["report", out / "report.html", "--target", "composer"],
        },
    }
    server = postgres.process.pid if postgres else None

    def run(library: Cluster, *arguments: object) -> Cost:
        before = server_cpu_s(server)
        cost = command_cost(library.env, *arguments)
        return replace(cost, cpu_s=cost.cpu_s + server_cpu_s(server) - before)

    figures = {
        name: run(cluster, *arguments)
        for part in parts
        for name, arguments in commands.get(part, {}).items()
    }
    if "transfer" in parts:
        with Cluster(out, database_url=postgres.new_database() if postgres else "") as target:
            figures["`restore`"] = run(target, "restore", out / "library.backup")
            if "curate" in parts:
                removal = ["remove", "--corpus", "copy-1", "--yes"]
                figures["`remove`, 500 scores"] = run(target, *removal)
    shutil.rmtree(out)
    requests = [("GET", route, None) for route in LISTS] * ("browse" in parts)
    if "curate" in parts:
        requests += [("PATCH", f"scores/{first_id + 2}", {"labels": {"work": "Opus 1"}})]
        requests += [("DELETE", f"scores/{first_id + 3}", None)]
    figures |= in_child(time_requests, cluster.database.settings, requests, server)
    return figures | (time_views(cluster.serve() + "/") if "page" in parts else {})


def time_requests(settings: Settings, requests: list[tuple], server: int | None) -> Figures:
    """Time each request once, in order, in a server that has only just started."""
    client, figures = client_for(settings), {}
    client.application.extensions["scorestyle"].preload()  # as `serve` does
    for method, route, body in requests:
        wall, cpu = time.perf_counter(), time.process_time() + server_cpu_s(server)
        response = client.open(f"/api/v1/{route}", method=method, json=body)
        assert response.status_code == 200, response.text
        name = f"`{method} /{route if method == 'GET' else 'scores/ID'}`"
        cpu = time.process_time() + server_cpu_s(server) - cpu
        figures[name] = Cost(time.perf_counter() - wall, cpu, math.nan)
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


def server_cpu_s(server: int | None) -> float:
    """Return the CPU seconds of a Postgres server's processes, living and ended; Linux only."""
    ticks = 0
    for file in Path("/proc").glob("[0-9]*/stat") if server else ():
        with suppress(OSError):  # it has just ended
            fields = file.read_text().rpartition(")")[2].split()
            if server in (int(file.parent.name), int(fields[1])):
                ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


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
            results.append(measure(cluster, postgres, options.parts, turn))
    print_table(
        ["what", *(f"{scores:,} scores" for scores in options.sizes)],
        ([name, *(shown(figures[name]) for figures in results)] for name in results[0]),
    )


if __name__ == "__main__":
    main()
