"""How right the keys and cadences are, and how much the named features tell of a composer.

Run with ``python -m benchmarks.features [keys|cadences|composers]``; all three by default.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.analyses import SIGNATURE_ONLY, Keyed, analysed_scores, stated_keys
from benchmarks.common import corpus_files, print_table
from benchmarks.key_weights import FOLDS, fit_weights, fold_of, true_local_keys
from scorestyle.extraction import named_features, registry
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views import tonal_cadences as cadences
from scorestyle.extraction.views.beats import Beats
from scorestyle.extraction.views.keys import Keys, expand
from scorestyle.reading import read_score

#: music21 reads every so manieth score, since it takes about a second for each.
_PEER_SAMPLE = 20
_CADENCES = {
    "perfect authentic": {"PAC": cadences.PERFECT},
    "imperfect authentic": {"IAC": cadences.IMPERFECT},
    "authentic of either kind": {"PAC": cadences.PERFECT, "IAC": cadences.IMPERFECT},
    "half": {"HC": cadences.HALF},
    "deceptive": {"DC": cadences.DECEPTIVE},
    "plagal": {"PC": cadences.PLAGAL},
}


def report_keys(pieces: Sequence[Keyed]) -> None:
    """Judge each piece with weights that were fitted without its composer."""
    weights = [expand(fit_weights([p for p in pieces if fold_of(p) != n])) for n in range(FOLDS)]
    right, local = defaultdict(list), []
    for number, piece in enumerate(pieces):
        texture = Texture(piece.score)
        if not len(texture):
            continue
        keys = Keys(texture, weights[fold_of(piece)])
        peer = _music21_key(piece.data) if piece.data and number % _PEER_SAMPLE == 0 else None
        for group in _groups(piece):
            right[group].append(
                (keys.home == piece.key, np.nan if peer is None else peer == piece.key)
            )
        if piece.local_keys:
            truth = true_local_keys(piece, texture.attacks.onset)
            changes = [np.count_nonzero(np.diff(some)) for some in (keys.of_attack, truth)]
            local.append([np.mean(truth == keys.of_attack), np.mean(truth == keys.home), *changes])
    print_table(
        ("scores", "number", "right", "in the sample", "right there", "music21 there"),
        (_key_row(group, np.array(rows, float)) for group, rows in sorted(right.items())),
    )
    ours, constant, found, true = np.mean(local, 0)
    print(
        f"\nLocal keys of {len(local)} scores: {ours:.1%} of attacks agree, against {constant:.1%}"
    )
    print(f"for the home key throughout. {found:.1f} modulations a score, against {true:.1f}.\n")


def _groups(piece: Keyed) -> list[str]:
    collection = piece.row["collection"]
    if piece.local_keys:
        return ["DCML analyses"]
    if piece.is_modal or collection in SIGNATURE_ONLY:
        return ["kern, all", "kern, a church mode" if piece.is_modal else "kern, signature only"]
    return ["kern, all", "kern, a real key", f"kern, a real key: {collection}"]


def _key_row(group: str, right: np.ndarray) -> tuple:
    sample = right[~np.isnan(right[:, 1])]
    shares = [f"{share:.1%}" for share in sample.mean(0)] if len(sample) else ["", ""]
    return group, len(right), f"{right[:, 0].mean():.1%}", len(sample), *shares


def _music21_key(data: bytes) -> int | None:
    from music21 import converter

    try:
        key = converter.parse(data.decode(errors="replace"), format="humdrum").analyze("key")
    except Exception:  # a file that the peer cannot read counts for neither
        return None
    return key.tonic.pitchClass + 12 * (key.mode == "minor")


def cadence_rows(pieces: Sequence[Keyed]) -> Iterator[tuple]:
    """A cadence agrees if the analysts have one of its kind in the same beat."""
    counts: Counter[tuple[str, str]] = Counter()
    for piece in pieces:
        if not piece.cadences:
            continue
        texture = Texture(piece.score)
        onsets = texture.attacks.onset[texture.view(Beats).first]
        kind = texture.view(cadences.Cadences).kind
        for name, kinds in _CADENCES.items():
            ticks = [at for at, label in piece.cadences if label in kinds]
            true = set((onsets.searchsorted(ticks, "right") - 1).tolist())
            found = set(np.isin(kind, list(kinds.values())).nonzero()[0].tolist())
            for what, beats in {"true": true, "found": found, "both": true & found}.items():
                counts[name, what] += len(beats)
    for name in _CADENCES:
        true, found, both = (counts[name, what] for what in ("true", "found", "both"))
        shares = (both / found, both / true, 2 * both / (true + found))
        yield name, true, found, *(f"{share:.0%}" for share in shares)


def composer_rows() -> Iterator[tuple]:
    """Cross-validate scikit-learn's SVC on the features of notes alone, with works held out."""
    from sklearn.impute import SimpleImputer
    from sklearn.metrics import pairwise_kernels
    from sklearn.model_selection import StratifiedGroupKFold
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler
    from sklearn.svm import SVC

    families = [name for name in registry.built_in_names() if not registry.needs_marks([name])]
    rows, files = zip(*corpus_files("composers19"), strict=True)
    scores = (read_score(data, row["path"]) for row, data in zip(rows, files, strict=True))
    values = np.array([named_features(score, families) for score in scores])
    composers, works = (np.array([row[label] for row in rows]) for label in ("composer", "work"))
    clipped = FunctionTransformer(lambda columns: columns.clip(-4, 4))
    for name, count, kernel, *scalers in (
        ("RBF, standardised", 117, "rbf", StandardScaler()),
        ("RBF, standardised", None, "rbf", StandardScaler()),
        ("linear, standardised", None, "linear", StandardScaler()),
        ("RBF, standardised and clipped at 4", None, "rbf", StandardScaler(), clipped),
    ):
        prepare, right = make_pipeline(SimpleImputer(), *scalers), np.zeros((2, len(rows)))
        for seed in range(2):
            folds = StratifiedGroupKFold(10, shuffle=True, random_state=seed)
            for train, test in folds.split(values, composers, works):
                columns = prepare.fit(values[train, :count]).transform(values[:, :count])
                # The kernel that SVC would compute by default, only much sooner.
                gamma = 1 / (columns.shape[1] * columns[train].var())
                gram = pairwise_kernels(
                    columns, columns[train], kernel, filter_params=True, gamma=gamma
                )
                svm = SVC(C=10, kernel="precomputed").fit(gram[train], composers[train])
                right[seed, test] = svm.predict(gram[test]) == composers[test]
        yield name, columns.shape[1], " and ".join(f"{share:.1%}" for share in right.mean(1))


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["keys", "cadences", "composers"]
    analysed = list(analysed_scores()) if {"keys", "cadences"} & set(wanted) else []
    if "keys" in wanted:
        report_keys([*stated_keys(), *analysed])
    if "cadences" in wanted:
        header = ("cadence", "labelled", "found", "precision", "recall", "F1")
        print_table(header, cadence_rows(analysed))
    if "composers" in wanted:
        print_table(("SVC", "features", "right, with two seeds"), composer_rows())
