"""Which staff and part each kern spine belongs to. Humdrum lists them from the bottom up."""

from itertools import groupby
from typing import NamedTuple

from scorestyle.reading.kern.spines import SpineTrack

#: Humdrum's codes for the instruments that take several staves.
_KEYBOARDS = {
    "piano": "piano",
    "forte": "fortepiano",
    "cemba": "harpsichord",
    "clavi": "clavichord",
    "organ": "organ",
    "porta": "portative organ",
    "reedo": "reed organ",
    "celes": "celesta",
    "accor": "accordion",
    "arpa": "harp",
}
_INSTRUMENTS = _KEYBOARDS | {
    "violn": "violin",
    "cello": "cello",
    "cbass": "double bass",
    "guitr": "guitar",
    "liuto": "lute",
    "archl": "archlute",
    "flt": "flute",
    "picco": "piccolo",
    "clars": "clarinet",
    "clar": "clarinet",
    "fagot": "bassoon",
    "cor": "horn",
    "tromp": "trumpet",
    "tromt": "trombone",
    "tromb": "trombone",
    "timpa": "timpani",
    "vox": "voice",
    "cant": "cantus",
    "soprn": "soprano",
    "mezzo": "mezzo-soprano",
    "calto": "contralto",
    "barit": "baritone",
}
_KEYBOARD_NAMES = ("pian", "cembal", "harpsichord", "organ", "klavier", "clavier", "keyboard")


class StaffLayout(NamedTuple):
    """Each track's staff (-1 if it has no pitches), each staff's part and each part's name."""

    track_staves: list[int]
    #: Of several tracks on one staff, the rightmost has the first voice.
    track_voices: list[int]
    staff_parts: list[int]
    names: tuple[str, ...]
    #: What each part's instrument code stands for, if it has one.
    instruments: tuple[str, ...]


def lay_out(tracks: list[SpineTrack]) -> StaffLayout:
    """Place the tracks. Sections that follow one another share their staves from the top."""
    track_staves = [-1] * len(tracks)
    staves: list[SpineTrack] = []  # the first track of each
    for _, section in groupby(tracks, key=lambda track: track.section):
        kern = [track for track in section if track.kind == "kern"][::-1]
        numbers = [int(track.tags.get("staff", "0").split("/")[0]) for track in kern]
        if not all(numbers):
            numbers = list(range(len(kern)))
        ranks = {number: rank for rank, number in enumerate(sorted(set(numbers)))}
        for number, track in sorted(zip(numbers, kern, strict=True), key=lambda pair: pair[0]):
            if "percussion" not in track.tags:
                track_staves[track.index] = ranks[number]
            if ranks[number] == len(staves):
                staves.append(track)

    # Dynamics between two staves are marked with both, as *staff1/2.
    braces = {track.tags.get("staff") for track in tracks}
    staff_parts, names, instruments = [], [], []
    for staff, track in enumerate(staves):
        if staff == 0 or not _same_part(staves[staff - 1], track, braces):
            names.append("")
            instruments.append("")
        names[-1] = names[-1] or _instrument(track)
        code = track.tags.get("code", "")
        instruments[-1] = instruments[-1] or _INSTRUMENTS.get(code, "")
        staff_parts.append(len(names) - 1)
    return StaffLayout(
        track_staves, list(range(len(tracks)))[::-1], staff_parts, tuple(names), tuple(instruments)
    )


def _instrument(track: SpineTrack) -> str:
    tags = track.tags
    code = tags.get("code", "")
    if code in ("lh", "rh") or (not code and (tags.get("family") == "klav" or "hand" in tags)):
        code = "keyboard"
    # Engravers put titles where a keyboard's name would be printed.
    return _KEYBOARDS.get(code) or tags.get("name", "").strip() or _INSTRUMENTS.get(code, code)


def _is_keyboard(track: SpineTrack) -> bool:
    name = _instrument(track).lower()
    return name in _KEYBOARDS.values() or any(word in name for word in _KEYBOARD_NAMES)


def _same_part(upper: SpineTrack, lower: SpineTrack, braces: set[str | None]) -> bool:
    if "part" in upper.tags and "part" in lower.tags:
        return upper.tags["part"] == lower.tags["part"]
    if _is_keyboard(upper) and _is_keyboard(lower):
        return True
    names = {_instrument(upper), _instrument(lower)} - {""}
    return len(names) < 2 and f"{upper.tags.get('staff')}/{lower.tags.get('staff')}" in braces
