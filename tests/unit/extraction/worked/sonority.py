"""Chords, register and texture."""

# fmt: off
from statistics import mean, stdev

from scorestyle.extraction.intervals import INTERVAL_NAMES
from tests.unit.extraction.worked.building import NAN, entropy, shape, variation, voices

CLASSES = ["c", "c_sharp", "d", "e_flat", "e", "f", "f_sharp", "g", "a_flat", "a", "b_flat", "b"]


def chords():
    for name, chord in {
        "unison": "D+d", "open_fifth": "A+d", "bare_major_third": "f#+dd",
        "bare_minor_third": "d+f", "major": "F#+d+a", "minor": "d+f+a", "diminished": "d+f+a-",
        "augmented": "d+f#+a#", "suspended": "d+g+a", "open_dominant": "d+f#+cc",
        "open_minor_seventh": "d+f+cc", "dominant_seventh": "d+f#+a+cc",
        "minor_seventh": "d+f+a+cc", "major_seventh": "d+f#+a+cc#", "half_diminished": "d+f+a-+cc",
        "diminished_seventh": "d+f+a-+b", "french_sixth": "d+f#+g#+b#", "added_second": "d+e+f#+a",
        "dominant_ninth": "d+f#+a+cc+ee", "minor_ninth": "d+f#+a+cc+ee-", "cluster": "B+c+c#",
        "whole_tone": "d+e+f#+a#", "dissonant": "G+c+e",
    }.items():
        other = "2c+2e" if name == "unison" else "2c"
        yield voices(f"{chord} r {other}"), {f"c_{name}": 1 / 3}
    for semitones, name in INTERVAL_NAMES.items():
        other = [50, 53 if semitones != 3 else 54]
        kinds = ("outer", "bass") if semitones < 12 else ("outer",)
        expected = {f"c_{kind}_{name}": 1 / 2 for kind in kinds}
        yield voices([[50, 62 + semitones], other, [50]]), expected
    # The all-interval tetrachord has each interval class once, and a major triad 3, 4 and 5.
    yield voices("c+c#+e+f# 2c+2e+2g d+f#+a"), {
        **{f"c_interval_class_{n}": 1 if n in (3, 4, 5) else 1 / 4 for n in range(1, 7)},
        "c_classes_mean": 13 / 4, "c_shapes": 2, "c_shape_entropy": entropy(1, 3),
        "c_top_shape_share": 3 / 4,
    }
    yield voices("2c+2e+2g E+g+cc A+d+f c+d"), {
        "c_triad_on_root": 1 / 2, "c_triad_on_third": 1 / 4, "c_triad_on_fifth": 1 / 4,
        "c_triad_under_fifth": 1 / 2, "c_triad_under_root": 1 / 4, "c_triad_under_third": 1 / 4,
        "c_seventh_on_root": NAN,
    }
    yield voices("2G+2B+2d+2f B+d+f+g A+c+d+f B+c+e+g"), {
        "c_seventh_on_root": 2 / 5, "c_seventh_on_third": 1 / 5, "c_seventh_on_fifth": 1 / 5,
        "c_seventh_on_seventh": 1 / 5,
    }


def register():
    rising = [60 + step for step in range(12) for _ in range(step + 1)]
    yield voices(rising), {f"reg_{name}": (step + 1) / 78 for step, name in enumerate(CLASSES)}
    yield voices([12, 35, 36, 59, 60, 71, 72, 95, 96, 120]), {
        f"reg_octave_{n}": count / 10 for n, count in enumerate([2, 1, 1, 2, 1, 1, 2], start=1)
    }
    yield voices("g g dd a", "C G G D"), {
        "reg_median": 55, "reg_commonest": 55, "reg_entropy": entropy(2, 2, 1, 1, 1, 1),
        **shape("reg", [67, 67, 74, 69, 48, 55, 55, 50]),
        "reg_commonest_class": 7, "reg_class_entropy": entropy(4, 2, 1, 1),
        "reg_common_pitches": 6, "reg_fifths_spread": 4,
        "reg_top_mean": 69.25, "reg_top_std": stdev([67, 67, 74, 69]),
        "reg_top_first": 67, "reg_top_last": 69,
        "reg_bass_mean": 52, "reg_bass_std": stdev([48, 55, 55, 50]),
        "reg_bass_first": 48, "reg_bass_last": 50,
    }
    yield voices(range(60, 72)), {"reg_common_pitches": 0, "reg_fifths_spread": 0}


def texture():
    sizes = range(1, 9)
    yield voices([range(36, 36 + 6 * size, 6) for size in sizes]), {
        **{f"tex_pitches_{size}": 1 / 8 for size in range(1, 7)}, "tex_pitches_7": 2 / 8,
        **{f"tex_struck_{size}": 1 / 8 for size in range(1, 4)}, "tex_struck_4": 5 / 8,
        "tex_pitches_mean": 4.5, "tex_pitches_std": stdev(sizes), "tex_pitches_max": 8,
        "tex_thickness_changes": 1, "tex_span_mean": 24, "tex_close": 2 / 7, "tex_wide": 1 / 7,
        "tex_homorhythm": 7 / 8, "tex_pedal_points": 1, "tex_notes_in_chords": 28 / 36,
        "tex_voices": 1, "tex_unequal_notes": NAN, "tex_voice_separation": NAN,
    }
    yield voices("cc 2.dd . . gg", "2g . 2a . r", "2.C . . 2E ."), {
        "tex_top_only": 2 / 5, "tex_bass_only": 1 / 5, "tex_inner_only": 1 / 5,
        "tex_homorhythm": 1 / 5, "tex_bass_gap": 19, "tex_top_gap": 5, "tex_pedal_points": 0,
        "tex_voices": 3, "tex_voice_presence": 14 / 15,
        "tex_voice_separation": (mean([72, 74, 79]) - 50) / 2,
        "tex_unequal_notes": variation(3, 2, 2), "tex_unequal_time": variation(5, 4, 5),
        "tex_unequal_ranges": variation(7, 2, 4), "tex_unequal_motion": variation(7 / 3, 1, 2),
        "tex_highest_notes": 3 / 7, "tex_highest_range": 7,
        "tex_lowest_notes": 2 / 7, "tex_lowest_range": 4, "tex_notes": 7,
        "tex_highest_length": (5 / 3) / 2, "tex_lowest_length": (5 / 2) / 2,
        "tex_voices_mean": 14 / 5, "tex_all_voices": 4 / 5,
    }
    yield voices("c d", "c B"), {"tex_unisons": 1 / 4}


CASES = [*chords(), *register(), *texture()]
