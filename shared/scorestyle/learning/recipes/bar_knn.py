"""Each bar votes with its nearest bars in other scores, after Lebar, Chang and Yu (2008)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import PITCHES
from scorestyle.learning.calibration import Matrix, softmax
from scorestyle.learning.classifier import Classifier, Reason
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.splits import draw_per_class
from scorestyle.learning.reasons import word_reason
from scorestyle.learning.studies.model import ALWAYS_READ, calibrate
from scorestyle.learning.studies.storage import load_study_model
from scorestyle.learning.studies.tuning import Targets, targets_of

NEEDS = (*ALWAYS_READ, "tokens")
OPTIONS = {"k": ("5", "1", "3", "10", "20", "50")}

#: A larger training set is thinned evenly to this many bars.
_MAX_STORED_BARS = 60_000
_CALIBRATION_SCORES = 160
#: Bars nearer than this, in squared distance, are equal; it also keeps 1 / d² finite.
_SAME_BAR = 1e-5
_BARS_NAMED = 5

Bars = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class BarVotes:
    k: int
    bars: Bars  # a row of unit length per training bar
    targets: Targets
    usual: NDArray[np.float64]  # the share of each class's held-out bars that voted for it

    needs = ("tokens",)

    def margins(self, profiles: Sequence[Profile]) -> Matrix:
        return np.array([self.shares(self.votes(_bars(profile))[0]) for profile in profiles])

    def shares(self, votes: Targets) -> NDArray[np.float64]:
        return np.bincount(votes, minlength=len(self.usual)) / max(len(votes), 1)

    def votes(self, bars: Bars) -> tuple[Targets, NDArray[np.float64]]:
        """Return each bar's class, and its squared distance from the nearest training bar."""
        if not len(bars) or not len(self.bars):
            return np.zeros(0, np.intp), np.zeros(0)
        from sklearn.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=min(self.k, len(self.bars)), algorithm="brute")
        distances, nearest = search.fit(self.bars).kneighbors(bars)
        squares = np.square(distances, dtype=np.float64)
        # The study's weights, exp(1 / d²), scaled to sum to 1 so that they cannot overflow.
        weights = softmax(1 / np.maximum(squares, _SAME_BAR))
        totals = np.zeros((len(bars), len(self.usual)))
        np.add.at(totals, (np.arange(len(bars))[:, None], self.targets[nearest]), weights)
        return totals.argmax(axis=1), squares[:, 0]

    def reasons(
        self, profile: Profile, winner: int, label: str, rival: tuple[int, str] | None = None
    ) -> list[Reason]:
        """The vote is the whole decision; name the bars that came closest to the winner's."""
        votes, distances = self.votes(_bars(profile))
        if not len(votes):
            return []
        shares, order = self.shares(votes), distances.argsort(kind="stable")
        closest = np.sort(order[votes[order] == winner][:_BARS_NAMED])
        numbers = ", ".join(map(str, profile.tokens["bar_number"][closest]))
        words = f"bars whose pitches are most like a bar of {label}"
        feature = Feature("bars", "tokens", words, words, "share")
        lead = shares[winner] - (shares[rival[0]] if rival else np.delete(shares, winner).max())
        theirs = f" {shares[rival[0]]:.0%} are most like {rival[1]}." if rival else ""
        reason = word_reason(feature, shares[winner], self.usual[winner], lead, label)
        return [replace(reason, text=f"{reason.text}{theirs} The closest bars: {numbers}.")]


def fit(dataset: Dataset, *, k: str) -> Classifier:
    targets = targets_of(dataset)
    classes = int(targets.max()) + 1
    total = sum(len(profile.tokens["bar_size"]) for profile in dataset.profiles)
    stride = total // _MAX_STORED_BARS + 1
    kept = [_bars(profile)[::stride].copy() for profile in dataset.profiles]
    owner = np.arange(len(dataset)).repeat([len(bars) for bars in kept])
    model = BarVotes(int(k), np.concatenate(kept), targets[owner], np.zeros(classes))

    each_score = np.arange(len(dataset))
    sample, _ = draw_per_class(each_score, targets, _CALIBRATION_SCORES // classes + 1)
    held_out = np.zeros((len(sample), classes))
    for shares, row in zip(held_out, sample, strict=True):
        others = dataset.works[owner] != dataset.works[row]
        without_work = replace(model, bars=model.bars[others], targets=model.targets[others])
        shares[:] = without_work.margins([dataset.profiles[row]])[0]
    usual = [held_out[targets[sample] == target, target].mean() for target in range(classes)]
    return calibrate(dataset, replace(model, usual=np.array(usual)), held_out, targets[sample])


def load(data: bytes) -> Classifier:
    return load_study_model(data, BarVotes)


def _bars(profile: Profile) -> Bars:
    sizes = profile.tokens["bar_size"]
    bars = np.zeros((len(sizes), PITCHES), np.float32)
    row = np.arange(len(sizes)).repeat(sizes)
    bars[row, profile.tokens["bar_pitch"]] = profile.tokens["bar_weight"]
    # The stored weights are rounded.
    return bars / np.linalg.norm(bars, axis=1, keepdims=True)
