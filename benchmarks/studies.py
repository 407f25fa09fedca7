"""Both studies' recipes and feature means, beside their published figures.

Run with ``python -m benchmarks.studies``; ``--means`` compares the features' means instead.
"""

import sys
from collections.abc import Iterator

import numpy as np

from benchmarks.common import print_table
from benchmarks.datasets import load_dataset
from scorestyle.extraction import FEATURES
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.evaluation.results import Evaluation
from scorestyle.learning.evaluation.splits import draw_per_class
from scorestyle.learning.recipes import parse_recipe

HEADER = ("corpus", "protocol", "recipe", "published", "accuracy", "95% interval", "balanced")
PER_CLASS = 45

THESIS = {
    "thesis": "84.3",
    "thesis:grid=search": "",
    "thesis:family=harmony": "74.4",
    "thesis:family=pitch": "70.0",
    "thesis:family=rhythm": "65.3",
    "thesis:family=melody": "64.2",
}
LEBAR_CROSS_VALIDATED = {
    "token-svm": "68.3",
    "token-svm:grid=coarse": "67.5",
    "token-svm:token=pitch-present": "63.9",
    "token-svm:token=note-count": "60.6",
}
LEBAR_HELD_OUT = {
    "token-svm": "",
    "token-svm:kernel=linear": "below RBF",
    "token-svm:kernel=sigmoid": "below RBF",
    "token-svm:n=2": "below n=1",
    "naive-bayes": "in a plot only",
    "lda": "51.3",
    "qda": "under 25",
    "bar-knn": "about LDA's",
    "bar-knn:k=1": "about LDA's",
}

# fmt: off
#: Over the corpus of Martínez Gallardo (2018); for the two top intervals, the commonest value.
PUBLISHED_MEANS = {
    "r_duration_min": .23, "r_duration_max": 5.5, "r_duration_mean": .68, "r_duration_std": .55,
    "r_duration_range": 5.3, "r_distinct_durations": 10.4, "r_top_duration": .51,
    "r_top_duration_share": .55, "r_top_two_share": .79, "r_top_two_ratio": 2.4, "r_32nd": .034,
    "r_16th": .25, "r_eighth": .32, "r_quarter": .20, "r_half": .040, "r_whole": .006,
    "r_breve": .0003, "r_dotted_32nd": 0, "r_dotted_16th": .002, "r_dotted_eighth": .015,
    "r_dotted_quarter": .022, "r_dotted_half": .015, "r_dotted_whole": .001,
    "r_other_durations": .091, "r_note_density": 5.05, "r_rests": .11, "r_grace_notes": .008,
    "r_ornaments": .003,
    "p_min": 33, "p_max": 88, "p_range": 55, "p_mean": 63.5, "p_std": 11.1,
    "p_distinct_pitches": 47, "p_distinct_classes": 11.6, "p_top_pitch_distance": 7.7,
    "p_top_class_distance": 4.5,
    "p_class_rank_01": .194, "p_class_rank_02": .161, "p_class_rank_03": .135,
    "p_class_rank_12": .012, "p_top_pitch_share": .085, "p_top_pitch_ratio": .86,
    "p_key_changes": .61, "p_accidentals": .134,
    "m_minor_second": .20, "m_major_second": .25, "m_minor_third": .11, "m_major_third": .072,
    "m_fourth": .079, "m_tritone": .019, "m_fifth": .050, "m_minor_sixth": .022,
    "m_major_sixth": .023, "m_minor_seventh": .015, "m_major_seventh": .006, "m_octave": .039,
    "m_up": .43, "m_down": .45, "m_same": .12, "m_top_interval": 2, "m_top_interval_share": .30,
    "m_interval_mean": 3.2, "m_interval_std": 2.8, "m_distance_mean": 3.6, "m_distance_std": 3.6,
    "m_common_distances": 6.4, "m_duration_changes": .27, "m_contour_changes": .58,
    "h_minor_second": .013, "h_major_second": .048, "h_minor_third": .137, "h_major_third": .125,
    "h_fourth": .099, "h_tritone": .055, "h_fifth": .115, "h_minor_sixth": .078,
    "h_major_sixth": .102, "h_minor_seventh": .050, "h_major_seventh": .019, "h_octave": .160,
    "h_top_interval": 12, "h_top_interval_share": .19, "h_dyad_density": 1.11,
    "h_chord_density": 1.10, "h_chord_notes_mean": 3.9, "h_chord_notes_std": .70,
    "h_chord_classes_mean": 3.27, "h_chord_classes_std": .41, "h_doubled_chords": .41,
    "h_unique_chords": .60, "h_chord_durations": 5.3, "h_chord_duration_mean": .51,
    "h_top_chord_share": .16, "h_minor_triad": .148, "h_major_triad": .263,
    "h_diminished_triad": .069, "h_augmented_triad": .011, "h_other_triad": .274,
    "h_minor_seventh_chord": .021, "h_dominant_seventh_chord": .059,
    "h_major_seventh_chord": .012, "h_other_tetrad": .115, "h_complex_chord": .028,
}
# fmt: on


def rows() -> Iterator[tuple[str, ...]]:
    """Yield a row of ``HEADER`` for each recipe, in percent. Both studies split by score."""
    periods = load_dataset("periods", "period")
    for spec, published in THESIS.items():
        evaluation = evaluate(periods, parse_recipe(spec), split="score")
        yield _row("periods", "10-fold", evaluation, published)

    lebar = load_dataset("lebar8", "set")
    drawn = lebar.take(draw_per_class(np.arange(len(lebar)), lebar.labels, PER_CLASS)[0])
    for spec, published in LEBAR_CROSS_VALIDATED.items():
        evaluation = evaluate(drawn, parse_recipe(spec), split="score")
        yield _row("lebar8", f"10-fold in {PER_CLASS} per class", evaluation, published)
    for spec, published in LEBAR_HELD_OUT.items():
        evaluation = evaluate(lebar, parse_recipe(spec), split="score", train_per_class=PER_CLASS)
        yield _row("lebar8", f"{PER_CLASS} per class, rest tested", evaluation, published)


def mean_rows() -> Iterator[tuple[str, ...]]:
    """Yield each mean on ``periods`` that is over a tenth from the published one, then a count."""
    named = np.array([profile.named for profile in load_dataset("periods", "period").profiles])
    near = 0
    for feature, column in zip(FEATURES, named.T, strict=True):
        if (published := PUBLISHED_MEANS.get(feature.name)) is None:
            continue
        values = column[~np.isnan(column)]
        is_mode = feature.name.endswith("_top_interval")
        measured = np.bincount(values.astype(int)).argmax() if is_mode else values.mean()
        if abs(measured - published) <= published / 10:
            near += 1
        else:
            yield f"`{feature.name}`", f"{published:g}", f"{measured:.2g}"
    yield "within a tenth", "", f"{near} of {len(PUBLISHED_MEANS)}"


def _row(corpus: str, protocol: str, evaluation: Evaluation, published: str) -> tuple[str, ...]:
    summary = evaluation.summary()
    shares = (summary["accuracy"], *summary["accuracy_interval"], summary["balanced_accuracy"])
    accuracy, low, high, balanced = (f"{100 * share:.1f}" for share in shares)
    recipe = f"`{evaluation.recipe}`"
    return f"`{corpus}`", protocol, recipe, published, accuracy, f"{low}–{high}", balanced


if __name__ == "__main__":
    if "--means" in sys.argv:
        print_table(("feature", "published", "measured"), mean_rows())
    else:
        print_table(HEADER, rows())
