"""Verification on ``panorama``, against contemporaries who are not in the library.

    python -m benchmarks.verification HOME [FOLD...]

HOME is a library that holds the corpus ``panorama``. Each fold hides a quarter of the composers
and a fifth of the others' works. The settings were chosen on folds 0 and 1. Every verdict is
written to HOME/verdicts.csv.
"""

import sys
import time
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import scorestyle

CONTEMPORARY_YEARS = 30
IMPOSTORS_PER_COMPOSER = 15


def hashed(names, buckets):
    return names.map(lambda name: zlib.crc32(name.encode()) % buckets)


def trials(library, fold):
    """Yield the verdicts for each composer of the wide test who keeps five works."""
    scores = library.scores("panorama").dropna(subset="composer")
    is_stranger, is_new = hashed(scores.composer, 4) == fold, hashed(scores.work, 5) == fold
    shown = scores[~is_stranger & ~is_new]
    library.label(scores.id, hidden="yes")
    library.label(shown.id, hidden="no")
    sizes = scores.groupby("composer").work.agg(["size", "nunique"])
    for composer in sizes.query("size >= 10 and nunique >= 5").index:
        own = shown[shown.composer == composer]
        true = scores[~is_stranger & is_new & (scores.composer == composer)]
        if own.work.nunique() < 5 or true.empty:
            continue
        is_near = (scores.year - own.year.median()).abs() <= CONTEMPORARY_YEARS
        strangers = scores[is_stranger & is_near & (scores.collection == own.collection.mode()[0])]
        if strangers.empty:
            continue
        strangers = strangers.sample(min(len(strangers), IMPOSTORS_PER_COMPOSER), random_state=0)
        asked = pd.concat([true, strangers])
        verdicts = library.verify(map(library.read, asked.id), composer, where="hidden=no")
        yield verdicts.assign(
            is_true=np.arange(len(asked)) < len(true), collection=own.collection.mode()[0]
        )


def measures(verdicts):
    true, false = verdicts[verdicts.is_true], verdicts[~verdicts.is_true]
    scores = verdicts.score.astype(float).fillna(0)
    return pd.Series(
        {
            "true": len(true),
            "impostors": len(false),
            "AUROC": roc_auc_score(verdicts.is_true, scores),
            "true supported": (true.verdict == "supported").mean(),
            "true rejected": (true.verdict == "rejected").mean(),
            "false supported": (false.verdict == "supported").mean(),
            "false rejected": (false.verdict == "rejected").mean(),
            "stated false acceptance": false.false_acceptance.mean(),
            "stated false rejection": true.false_rejection.mean(),
        }
    )


def main():
    home, *folds = sys.argv[1:]
    started = time.process_time()
    with scorestyle.Library(home) as library:
        runs = [run for fold in folds or "2" for run in trials(library, int(fold))]
        library.label(corpus="panorama", reset=["hidden"])
    verdicts = pd.concat(runs)
    verdicts.drop(columns=["passages", "impostor_ids"]).to_csv(Path(home) / "verdicts.csv")
    table = verdicts.groupby("collection").apply(measures)
    table.loc["all"] = measures(verdicts)
    print(table.round(3).to_string())
    print(f"mean AUROC by composer: {np.mean([measures(run)['AUROC'] for run in runs]):.3f}")
    print(f"{len(runs)} claims, {time.process_time() - started:.0f} CPU seconds")


if __name__ == "__main__":
    main()
