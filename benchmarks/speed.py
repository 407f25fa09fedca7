"""Every interface's speed beside its peer, in one run: ``python -m benchmarks.speed [PART...]``."""

import argparse
import compileall
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx

from benchmarks.common import print_table
from benchmarks.long_scores import SUFFIXES, write_long_score
from benchmarks.samples import Collection, Samples
from benchmarks.timing import command_cost, cost_of, seconds
from scorestyle.jobs.broker import any_worker_answers
from scorestyle.score.limits import MAX_NOTES
from tests.support.cluster import Cluster
from tests.support.processes import wait_until
from tests.support.servers import Postgres, Redis

KINDS = ("kern", "MusicXML")
#: Of ``panorama``, for the comparison of deployments.
QUEUE_SHARE = 0.1
_MUSIC21_PARSE = "import sys, music21; music21.converter.parse(sys.argv[1], forceSource=True)"


class Row(NamedTuple):
    what: str
    target: str
    measured: str
    worst: str = ""


#: The peer's seconds and ours for one score of a collection, on average; None without a sample.
Race = Callable[[Collection], tuple[float, float] | None]


def _compare(what: str, target: float, collections: list[Collection], race: Race) -> Row:
    """Weigh each collection by its number of scores, as a run over the whole corpus would."""
    results = [(each, *times) for each in collections if (times := race(each))]
    ratios = {each.name: theirs / ours for each, theirs, ours in results}
    mean = sum(each.size * theirs for each, theirs, _ in results) / sum(
        each.size * ours for each, _, ours in results
    )
    worst = min(ratios, key=ratios.get)

    def shown(ratio: float) -> str:
        return _judged(f"{ratio:.{0 if target > 10 else 1}f}×", ratio >= target)

    print(
        what, *(f"{name} {ratio:.3g}" for name, ratio in ratios.items()), sep="; ", file=sys.stderr
    )
    return Row(
        what, f"{target}×", shown(mean), f"{shown(ratios[worst])} `{worst}`" * (len(ratios) > 1)
    )


def _judged(figure: str, is_met: bool) -> str:
    return figure if is_met else f"**{figure}**"


def _own_cpu_s(
    work: str, earlier: list[Path], paths: list[Path], env: Mapping[str, str] | None = None
) -> float:
    command = [sys.executable, "-m", "benchmarks.own_timer", work, *earlier, "--", *paths]
    return float(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)


def _deployment(samples: Samples, **settings: object) -> Cluster:
    """Return a deployment on an empty, migrated database."""
    cluster = Cluster(tempfile.mkdtemp(dir=samples.folder), **settings)
    cluster.database.ensure_schema()
    return cluster


def _in_process(
    samples: Samples, work: str, peer: str = "music21-thesis", env: Mapping[str, str] | None = None
) -> Race:
    def race(collection: Collection) -> tuple[float, float] | None:
        if not (sample := samples.timed(collection, peer)):
            return None
        earlier = [path for path in collection.paths if path not in sample][
            -len(collection.paths) // 4 :
        ]
        ours = median(_own_cpu_s(work, earlier, list(sample), env) for _ in range(3))
        return sum(sample.values()) / len(sample), ours / len(sample)

    return race


def features(samples: Samples) -> Iterator[Row]:
    race = _in_process(samples, "thesis")
    for kind, target in zip(KINDS, (400, 200), strict=True):
        yield _compare(
            f"Reading plus the 117 features, {kind}", target, samples.of_kind(kind), race
        )


def all_features(samples: Samples) -> Iterator[Row]:
    race = _in_process(samples, "all", "musif")
    for kind in KINDS:
        what = f"Reading plus all named features, against musif, {kind}"
        yield _compare(what, 300, samples.of_kind(kind), race)


def interfaces(samples: Samples) -> Iterator[Row]:
    """The same work as people call for it, held to the targets of the work itself."""
    env = _deployment(samples).env
    for work, what, targets in (
        ("python-features", "`scorestyle.features`", (400, 200)),
        ("command-features", "The command `features`", (400, 200)),
        ("python-classify", "`scorestyle.classify`", (50, 50)),
        ("command-classify", "The command `classify`", (50, 50)),
    ):
        race = _in_process(samples, work, env=env)
        for kind, target in zip(KINDS, targets, strict=True):
            yield _compare(f"{what}, {kind}", target, samples.of_kind(kind), race)


def api(samples: Samples) -> Iterator[Row]:
    with (
        _deployment(samples) as cluster,
        httpx.Client(base_url=cluster.serve(), timeout=120, trust_env=False) as client,
    ):

        def classify(path: Path) -> httpx.Response:
            return client.post("/api/v1/classify", files={"file": (path.name, path.read_bytes())})

        def race(collection: Collection) -> tuple[float, float] | None:
            if not (sample := samples.timed(collection)):
                return None
            ours = [seconds(lambda p=p: classify(p).raise_for_status(), repeats=3) for p in sample]
            return sum(sample.values()) / len(sample), sum(ours) / len(sample)

        def race_on_features(collection: Collection) -> tuple[float, float] | None:
            if not (sample := samples.timed(collection)):
                return None
            files = [("file", (path.name, path.read_bytes())) for path in sample]
            ours = seconds(
                lambda: client.post("/api/v1/features", files=files).raise_for_status(), repeats=3
            )
            return sum(sample.values()) / len(sample), ours / len(sample)

        with ThreadPoolExecutor(32) as clients:  # also loads the models in every process
            answers = list(clients.map(classify, samples.chorales.paths * 8))
        for kind in KINDS:
            yield _compare(f"One API classification, {kind}", 50, samples.of_kind(kind), race)
        yield _compare("One API classification, a chorale", 30, [samples.chorales], race)
        for kind, target in zip(KINDS, (400, 200), strict=True):
            what = f"`POST /features`, {kind}"
            yield _compare(what, target, samples.of_kind(kind), race_on_features)
        errors = sum(answer.is_error for answer in answers)
        what = f"Errors in {len(answers)} requests from 32 clients"
        yield Row(what, "0", _judged(str(errors), not errors))


def cold_start(samples: Samples) -> Iterator[Row]:
    env = _deployment(samples).env

    def race(collection: Collection) -> tuple[float, float] | None:
        if not (sample := sorted(samples.timed(collection), key=collection.notes.get)):
            return None
        path = sample[(len(sample) - 1) // 2]
        ours = median(command_cost(env, "classify", path).wall_s for _ in range(3))
        return cost_of([sys.executable, "-c", _MUSIC21_PARSE, path]).wall_s, ours

    what = "Cold `classify`, against starting Python and parsing in music21"
    for kind in KINDS:
        yield _compare(f"{what}, {kind}", 1.5, samples.of_kind(kind), race)
    yield _compare(f"{what}, a chorale", 1.5, [samples.chorales], race)


def ingest(samples: Samples) -> Iterator[Row]:
    def race(collection: Collection) -> tuple[float, float] | None:
        if not (sample := samples.timed(collection)):
            return None
        notes, env = collection.notes, _deployment(samples).env
        # The peer's time is scaled by the notes from its sample to all the unpacked files.
        theirs = sum(sample.values()) / sum(map(notes.get, sample)) * sum(notes.values())
        ours = _own_cpu_s("ingest", samples.chorales.paths[:1], [collection.folder], env)
        return theirs / len(notes), ours / len(notes)

    for kind, target in zip(KINDS, (120, 80), strict=True):
        what = f"`ingest` per core, with all families, {kind}"
        yield _compare(what, target, samples.of_kind(kind), race)


def queue(samples: Samples) -> Iterator[Row]:
    source, env = samples.share(QUEUE_SHARE), _deployment(samples).env
    embedded, again = (command_cost(env, "ingest", source, "--jobs", 1).wall_s for _ in range(2))
    walls = []
    with Postgres(durable=True) as postgres:
        for workers in (1, 2):
            with (
                Redis() as redis,
                _deployment(
                    samples, database_url=postgres.new_database(), broker_url=redis.url
                ) as cluster,
            ):
                for _ in range(workers):
                    cluster.start("worker", "--concurrency", 1)
                wait_until(lambda: any_worker_answers(cluster.database.settings))
                time.sleep(3)  # the workers' children are still starting
                walls.append(command_cost(cluster.env, "ingest", source).wall_s)
    share, gain = embedded / walls[0], walls[0] / walls[1]
    yield Row(
        "`ingest` on Celery and Postgres, against embedded",
        "80%",
        _judged(f"{share:.0%}", share >= 0.8),
    )
    yield Row("Two workers, against one", "1.8×", _judged(f"{gain:.2f}×", gain >= 1.8))
    yield Row(
        "Ingesting unchanged files again, against the first time", "", f"{embedded / again:.0f}×"
    )


def memory(samples: Samples) -> Iterator[Row]:
    env = _deployment(samples).env
    for suffix in SUFFIXES:
        path = write_long_score(samples.folder / f"long{suffix}", MAX_NOTES)
        peak = command_cost(env, "classify", path).largest_process_mb
        path.unlink()
        what = f"`classify` of two million notes, {suffix}"
        yield Row(what, "under 600 MB", _judged(f"{peak:.0f} MB", peak < 600))


PARTS = {
    part.__name__.replace("_", "-"): part
    for part in (features, all_features, interfaces, api, cold_start, ingest, queue, memory)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=0, help="draws other samples")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for source in ("shared", "services"):  # as installing does, and has done for the peers
        compileall.compile_dir(Path(__file__).parents[1] / source, quiet=1)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Samples(Path(folder), options.seed)) as samples,
    ):
        rows = (row for part in options.parts or PARTS for row in PARTS[part](samples))
        print_table(["what", "target", "mean", "worst collection"], rows)


if __name__ == "__main__":
    main()
