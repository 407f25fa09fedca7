"""The performance marks of a kern file: signs in its tokens, its other spines and its comments."""

import html
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from scorestyle.reading.draft import Matrix
from scorestyle.reading.kern.spines import LYRIC_KINDS, SpineTrack
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.score.marks import Articulation

#: (the number of tokens before its line, its spine's track or None, its text)
Aside = tuple[int, SpineTrack | None, str]

#: The spines that hold marks.
MARKED_KINDS = ("dynam", *LYRIC_KINDS)

# A token's signs are bits of its flags, above those of a draft.
_FIRST_BIT = 8
_FERMATA, _SFORZANDO = (1 << (_FIRST_BIT + len(Articulation) + bit) for bit in range(2))
_SLUR_STARTS, _SLUR_ENDS = 16, 20  # where their counts begin
_MAX_SLURS = 15
_SIGNS = {
    "'": 1 << (_FIRST_BIT + Articulation.STACCATO),
    "`": 1 << (_FIRST_BIT + Articulation.STACCATISSIMO),
    "s": 1 << (_FIRST_BIT + Articulation.STACCATISSIMO),
    "~": 1 << (_FIRST_BIT + Articulation.TENUTO),
    "^": 1 << (_FIRST_BIT + Articulation.ACCENT),
    "^^": 1 << (_FIRST_BIT + Articulation.MARCATO),
    ";": _FERMATA,
    "z": _SFORZANDO,
}
_MARKING = frozenset("()".join(_SIGNS))
#: A "y" hides the sign before it.
_SIGN = re.compile(r"(\^\^|['`s~^;z])(y?)")
_DYNAMIC_SIGN = re.compile(r"[<>]|\[+|\]+|[a-z]+")
_TEXT = re.compile(r":t=([^:]*)")
_DIRECTIONS = {"<": 1, ">": -1, "[": 1, "]": -1}


def sign_flags(token: str) -> int:
    """Return the flags for a token's articulations, fermata, sforzando and slurs."""
    if _MARKING.isdisjoint(token):
        return 0
    signs = {_SIGNS[sign] for sign, hidden in _SIGN.findall(token) if not hidden}
    starts, ends = min(token.count("("), _MAX_SLURS), min(token.count(")"), _MAX_SLURS)
    return sum(signs) | starts << _SLUR_STARTS | ends << _SLUR_ENDS


def add_signs(
    draft: MarkDraft, onsets: Matrix, staves: Matrix, voices: Matrix, flags: Matrix
) -> None:
    """Add the marks that stand in the flags of the rows, which are in the file's order."""
    signed = (flags >> _FIRST_BIT).nonzero()[0]
    onsets, staves, voices, flags = onsets[signed], staves[signed], voices[signed], flags[signed]
    in_use = int(np.bitwise_or.reduce(flags))

    def places(bits: int, *more: object) -> Iterable[tuple]:
        if not in_use & bits:
            return ()
        rows = (flags & bits).nonzero()[0]
        return zip(onsets[rows].tolist(), staves[rows].tolist(), *map(repeat, more), strict=False)

    for kind in Articulation:
        draft.articulations += places(1 << (_FIRST_BIT + kind), int(kind))
    draft.fermatas += places(_FERMATA)
    draft.dynamics += places(_SFORZANDO, 0, True)
    slurred = (flags >> _SLUR_STARTS).nonzero()[0]
    _pair_slurs(draft, *(column[slurred].tolist() for column in (onsets, staves, voices, flags)))


def _pair_slurs(draft: MarkDraft, *columns: list[int]) -> None:
    """End each slur at the latest start in its voice, or failing that on its staff."""
    open_slurs: dict[int, list[tuple[int, int]]] = {}  # by staff: voice and onset
    for onset, staff, voice, flags in zip(*columns, strict=True):
        waiting = open_slurs.setdefault(staff, [])
        ends = flags >> _SLUR_ENDS
        while ends and waiting:
            ends -= 1
            start = waiting[-1]
            if start[0] != voice:
                start = next((own for own in reversed(waiting) if own[0] == voice), start)
            waiting.remove(start)
            draft.slurs.append((start[1], staff, onset))
        if starts := flags >> _SLUR_STARTS & _MAX_SLURS:
            waiting += [(voice, onset)] * starts
            del waiting[:-_MAX_SLURS]


def add_asides(
    draft: MarkDraft, asides: list[Aside], onsets: Matrix, track_staves: Sequence[int]
) -> None:
    """Add the marks that stand beside the notes. ``onsets`` has each token's, and then the end."""
    wedges: dict[tuple[SpineTrack, int], int] = {}  # the row of each open one, by its direction
    times = onsets[[aside[0] for aside in asides]].tolist()
    for onset, (_, track, text) in zip(times, asides, strict=True):
        staff = track_staves[track.beside] if track else 0
        if text[0] == "!" or track is None:
            draft.add_text(onset, staff, _comment_text(text))
        elif text[0] == "*":
            draft.add_metronome(onset, 1, text, is_printed=False)
        elif track.kind != "dynam":
            syllable, ends_word = _syllable(text)
            if syllable:
                draft.lyrics.append((onset, staff, track.verse, syllable, ends_word))
        else:
            for sign in _DYNAMIC_SIGN.findall(text):
                direction = _DIRECTIONS.get(sign[0], 0)
                if sign in "<>":  # A sign that nothing ends is printed as a word.
                    wedges[track, direction] = len(draft.hairpins)
                    draft.hairpins.append((onset, staff, onset, direction, True))
                elif not direction:
                    draft.add_text(onset, staff, _dynamic_text(sign))
                elif (row := wedges.pop((track, direction), None)) is not None:
                    draft.hairpins[row] = (*draft.hairpins[row][:2], onset, direction, False)


def _comment_text(comment: str) -> str:
    """Return the text of a movement's designation, or that which a layout comment prints."""
    if comment.startswith("!!!"):
        return html.unescape(comment.partition(":")[2])
    found = _TEXT.search(comment)
    return html.unescape(found[1]).replace("\\n", " ") if found else ""


def _dynamic_text(sign: str) -> str:
    return "" if "yy" in sign else "sfz" if sign == "z" else sign.rstrip("y")


@lru_cache(maxsize=4096)
def _syllable(cell: str) -> tuple[str, bool]:
    """Return a syllable, or nothing for a sign that prolongs one, and whether it ends its word."""
    text = html.unescape(cell).strip()
    return text if any(map(str.isalpha, text)) else "", not text.endswith("-")
