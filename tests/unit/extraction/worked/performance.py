"""Dynamics, articulation, tempo, lyrics and instrumentation."""

# fmt: off
from statistics import mean, stdev

from tests.unit.extraction.worked.building import NAN, marked, variation, voices

SCALE = voices("c d e f = g a b cc")
DUET = voices("c d e f = g a b cc", "2C . 2D . = 1r . . .")
TEMPOS = {
    "largo": "Très lent", "adagio": "Langsam", "andante": "Andantino.", "moderato": "Sehr mäßig",
    "allegretto": "Scherzo: Allegretto", "allegro": "Allo. moderato", "vivace": "Etwas lebhaft",
    "presto": "PRESTISSIMO",
}
SECTIONS = {
    "keyboards": {"piano": "keyboard.piano.grand", "organ": "[organo]", "harpsichord": "cembalo",
                  "continuo": "baſso continuo."},
    "woodwinds": {"flute": "wind.flutes.flute", "oboe": "oboa prima", "saxophone": "tenor sax",
                  "clarinet": "bass clarinet in bb", "bassoon": "contrabassoon"},
    "brass": {"horn": "cornu 1mo", "trumpet": "clarino 2do.", "trombone": "brass.trombone.alto",
              "tuba": "brass.tuba.bass"},
    "plucked": {"harp": "harp", "guitar": "pluck.guitar.acoustic", "lute": "lute"},
    "strings": {"violin": "violino ii", "viola": "alto viola", "cello": "violoncello",
                "double_bass": "strings.contrabass", "other_strings": "strings.group"},
    "percussion": {"percussion": "drum.timpani"},
    "voices": {"soprano": "superius", "alto": "contralto", "tenor": "voice.tenor",
               "bass": "bassus", "other_voice": "voice.vocals"},
}


def dynamics():
    levels = [-5, -3, -2, -1, 1, 2, 3, 4]
    yield marked(SCALE, dynamics=[(at, 0, level, False) for at, level in enumerate(levels)]), {
        f"dyn_{name}": 1 / 8 for name in ("ppp", "pp", "p", "mp", "mf", "f", "ff", "fff")
    }
    # The top part has no level, then p p p, f f, mf mf; the lower one is pp twice.
    steps = [-1.5] * 3 + [1.5] * 2 + [0.5] * 2
    yield marked(
        DUET,
        dynamics=[(0, 1, -3, False), (1, 0, -2, False), (3, 0, 0, True), (4, 0, 2, False),
                  (6, 0, 1, False)],
        hairpins=[(1, 0, 3, 1, False), (1, 1, 1, 1, False), (5, 0, 0, -1, True)],
    ), {
        "dyn_mean": -5.5 / 9, "dyn_std": stdev([*steps, -2.5, -2.5]), "dyn_min": -2.5,
        "dyn_max": 1.5, "dyn_range": 4, "dyn_first": -2.5, "dyn_coverage": 9 / 10,
        "dyn_between_parts": stdev([mean(steps), -2.5]), "dyn_change_mean": 2,
        "dyn_contrasts": 1 / 2, "dyn_marks": 400 / 8, "dyn_accents": 100 / 8,
        "dyn_hairpins": 200 / 8, "dyn_crescendos": 2 / 3, "dyn_in_words": 1 / 3,
        "dyn_hairpin_length": 2,
    }
    yield marked(DUET, dynamics=[(0, 0, 2, False)]), {"dyn_f": 1, "dyn_coverage": 1}
    yield marked(SCALE), {"dyn_mean": NAN, "dyn_p": NAN, "dyn_crescendos": NAN, "dyn_marks": 0}


def articulation():
    yield marked(
        DUET,
        articulations=[(0, 0, 0), (0, 0, 2), (0, 1, 0), (1, 0, 1), (2, 0, 3), (2, 1, 4)],
        slurs=[(0, 1, 2), (2, 0, 3), (3, 0, 1)],
        fermatas=[(2, 0), (2, 1), (7, 0)],
    ), {
        "art_staccato": 2 / 10, "art_staccatissimo": 1 / 10, "art_tenuto": 1 / 10,
        "art_accent": 1 / 10, "art_marcato": 1 / 10, "art_marked": 5 / 10, "art_slurs": 300 / 10,
        "art_slurred": 6 / 10, "art_slur_strokes": 8 / 3, "art_slurred_pairs": 2 / 3,
        "art_slur_length": 2, "art_fermatas": 2,
    }
    yield marked(SCALE), {"art_staccato": 0, "art_slur_length": NAN}


def tempo():
    yield marked(SCALE, tempo_words=list(enumerate(TEMPOS.values()))), {
        **{f"tempo_{name}": 1 / 8 for name in TEMPOS}, "tempo_changes": 7, "tempo_bpm": NAN,
    }
    yield marked(
        SCALE,
        tempo_words=[(0, "Allegro"), (2, "poco rit."), (3, "più lento"), (4, "accel."),
                     (6, "Adagio")],
        metronomes=[(0, 120, True), (6, 40, False)],
    ), {
        "tempo_allegro": 3 / 4, "tempo_first": 6, "tempo_mean": 5, "tempo_changes": 1,
        "tempo_slowing": 200 / 8, "tempo_quickening": 100 / 8, "tempo_bpm_first": 120,
        "tempo_seconds": 3 + 3, "tempo_bpm": 80, "tempo_bpm_ratio": 3, "tempo_printed": 1,
    }
    yield marked(DUET, metronomes=[(0, 60, False)]), {
        "tempo_notes": 10 / 8, "tempo_attacks": 1, "tempo_printed": 0, "tempo_first": NAN,
    }


def lyrics():
    yield marked(DUET, lyrics=[
        (0, 0, 0, "A", False), (0, 0, 1, "O", True), (0, 1, 0, "a", False), (2, 1, 0, "men.", True),
        (3, 0, 0, "men,", True), (4, 0, 0, "lux", True),
    ]), {
        "lyr_staves": 2, "lyr_verses": 2, "lyr_syllables": 5, "lyr_words": 3,
        "lyr_word_length": 5 / 3, "lyr_distinct_words": 2 / 3, "lyr_notes_per_syllable": 10 / 5,
        "lyr_melismas": 2 / 5, "lyr_longest_melisma": 4, "lyr_together": 2 / 5,
    }
    yield marked(DUET, lyrics=[(0, 1, 0, "Ah", True)]), {
        "lyr_sung_notes": 2 / 10, "lyr_sung_bars": 1 / 2, "lyr_pitch_mean": 49, "lyr_range": 2,
        "lyr_together": NAN,
    }
    yield marked(SCALE), {"lyr_syllables": 0, "lyr_melismas": NAN}


def instrumentation():
    for section, names in SECTIONS.items():
        for name, written in names.items():
            yield marked(DUET, (written, "part 2")), {
                f"ins_{name}": 8 / 10, f"ins_{section}": 8 / 10, f"ins_{section}_parts": 1,
            }
    yield marked(DUET, ("violin 1", "violin 2")), {
        "ins_parts": 2, "ins_staves": 2, "ins_distinct": 1, "ins_strings_parts": 2,
        "ins_unequal_parts": variation(8, 2), "ins_playing": 3 / 4, "ins_tutti": 1 / 2,
    }
    yield marked(DUET, ("", "")), {"ins_parts": 2, "ins_piano": NAN}


CASES = [*dynamics(), *articulation(), *tempo(), *lyrics(), *instrumentation()]
