"""Metre and durations."""

# fmt: off
from itertools import product

from tests.unit.extraction.worked.building import NAN, entropy, shape, variation, voices


def metre():
    yield voices("8c = 4.c 4.c = *M3/4 2.c = *M6/8 2.c", meter="6/8"), {
        "met_bars": 3, "met_numerator": 6, "met_denominator": 8, "met_beats": 2, "met_compound": 1,
        "met_irregular": 0, "met_signatures": 2, "met_upbeat": 1 / 3,
        "met_on_third_beat": 1 / 5, "met_on_downbeat": 3 / 5, "met_on_beat": 1 / 5,
    }
    yield voices("c", meter="7/8"), {"met_irregular": 1, "met_beats": 7}
    yield voices("c d = e f", meter=None), {"met_bars": 2, "met_beats": NAN, "met_on_beat": NAN}
    yield voices("=1 c c c =:|! c =2 1c"), {"met_bars": 2, "met_on_downbeat": 2 / 5}
    # The notes start at 0, 1/4, 3/8, 1/2 and 3/2; then at 5/2 and 3.
    yield voices("16c 32c 32c 4c [8c = 8c] 8c 4c", meter="2/4"), {
        "met_on_quarter_beat": 1 / 7, "met_on_finer": 1 / 7, "met_on_half_beat": 3 / 7,
        "met_syncopated": 2 / 7, "met_across_barline": 1 / 7, "met_struck_downbeats": 1 / 2,
        "met_attacks_per_beat": 7 / 4, "met_density_variation": variation(5, 2),
    }
    yield voices("12c 12c . 12c 4c", "8C . 8C . 4C"), {"met_cross_rhythms": 1 / 2}
    # Attacks at 0, 1, 2, 3, 4, 4.5 and 6.
    yield voices("c c = c c = 8c 4.c = 2c", meter="2/4"), {
        "met_repeated_bars": 1 / 3, "met_distinct_bars": 3 / 4, "met_pulse_half_beat": 1 / 6,
        "met_pulse_beat": 4 / 6, "met_pulse_two_beats": 4 / 5, "met_pulse_three_beats": 3 / 4,
        "met_pulse_four_beats": 2 / 3,
    }
    before = {"downbeat": "1g =", "beat": "4g", "half_beat": "8g", "subdivision": "16g"}
    arrivals = {"leap_down": "c", "step_down": "f", "repeat": "g", "step_up": "a", "leap_up": "b"}
    for (place, first), (name, second) in product(before.items(), arrivals.items()):
        yield voices(f"{first} {second}"), {f"met_{name}_on_{place}": 1 / 2}
    for place, first in before.items():
        yield voices(first.replace("g", "r") + " 64g 64g"), {f"met_entry_on_{place}": 1 / 2}


def durations():
    for name, pair in {
        "much_shorter": "4c 16c", "third": "8.c 16c", "half": "4c 8c", "shorter": "4.c 4c",
        "longer": "4c 4.c", "double": "8c 4c", "triple": "16c 8.c", "much_longer": "16c 4c",
    }.items():
        yield voices(f"{pair} r c c"), {f"dur_next_{name}": 1 / 2, "dur_next_equal": 1 / 2}
    for name, run in {
        "dactyl": "4c 8c 8c", "anapaest": "8c 8c 4c", "long_short_long": "4c 8c 2c",
        "short_long_short": "8c 4c 8c", "quickening": "2c 4c 8c", "slowing": "8c 4c 2c",
    }.items():
        yield voices(f"{run} r c c c"), {f"dur_{name}": 1 / 2, "dur_even": 1 / 2}
    yield voices("8.c 16c 4c 8c 4c"), {"dur_embellishments": 1 / 3}
    yield voices("32c 16c 8c 4c 4c 6c 2c 1c 0c"), {
        "dur_near_quarter": 2 / 9, "dur_near_half": 2 / 9, "dur_near_median": 2 / 9,
        "dur_near_double": 1 / 9, "dur_near_fourfold": 1 / 9, "dur_near_eightfold": 1 / 9,
    }
    yield voices("4.c 2.c 4..c 12c 20c c"), {
        "dur_dotted": 2 / 6, "dur_double_dotted": 1 / 6, "dur_triplets": 1 / 6,
        "dur_other_tuplets": 1 / 6,
    }
    yield voices("2c c r c 2.r 8c r"), {
        "dur_median": 1, "dur_entropy": entropy(1, 2, 1), **shape("dur", [2, 1, 1, 0.5]),
        "dur_npvi": 100 * 1 / 1.5, "dur_total": 9.5, "dur_gap_mean": 8 / 3,
        "dur_gap_variation": variation(2, 2, 4), "dur_silence": 4 / 8.5, "dur_silence_mean": 2,
        "dur_silence_max": 3, "dur_rest_mean": 2, "dur_rest_variation": variation(1, 3),
    }
    yield voices("c r c", "2.C . ."), {"dur_silence": 0, "dur_silence_max": NAN, "dur_rest_mean": 1}


CASES = [*metre(), *durations()]
