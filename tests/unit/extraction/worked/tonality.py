"""Key, degrees, progressions and cadences."""

# fmt: off
from statistics import stdev

from tests.unit.extraction.worked.building import NAN, voices

DEGREES = ["1", "flat_2", "2", "flat_3", "3", "4", "sharp_4", "5", "flat_6", "6", "flat_7", "7"]


def in_key(tonic, minor=False, times=1):
    """Return I IV V7 I: 16 notes, of which 6 are the tonic."""
    third, sixth = 4 - minor, 9 - minor
    chords = [(0, 12 + third, 19, 24), (5, 12, 12 + sixth, 24), (7, 17, 23, 26),
              (0, 12 + third, 19, 24)]
    return [[48 + tonic + step for step in chord] for chord in chords] * times


C = in_key(0, times=3)


def keys():
    yield voices(in_key(2, times=3)), {
        "k_tonic": 2, "k_minor": 0, "k_fifths": 2, "k_final": 2, "k_ends_on_tonic": 1,
        "k_picardy_third": NAN, "k_chromaticism": 0, "k_sharpened": NAN, "k_local_keys": 1,
        "k_modulation_rate": 0, "k_in_home": 1, "k_to_dominant": NAN, "k_spelling_range": 6,
        # D six times, E once, F sharp twice, G twice, A three times, B and C sharp once.
        "k_spelling_std": stdev(([2] * 6 + [4, 6, 6, 1, 1, 3, 3, 3, 5, 7]) * 3),
        "k_ionian": 1, "k_lydian": 14 / 16, "k_mixolydian": 15 / 16, "k_dorian": 13 / 16,
        "k_aeolian": 12 / 16, "k_phrygian": 11 / 16,
    }
    yield voices(in_key(7, True, 4)[:-1] + in_key(7)[-1:]), {
        "k_tonic": 7, "k_minor": 1, "k_fifths": -2, "k_picardy_third": 1, "k_in_minor": 1,
        "k_chromaticism": 1 / 64,
    }
    yield voices("*k[f#c#g#] c e g cc"), {"k_signature": 3, "k_tonic": 0}
    yield voices([*C, [66], [61], [63], *C]), {"k_chromaticism": 3 / 99, "k_sharpened": 2 / 3}
    # Twelve of the 16 notes of a turn in A flat lie outside C major.
    yield voices(C * 3 + in_key(8, times=6) + C * 3), {
        "k_tonic": 0, "k_chromaticism": 0, "k_home_chromaticism": 12 * 6 / 384, "k_local_keys": 2,
        "k_modulation_rate": 200 / 96, "k_in_home": 3 / 4, "k_in_remote": 1 / 4,
        "k_to_remote": 1, "k_sharpward": -4 / 4,
    }
    for name, tonic, minor, there_and_back in [
        ("dominant", 7, False, {"k_to_dominant": 1 / 2, "k_to_subdominant": 1 / 2}),
        ("subdominant", 5, False, {}),
        ("relative", 9, True, {"k_to_relative": 1}),
        ("parallel", 0, True, {"k_to_parallel": 1}),
        ("neighbouring", 4, True, {"k_to_neighbouring": 1}),
    ]:
        score = voices(C * 10 + in_key(tonic, minor, 20) + C * 10)
        yield score, {f"k_in_{name}": 1 / 4, **there_and_back}


def degrees():
    # A doubled note is added to six turns of I IV V7 I in C: 98 notes in 25 attacks.
    notes = {0: 36, 2: 6, 4: 12, 5: 12, 7: 18, 9: 6, 11: 6}
    bass, top = {0: 12, 5: 6, 7: 6}, {0: 18, 2: 6}
    for step, name in enumerate(DEGREES):
        yield voices([*C, [48 + step, 72 + step], *C]), {
            f"d_{name}": (notes.get(step, 0) + 2) / 98,
            f"d_home_{name}": (notes.get(step, 0) + 2) / 98,
            f"d_bass_{name}": (bass.get(step, 0) + 1) / 25,
            f"d_top_{name}": (top.get(step, 0) + 1) / 25,
        }
    yield voices(C * 3 + in_key(8, times=6) + C * 3), {"d_bass_1": 1 / 2, "d_home_flat_6": 36 / 384}
    yield voices("c e g cc b cc b g f e f a g f# g a- g c d c d e c# e c e g c"), {
        "k_tonic": 0, "d_leading_tone_resolves": 1 / 2, "d_subdominant_resolves": 1 / 2,
        "d_supertonic_resolves": 1 / 2, "d_sharp_4_resolves": 1, "d_flat_6_resolves": 1,
        "d_dominant_resolves": 3 / 6, "d_chromatic_resolves": 2 / 3,
    }


def progressions():
    chords = {
        "I": "C+e+g", "ii": "D+f+a", "iii": "E+g+b", "IV": "F+a+cc", "V": "G+b+dd",
        "vi": "A+cc+ee", "vii": "B+dd+ff", "V7": "G+b+dd+ff", "I6": "E+g+cc", "II": "D+f#+a",
        "N": "D-+f+a-", "iv": "F+a-+cc", "VI": "A+cc#+ee", "=": "=",
    }

    def played(numerals):
        return voices(" ".join(chords[numeral] for numeral in numerals.split()))

    yield played("I I6 IV I = ii V V7 I = vi ii V vi = I iii V IV = vii I IV V = I V I I"), {
        "prog_i": 9 / 24, "prog_ii": 2 / 24, "prog_iii": 1 / 24, "prog_iv": 3 / 24,
        "prog_v": 6 / 24, "prog_vi": 2 / 24, "prog_vii": 1 / 24, "prog_minor": 5 / 24,
        "prog_diminished": 1 / 24, "prog_sevenths": 1 / 24, "prog_root_position": 23 / 24,
        "prog_per_bar": 21 / 6, "prog_per_beat": 21 / 24,
        "prog_v_to_i": 3 / 20, "prog_v_to_vi": 1 / 20, "prog_v_to_iv": 1 / 20,
        "prog_iv_to_i": 1 / 20, "prog_iv_to_v": 1 / 20, "prog_ii_to_v": 2 / 20,
        "prog_i_to_v": 1 / 20, "prog_i_to_iv": 2 / 20, "prog_i_to_ii": 1 / 20,
        "prog_i_to_vi": 1 / 20, "prog_vi_to_ii": 1 / 20, "prog_vii_to_i": 1 / 20,
        "prog_root_fifth_down": 8 / 20, "prog_root_fifth_up": 2 / 20, "prog_root_tritone": 1 / 20,
        "prog_root_second_up": 4 / 20, "prog_root_second_down": 1 / 20,
        "prog_root_third_up": 3 / 20, "prog_root_third_down": 1 / 20,
    }
    yield played("I IV V I I VI II V I IV iv I I N V I I IV V I"), {
        "prog_applied_dominants": 1 / 20, "prog_double_dominant": 1 / 20, "prog_borrowed": 1 / 20,
        "prog_neapolitan": 1 / 20, "prog_root_same": 1 / 16,
    }
    yield voices("16c 16e 16g 16e 16B 16d 16g 16d 16c 16e 16g 16e"), {"prog_v_to_i": 1 / 2}


def cadences():
    def phrase(last_two):
        return f"C+g+ee F+a+ff E+g+ee {last_two.split()[0]} = {last_two.split()[1]} ="

    endings = [
        "G+b+dd 1C+e+cc", "G+d+b 1C+e+cc", "G+b+ff 1C+g+ee", "F+a+cc 1G+d+b", "G+b+dd 1A+e+cc",
        "F+a+ff 1C+g+ee", "D+a+ff# 1G+b+gg", "E+g#+b 1A+e+a", "BB+d#+f# 1E+B+e", "G+b+dd 1C+e+cc",
    ]
    yield voices(" ".join(map(phrase, endings))), {
        "cad_perfect": 600 / 50, "cad_imperfect": 100 / 50, "cad_half": 100 / 50,
        "cad_deceptive": 100 / 50, "cad_plagal": 100 / 50, "cad_on_tonic": 4 / 7,
        "cad_on_dominant": 1 / 7, "cad_on_mediant": 1 / 7, "cad_top_rises": 2 / 6,
        "cad_ends_authentic": 1, "cad_ends_plagal": 0,
    }
    yield voices("F+a+cc C+g+cc"), {"cad_ends_plagal": 1}
    # Four clausulae: 8-7-8 over a falling fifth, Phrygian, under-third, double leading tone.
    yield voices(
        "cc b cc r d e r b a cc r cc# dd",
        "r  r r  r r r r r r r  r g#  a",
        "e  d c  r F E r d d c  r e   d",
        "r  G C  r r r r r r r  r r   r",
    ), {
        "cad_clausulae": 400 / 10, "cad_prepared": 1 / 4, "cad_bass_fifth": 1 / 4,
        "cad_phrygian": 1 / 4, "cad_under_third": 1 / 4, "cad_double_leading_tone": 1 / 4,
        "cad_ends_by_step": 1,
    }


CASES = [*keys(), *degrees(), *progressions(), *cadences()]
