import pytest

from scorestyle.labels.instrumentation import instrumentation_of, instrumentation_of_programs
from scorestyle.reading import read_score


def score_of(names, notes=None):
    """One spine for each name, from the bottom up."""
    lines = [
        ["**kern"] * len(names),
        [f'*I"{name}' if name else "*" for name in names],
        notes or ["4c"] * len(names),
        ["*-"] * len(names),
    ]
    return read_score("".join("\t".join(line) + "\n" for line in lines).encode(), "a.krn")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Piano", "Piano"], "solo-keyboard"),
        (["Cembalo"], "solo-keyboard"),
        (["Violoncello"], "solo"),
        (["Piano", "Singstimme"], "song"),
        (["Bassus", "Tenor2", "Altus", "Superius"], "vocal"),
        (["Cello", "Viola", "Violino II", "Violino I"], "string-quartet"),
        (["Piano", "Violin"], "ensemble"),
        (["Piano", "Alto Saxophone"], "ensemble"),
        (["Piano", "Piano", "Theremin"], "ensemble"),
        (["", "", "", ""], "unknown"),
    ],
)
def test_from_the_names_of_parts(names, expected):
    assert instrumentation_of(score_of(names)) == expected


def test_unnamed_staves_with_wide_chords_are_a_keyboard():
    assert instrumentation_of(score_of(["", ""], ["4CC 4C", "4cc 4ee 4gg"])) == "solo-keyboard"


@pytest.mark.parametrize(
    ("programs", "expected"),
    [
        ([0], "solo-keyboard"),
        ([0, 0], "ensemble"),
        ([0, 0, 0, 0], "ensemble"),
        ([52, 0], "song"),
        ([40, 40, 41, 42], "string-quartet"),
        ([], "unknown"),
    ],
)
def test_from_midi_programs(programs, expected):
    assert instrumentation_of_programs(programs) == expected


@pytest.mark.parametrize(
    ("record", "parts", "expected"),
    [
        ("OTL: String Quartet in D", 4, "string-quartet"),
        ("AIN: 2 violn viola cello", 4, "string-quartet"),
        ("AIN: cemb; clavi", 3, "solo-keyboard"),
        ("AIN: piano violn", 3, "unknown"),
    ],
)
def test_the_header_tells_what_unnamed_parts_are(record, parts, expected):
    lines = ["\t".join([token] * parts) for token in ("**kern", "4c", "*-")]
    assert instrumentation_of(read_score("\n".join([f"!!!{record}", *lines]).encode())) == expected
