"""The instruments of General MIDI's programs, which MIDI, ABC and MEI files name."""

from bisect import bisect_right

#: The first program, counted from 0, of each run that is one instrument to a musician.
_RUNS = {
    0: "piano",
    6: "harpsichord",
    7: "clavichord",
    8: "celesta",
    9: "glockenspiel",
    10: "music box",
    11: "vibraphone",
    12: "marimba",
    13: "xylophone",
    14: "tubular bells",
    15: "dulcimer",
    16: "organ",
    21: "accordion",
    22: "harmonica",
    23: "accordion",
    24: "guitar",
    32: "bass guitar",
    40: "violin",
    41: "viola",
    42: "cello",
    43: "double bass",
    44: "strings",
    46: "harp",
    47: "timpani",
    48: "strings",
    52: "voice",
    55: "",
    56: "trumpet",
    57: "trombone",
    58: "tuba",
    59: "trumpet",
    60: "horn",
    61: "brass",
    64: "saxophone",
    68: "oboe",
    69: "english horn",
    70: "bassoon",
    71: "clarinet",
    72: "piccolo",
    73: "flute",
    74: "recorder",
    75: "flute",
    79: "ocarina",
    80: "synthesizer",
    104: "sitar",
    105: "banjo",
    106: "shamisen",
    107: "koto",
    108: "kalimba",
    109: "bagpipe",
    110: "violin",
    111: "shehnai",
    112: "percussion",
    120: "",
}
_FIRSTS = list(_RUNS)


def instrument_of(program: int) -> str:
    """Name the instrument of a program from 0 to 127; nothing for a sound effect or other number.

    >>> instrument_of(42)
    'cello'
    """
    return _RUNS[_FIRSTS[bisect_right(_FIRSTS, program) - 1]]
