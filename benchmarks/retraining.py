"""What the scheduler does with small and narrow libraries, and what becomes of the answers.

Run with ``python -m benchmarks.retraining``. Each library is ingested into a temporary home.
"""

import csv
import io
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.common import corpus_files, print_table
from scorestyle.errors import ScoreError
from scorestyle.extraction import extract_profile
from scorestyle.jobs.following import follow_job
from scorestyle.jobs.records import Attachment
from scorestyle.jobs.submitting import submit_ingest
from scorestyle.labels.spellings import label_key
from scorestyle.learning.starter import starter_model
from scorestyle.reading import read_score
from scorestyle.settings import Settings
from scorestyle.store.database import Database
from scorestyle.workflows.classify import ModelRegistry, ServedModel
from scorestyle.workflows.retrain import due_retrainings, judge, store_decision
from tests.support.archives import zip_of

Scores = Sequence[tuple[dict[str, str], bytes]]

HEADER = ("library", "scores", "target", "decision", "music", "tested", "own answers")
HEADER_RIGHT = ("right: starter", "own model alone", "in use")
OUTSIDE_SCORES = 120
UNKNOWN_COMPOSERS = 12


def libraries(panorama: Scores) -> Iterator[tuple[str, Scores, Scores]]:
    """Yield each library's name, its scores, and further works by its composers."""
    works: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    for score in panorama:
        works[score[0]["composer"]][score[0]["work"] or score[0]["path"]].append(score)

    def divide(names: Sequence[str], count: int) -> tuple[Scores, Scores]:
        groups = [list(works[name].values()) for name in names]
        stored = [work[0] for group in groups for work in group[:count]]
        return stored, [work[0] for group in groups for work in group[count : count + 4]]

    three = [name for name in works if name.endswith(("Sebastian Bach", "Joseph Haydn", "Hummel"))]
    yield "Bach, Haydn, Hummel", *divide(three, 2)
    yield "`haydn-mozart`", list(corpus_files("haydn-mozart")), []
    known = {label_key("composer", name) for name in starter_model("composer").classes}
    unknown = [
        n for n in works if n and label_key("composer", n) not in known and len(works[n]) > 6
    ]
    chosen = sorted(unknown, key=lambda name: (-len(works[name]), name))[:UNKNOWN_COMPOSERS]
    yield f"{len(chosen)} composers new to the starter", *divide(chosen, 5)


def rows() -> Iterator[tuple[object, ...]]:
    """Yield a row for each library, target and kind of music."""
    panorama = list(corpus_files("panorama"))
    known = {label_key("composer", name) for name in starter_model("composer").classes}
    unseen = [score for score in list(corpus_files("periods"))[::2] if _is_unseen(*score)]
    for name, stored, further in libraries(panorama):
        others = known - {label_key("composer", row["composer"]) for row, _ in stored}
        outside = [s for s in panorama if label_key("composer", s[0]["composer"]) in others]
        music = {
            "its composers'": further,
            "others', seen": outside[:: len(outside) // OUTSIDE_SCORES],
            "others', unseen": [
                s for s in unseen if label_key("composer", s[0]["composer"]) in others
            ],
        }
        with (
            tempfile.TemporaryDirectory() as home,
            closing(Database(Settings(home=Path(home)))) as database,
        ):
            _ingest(database, stored)
            with database.read() as connection:
                due = due_retrainings(connection, everything=True)
            for each in (each for each in due if each.target != "year"):
                verdict = judge(database, each.request)
                with database.write() as connection:
                    model = store_decision(connection, verdict)
                registry = ModelRegistry(database)
                served = [registry.models(each.target, m) for m in ("starter", model.id, None)]
                for kind, scores in music.items():
                    if labelled := [score for score in scores if score[0][each.target]]:
                        shares = _shares([s[each.target] for s in served], each.target, labelled)
                        start = name, len(stored), each.target, model.state
                        yield *start, kind, *shares


def _is_unseen(row: dict[str, str], data: bytes) -> bool:
    starter = starter_model("period")
    profile = extract_profile(read_score(data, row["path"]), starter.reads)
    return not starter.answers([profile])[0].in_training


def _ingest(database: Database, scores: Scores) -> None:
    table = io.StringIO()
    labels = csv.DictWriter(table, ["path", "composer", "period", "work"], extrasaction="ignore")
    labels.writeheader()
    labels.writerows(row for row, _ in scores)
    files = {row["path"]: data for row, data in scores} | {"labels.csv": table.getvalue().encode()}
    upload = Attachment("library.zip", zip_of(files))
    follow_job(database, lambda connection: submit_ingest(connection, upload=upload))


def _shares(models: Sequence[ServedModel], target: str, scores: Scores) -> list[str]:
    """Return the number tested, how often the library's own model answers, and each accuracy."""
    wanted = frozenset().union(*(model.reads for model in models))
    tested, counts = 0, [0] * (1 + len(models))
    for row, data in scores:
        try:
            profile = extract_profile(read_score(data, row["path"]), wanted)
        except ScoreError:  # a few files of the corpus are malformed
            continue
        tested += 1
        answering = [model.answering(profile) for model in models]
        counts[0] += answering[-1].name != "starter"
        for at, model in enumerate(answering, 1):
            label = model.classifier.answers([profile])[0].label
            counts[at] += label_key(target, label) == label_key(target, row[target])
    return [str(tested), *(f"{count / tested:.0%}" for count in counts)]


if __name__ == "__main__":
    print_table(HEADER + HEADER_RIGHT, rows())
