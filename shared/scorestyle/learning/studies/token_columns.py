"""A score as the frequencies of its chord tokens, after Lebar, Chang and Yu (2008)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.groups.tokens import class_counts, pack_counts
from scorestyle.extraction.hashing import hash_runs
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.tonality import CLASS_NAMES
from scorestyle.learning.calibration import Matrix

TOKEN_OPTIONS = {
    "token": ("pitch-count", "pitch-present", "note-count"),
    "n": ("1", "2", "3", "4"),
}
#: Beyond this many, the runs that fewest training scores have get no column.
MAX_COLUMNS = 4096


@dataclass(frozen=True, eq=False)
class TokenColumns:
    """A column for each run of tokens: its share of all the runs in a score."""

    token: str
    hashes: NDArray[np.uint64]  # sorted
    runs: NDArray[np.int64]  # the tokens behind each hash

    needs = ("tokens",)

    @classmethod
    def fit(cls, profiles: Sequence[Profile], token: str, n: str) -> "TokenColumns":
        length = int(n)
        # A run of silences, which no score has, keeps a column even if all scores are too short.
        hashes, runs = [hash_runs(np.zeros(length), length)], [np.zeros((1, length), np.int64)]
        for profile in profiles:
            tokens = _tokens(profile, token)
            distinct, first = np.unique(hash_runs(tokens, length), return_index=True)
            hashes.append(distinct)
            runs.append(tokens[first[:, None] + np.arange(length)])
        known, first, scores = np.unique(
            np.concatenate(hashes), return_index=True, return_counts=True
        )
        kept = np.sort(np.argsort(-scores, kind="stable")[:MAX_COLUMNS])
        return cls(token, known[kept], np.concatenate(runs)[first[kept]])

    @property
    def trait_of_column(self) -> NDArray[np.intp]:
        return np.arange(len(self.hashes))

    def encode(self, profiles: Sequence[Profile]) -> Matrix:
        columns = np.zeros((len(profiles), len(self.hashes)))
        for row, profile in zip(columns, profiles, strict=True):
            hashes = hash_runs(_tokens(profile, self.token), self.runs.shape[1])
            column = self.hashes.searchsorted(hashes) % len(self.hashes)
            known = column[self.hashes[column] == hashes]
            row[:] = np.bincount(known, minlength=len(row)) / max(len(hashes), 1)
        return columns

    def usual(self, profiles: Sequence[Profile]) -> NDArray[np.float64]:
        return self.encode(profiles).mean(axis=0)

    def describe(self, profile: Profile, trait: int) -> tuple[Feature, float]:
        words = "onsets of " + " then ".join(map(self._words, self.runs[trait]))
        if self.token != "note-count":
            words += " (with the tonic as C)"
        feature = Feature(self.token, "tokens", words, words, "share")
        return feature, self.encode([profile])[0, trait]

    def _words(self, token: int) -> str:
        if self.token == "note-count":
            return "a single note" if token == 1 else f"{token} notes together"
        counts = class_counts(np.array([token]))[0]
        return "–".join(np.repeat(CLASS_NAMES, counts).tolist())


def _tokens(profile: Profile, token: str) -> NDArray[np.int64]:
    vocabulary = profile.tokens["vocabulary"]
    if token == "pitch-present":
        vocabulary = pack_counts(class_counts(vocabulary) > 0)
    elif token == "note-count":
        vocabulary = class_counts(vocabulary).sum(axis=1)
    return vocabulary[profile.tokens["sequence"]]
