import pytest

from scorestyle.errors import UsageError
from scorestyle.extraction.motifs import encode_melodies, parse_motif
from scorestyle.extraction.texture import Texture
from tests.support.invented_kern import kern_score


def starts(records, *typed, **options):
    melodies = encode_melodies(Texture(kern_score(records)))
    return list(parse_motif(*typed, **options).starts(melodies))


@pytest.mark.parametrize(
    "typed",
    ["G4 A4 B4 C5", "g a b c", "Bb3, C4, D4, E♭4", "f♯2 G#2 a#2 b2", "b- c d e-", "BB C D EB"],
)
def test_a_motif_is_found_in_any_key_however_it_is_typed(typed):
    assert starts("4a, 4c, 4d, 4e, 4f, 4f", typed) == [1]


@pytest.mark.parametrize(
    ("records", "found"),
    [
        ("4c, 4d, 4e, 4f#", [0, 1]),
        ("4c, 8r, 4d, 4e", [0]),
        ("4c, 2r, 4d, 4e", []),
        ("4c, [4d, 4d], 4e", [0]),
        ("4c, 8qg, 4d, 4e", [0]),
        ("4C 4c, 4G 4d, 4c 4e", [0]),
        ("4c, 4dd, 4e", []),
        ("4c|4r, 4d|4r, 4r|4e", []),
    ],
    ids=["overlap", "breath", "long rest", "tie", "grace", "chords", "octave", "two voices"],
)
def test_what_counts_as_a_melody(records, found):
    assert starts(records, "C4 D4 E4") == found


def test_a_rhythm_is_taken_as_written_unless_it_may_be_scaled():
    records = "8.c, 16d, 4e, 1r, 4.c, 8d, 2e, 1r, 12c, 12d, [12e, 2e], 1r, 0c, 00d, 4..e"
    assert starts(records, "C D E", "8. 16 4") == [0]
    assert starts(records, "C D E", "8. 16 4", scaled=True) == [0, 3]
    assert starts(records, "C D E", "12 12 12+2") == [6]
    assert starts(records, "C D E", "0 00 4..") == [9]
    assert starts(records, "C D E", "8 8 4") == []


def test_a_score_without_notes_has_no_melody():
    assert starts("1r", "C D") == []


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["C4"], "2 to 200 notes"),
        (["C4 H4"], "'H4' is not a pitch"),
        (["C D", "4"], "2 notes, but the rhythm has 1"),
        (["C D", "4 q"], "'q' is not a note value"),
    ],
)
def test_what_is_no_melody_is_refused_with_the_cause(typed, cause):
    with pytest.raises(UsageError, match=cause):
        parse_motif(*typed)
