"""Contour, successions, counterpoint and imitation."""

# fmt: off
from itertools import product
from statistics import stdev

from scorestyle.extraction.intervals import INTERVAL_NAMES
from tests.unit.extraction.worked.building import NAN, entropy, shape, voices

MELODIC = {"leap_down": -16, "third_down": -3, "step_down": -2, "repeat": 0, "step_up": 1,
           "third_up": 4, "leap_up": 5}
VERTICAL = {"octave": 12, "second": 14, "third": 3, "fourth": 6, "fifth": 19, "sixth": 9,
            "seventh": 10}


def contour():
    for semitones, name in INTERVAL_NAMES.items():
        yield voices([60, 60 + semitones, 60, 60 + semitones, 90]), {
            f"line_{name}_up": 2 / 4, f"line_{name}_down": 1 / 4,
        }
    moves = [2, 0, 2, 8, -1, -7, 3]
    yield voices("c d d e cc b e r g b-"), {
        "line_steps": 3 / 7, "line_leaps": 3 / 7, "line_leaps_up": 2 / 3, "line_steps_up": 2 / 3,
        "line_rise_mean": 15 / 4, "line_rise_max": 8, "line_fall_mean": 4, "line_fall_max": 7,
        "line_mean": 1, "line_std": stdev(moves), "line_entropy": entropy(2, 1, 1, 1, 1, 1),
        **shape("line", moves), "line_arc_moves": 6 / 3, "line_arc_size": 23 / 3,
        "line_phrase_notes": 9 / 2, "line_phrase_range": (12 + 3) / 2,
    }
    yield voices("cc cc dd ee gg ddd dd", "C C C D F C c"), {
        "line_top_repeats": 1 / 6, "line_top_steps": 2 / 6, "line_top_thirds": 1 / 6,
        "line_top_fifths": 1 / 6, "line_top_wide_leaps": 1 / 6,
        "line_bass_repeats": 2 / 6, "line_bass_steps": 1 / 6, "line_bass_thirds": 1 / 6,
        "line_bass_fifths": 1 / 6, "line_bass_wide_leaps": 1 / 6,
    }
    yield voices("c d e c c", "e f g a b"), {"line_pitch_return": (3 + 1) / 2}
    yield voices("c c# d f a f"), {
        "line_chromatic_runs": 1 / 4, "line_triad_outlines": 1 / 4, "line_oscillations": 1 / 4,
    }
    yield voices("c c# f g# b- a#"), {
        "line_chromatic_semitones": 1 / 5, "line_diminished_fourths": 1 / 5,
        "line_augmented_seconds": 1 / 5, "line_diminished_thirds": 1 / 5, "line_enharmonic": 1 / 5,
    }


def successions():
    for (name, first), (then, second) in product(MELODIC.items(), repeat=2):
        yield voices([70, 70 + first, 70 + first + second]), {f"succ_{name}_then_{then}": 1}
    for (name, first), (then, second) in product(VERTICAL.items(), repeat=2):
        yield voices([48 + first, 49 + second], [48, 49]), {f"succ_{name}_to_{then}": 1}
    yield voices("e e f g", "c c d c"), {"succ_third_to_third": 0.5, "succ_third_to_fifth": 0.5}


def counterpoint():
    for name, tune in {
        "passing_up": "c d e", "passing_down": "e d c", "upper_neighbours": "c d c",
        "lower_neighbours": "e d e", "appoggiaturas": "g d c", "escape_notes": "c d G",
        "cambiatas": "e d G", "anticipations": "e d d", "restruck_suspensions": "d d c",
        "free_dissonances": "g d g",
    }.items():
        # Only the tune's middle note sounds against the C, which is dissonant with it too.
        yield voices(tune, "r C r"), {f"cp_{name}": 1 / 4, "cp_dissonant_notes": 2 / 4}
    yield voices("8c 8d 8e 8e 8f 8g 8r 8b", "1C . . . . . . ."), {
        "cp_dissonant_notes": 3 / 8, "cp_accented_passing": 1 / 2, "cp_accented_dissonances": 1 / 3,
        "cp_dissonant_entries": 1 / 3, "cp_resolved_by_step": 2 / 3,
    }
    yield voices(
        "2cc . b r 2cc . b r 2dd . cc r e  2d . r 2cc . b",
        "A  2G . r E  2D . r G  2C . r 2c . B  r A  2E .",
    ), {
        "cp_suspensions": 4 / 20, "cp_suspensions_4_3": 1 / 4, "cp_suspensions_7_6": 1 / 4,
        "cp_suspensions_9_8": 1 / 4, "cp_suspensions_bass": 1 / 4,
    }
    yield voices("e f g g c", "c d B c 4e"), {
        "cp_parallel": 1 / 4, "cp_contrary": 2 / 4, "cp_oblique": 1 / 4, "cp_crossings": 1 / 4,
    }
    for name, top in {
        "parallel_octaves": "cc dd", "parallel_fifths": "g a", "parallel_fourths": "f g",
        "parallel_thirds": "e f", "parallel_sixths": "a b", "parallel_dissonances": "b cc",
        "hidden_octaves": "a dd", "hidden_fifths": "e a", "similar": "e b",
        "contrary_perfects": "gg a",
    }.items():
        yield voices(f"{top} ee", "C D C"), {f"cp_{name}": 1 / 2}
    yield voices("c d e"), {"cp_contrary": NAN, "cp_dissonant_notes": 0}


def imitation():
    for name, answer in {
        "octave": "C D E F C", "fifth": "G A B c G", "third": "E F G A E", "second": "D E F G D",
    }.items():
        yield voices("c d e f c r r", f"r r {answer}"), {
            "imit_imitated": 1 / 2, "imit_entries": 1 / 2, f"imit_at_{name}": 1, "imit_lag": 2,
            "imit_variety": 1 / 2,
        }
    yield voices("c d e f c r r", "r r C D E F G"), {"imit_imitated": 0}
    yield voices("c d e f c", "C D E F C"), {"imit_doubled": 1 / 2, "imit_imitated": 0}
    yield voices("c d e f c r c d e f c r d e f g d r 2d e f g d"), {
        "imit_repeated": 1 / 4, "imit_sequenced": 1 / 4,
    }
    yield voices("c d e f c r " + "g " * 60 + "r c d e f c"), {"imit_repeated": 0}


CASES = [*contour(), *successions(), *counterpoint(), *imitation()]
