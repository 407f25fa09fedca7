"""The benchmark corpora as datasets, with their profiles cached outside the checkout."""

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

import scorestyle
from benchmarks.common import corpus_files, corpus_zip
from scorestyle.errors import ScoreError
from scorestyle.extraction import extract_profile
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.labels.instrumentation import instrumentation_of
from scorestyle.learning.archive import pack, unpack
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.duplicates import find_duplicates, join_works
from scorestyle.reading import read_score

CACHE = user_cache_path("scorestyle") / "benchmarks"


Labels = dict[str, str]
_EXTRACTED = (*THESIS_FAMILIES, "style", "tokens", "fingerprint")


def load_dataset(corpus: str, target: str) -> Dataset:
    """Return a corpus labelled by a column of its ``labels.csv``."""
    return dataset_of(*load_corpus(corpus), target)


def dataset_of(rows: Sequence[Labels], profiles: Sequence[Profile], target: str) -> Dataset:
    """Return scores labelled by one column; duplicates share a work."""
    duplicates = find_duplicates([profile.fingerprint for profile in profiles])
    return Dataset(
        profiles,
        labels=column(rows, target),
        works=join_works(column(rows, "work").tolist(), duplicates),
        composers=column(rows, "composer"),
    )


def column(rows: Sequence[Labels], name: str) -> np.ndarray:
    """Return one label of every score; empty text where there is none."""
    return np.array([row.get(name, "") for row in rows])


@cache
def load_corpus(corpus: str) -> tuple[list[Labels], list[Profile]]:
    """Return the rows of a corpus's ``labels.csv``, each with its ``scoring``, and its profile.

    They are in the store's order, so that the folds are those of ``scorestyle evaluate``.
    """
    path = CACHE / f"{corpus}-{_version(corpus)}.safetensors"
    if not path.exists():
        scores = list(_extract(corpus))
        CACHE.mkdir(parents=True, exist_ok=True)
        for stale in CACHE.glob(f"{corpus}-*.safetensors"):
            stale.unlink(missing_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(pack({"scores": scores}))
        unfinished.replace(path)
    scores = unpack(path.read_bytes())["scores"]
    scores.sort(key=lambda score: score["row"]["path"])
    return [score["row"] for score in scores], [Profile(**score["profile"]) for score in scores]


def _extract(corpus: str) -> Iterator[dict[str, object]]:
    for row, data in corpus_files(corpus):
        try:
            score = read_score(data, row["path"])
        except ScoreError as error:
            print(f"left out {row['path']}: {error}", file=sys.stderr)
            continue
        profile = extract_profile(score, _EXTRACTED)
        yield {"row": row | {"scoring": instrumentation_of(score)}, "profile": vars(profile)}


def _version(corpus: str) -> str:
    """Return a digest of all that the profiles depend on: the archive and the code."""
    core = Path(scorestyle.__file__).parent
    digest = hashlib.sha256(corpus_zip(corpus).read_bytes())
    for source in sorted([*core.glob("reading/**/*.py"), *core.glob("extraction/**/*.py")]):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
