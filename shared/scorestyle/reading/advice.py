"""What to do with a file that holds music in a form that cannot be read."""

import re
from typing import NamedTuple

_RECOGNISE = "turn it into MusicXML with optical music recognition, such as Audiveris"


class _Kind(NamedTuple):
    advice: str
    suffixes: str
    #: A pattern for the first bytes, where they tell.
    opening: bytes = b""


def _program(name: str, suffixes: str, opening: bytes = b"") -> _Kind:
    advice = f"it is a file of {name}: open it there and export it as MusicXML"
    return _Kind(advice, suffixes, opening)


_KINDS = (
    _Kind(
        "it is a PDF, which holds pictures of pages and no notes: export MusicXML from the program"
        f" that made it, or {_RECOGNISE}",
        ".pdf",
        rb"%PDF-",
    ),
    _Kind(
        f"it is a scan or another image, which holds no notes: {_RECOGNISE}",
        ".png .jpg .jpeg .tif .tiff .gif .bmp .webp .heic .jp2 .djvu .svg .ps .eps",
        rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|....ftyphei[cx]|AT&TFORM",
    ),
    _Kind(
        "it is a recording, which holds no notes: use a score or a MIDI file of the piece",
        ".mp3 .wav .flac .ogg .opus .m4a .aac .aif .aiff .wma .mp4 .mov",
        rb"ID3[\2-\4]|RIFF....WAVE|fLaC|OggS|FORM....AIF[FC]|....ftyp(?:M4A|mp4|isom)",
    ),
    _program("Sibelius", ".sib", rb"\x0fSIBELIUS"),
    _program("Finale", ".mus .musx .etf", rb"ENIGMA [BT]|PK.{0,80}vnd\.makemusic"),
    _program("Capella", ".cap .capx"),
    _program("Dorico", ".dorico"),
    _program("Guitar Pro", ".gp .gpx .gp3 .gp4 .gp5", rb".FICHIER GUITAR PRO"),
    _program("Encore", ".enc"),
    _Kind(
        "it is a file of NoteWorthy Composer: open it there and export it as MIDI",
        ".nwc .nwctxt",
        rb"\[NWZ\]|!NoteWorthyComposer",
    ),
    _Kind(r"it is LilyPond source: compile it with a \midi block and use the MIDI file", ".ly"),
)
_RECOGNISABLE = [kind for kind in _KINDS if kind.opening]
_OPENINGS = re.compile(b"|".join(b"(%b)" % kind.opening for kind in _RECOGNISABLE), re.DOTALL)
_BY_SUFFIX = {suffix: kind.advice for kind in _KINDS for suffix in kind.suffixes.split()}


def advice_by_suffix(suffix: str) -> str | None:
    """Return advice for a suffix in lower case, such as ``.pdf``, if there is any."""
    return _BY_SUFFIX.get(suffix)


def advice_by_content(data: bytes) -> str | None:
    """Return advice for a file whose first bytes show it to be no score, whatever its name."""
    match = _OPENINGS.match(data)
    return _RECOGNISABLE[match.lastindex - 1].advice if match and match.lastindex else None
