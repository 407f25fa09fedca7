"""What a score is written for, as far as its parts' names and its notes show."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from scorestyle.score.tables import Score, Table

INSTRUMENTATIONS = (
    "solo-keyboard",
    "solo",
    "song",
    "vocal",
    "string-quartet",
    "ensemble",
    "unknown",
)

#: The first that fits a part's name counts. Some of the short words are Humdrum's codes.
_NAMES = {
    "other": r"[ck]lar(?:inet|s?\b)|trombon|trump|tromp|sax|fl[uöaû]|recorder|g(?:u|h)?it|lute|drum"
    r"|percus|timp|horn|\bcorn?\b|corn[oe]|obo|bassoon|fagot|tuba|continuo|\b(?:h?arp[ae]?|harfe)\b"
    r"|(?:double|contra|electric|acoustic|string) ?bass|mandol|banjo|ukul|accord|marimba|vibra",
    "keyboard": r"pian|klavier|clav[ie]|cemb|harpsi|organ|orgel|orgue|keyboard|virginal|spinet"
    r"|\b(?:pno|pf|forte|[lr]\.? ?h)\b|(?:left|right) hand",
    "strings": r"viol|cello|geige|bratsche|\b(?:vl?n|vla|vl?c)\b",
    "voice": r"voi[cx]|vox|voc[ae]|stimme|gesang|chant|cant[ou]|sopr|mezzo|\bc?alt(?:o|us)?\b|tenor"
    r"|barit|\bbass(?:o|us|e)?\b|superius|contra|quint[ou]|vagans|triplum|choir|chor\b",
}
_FAMILY_NAMES = {family: re.compile(names, re.IGNORECASE) for family, names in _NAMES.items()}
_PROGRAM_FAMILIES = {
    **dict.fromkeys((*range(8), *range(16, 21)), "keyboard"),
    **dict.fromkeys(range(40, 43), "strings"),
    **dict.fromkeys(range(52, 55), "voice"),
}
_KEYBOARD_TITLE = re.compile(r"klavier|clavier|clavecin|keyboard|\binventio", re.IGNORECASE)
_QUARTET_TITLE = re.compile(
    r"string quartet|streichquartett|quatuor [aà] cordes|quartetto (?:per |d')archi", re.IGNORECASE
)
#: The guitar's lowest note, and the span of two hands.
_LOW_E, _THREE_OCTAVES = 40, 36
_CHORDAL_SHARE = 0.15


def instrumentation_of(score: Score) -> str:
    r"""Return one of :data:`INSTRUMENTATIONS`.

    Examples
    --------
    >>> from scorestyle.reading import read_score
    >>> instrumentation_of(read_score(b"**kern\n*Ipiano\n4c\n*-\n"))
    'solo-keyboard'
    """
    notes, names = score.sounding_notes, score.header.instruments
    parts = np.flatnonzero(np.bincount(notes["part"])).tolist()
    families = [_family(names[part] if part < len(names) else "") for part in parts]
    if not parts or not set(families) <= {"keyboard", ""}:
        return _of_families(families)
    staves = np.count_nonzero(np.bincount(notes["staff"]))
    # Kern and MIDI may give each hand, or each voice of a fugue, a part of its own.
    if "keyboard" in families:
        has_other_players = len(parts) > 1 and staves > len(parts) + ("" not in families)
        return "ensemble" if has_other_players else "solo-keyboard"
    titles = f"{score.header.work_title} {score.header.title}"
    listed = score.header.fields.get("AIN", "")  # Humdrum's list of the instruments
    in_list = {_family(name) for name in listed.split()} - {""}
    is_for_strings = in_list == {"strings"} or _QUARTET_TITLE.search(titles)
    if staves == len(parts) == 4 and is_for_strings:
        return "string-quartet"
    if in_list == {"keyboard"} or _KEYBOARD_TITLE.search(titles):
        return "solo-keyboard"
    if staves > len(parts) == 1 or (staves <= 3 and _lies_under_two_hands(notes)):
        return "solo-keyboard"
    return "solo" if staves == 1 else "unknown"


def stated_instrumentation(labels: Mapping[str, str]) -> str | None:
    """Return the label ``instrumentation`` if it is one of :data:`INSTRUMENTATIONS`.

    It outranks what :func:`instrumentation_of` infers.

    Examples
    --------
    >>> stated_instrumentation({"instrumentation": "String quartet"})
    'string-quartet'
    """
    value = "-".join(labels.get("instrumentation", "").lower().split())
    return value if value in INSTRUMENTATIONS else None


def instrumentation_of_programs(programs: Sequence[int]) -> str:
    """Return one of :data:`INSTRUMENTATIONS` from each part's General MIDI program.

    Examples
    --------
    >>> instrumentation_of_programs([0]), instrumentation_of_programs([0, 0])
    ('solo-keyboard', 'ensemble')
    """
    families = [_PROGRAM_FAMILIES.get(program, "other") for program in programs]
    return "solo-keyboard" if families == ["keyboard"] else _of_families(families)


@lru_cache(maxsize=1024)
def _family(name: str) -> str:
    """Return "" for a name that tells nothing, such as "Part 1" or a movement's number."""
    name = re.sub(r"[\d_]", " ", name)
    return next((family for family, names in _FAMILY_NAMES.items() if names.search(name)), "")


def _of_families(families: list[str]) -> str:
    kinds = set(families) - {""}
    if kinds == {"voice"}:
        return "vocal"
    if len(families) <= 1:
        return "solo" if families else "unknown"
    if families == ["strings"] * 4:
        return "string-quartet"
    if families.count("voice") == 1 and set(families) == {"voice", "keyboard"}:
        return "song"
    return "ensemble"


def _lies_under_two_hands(notes: Table) -> bool:
    """Tell whether the notes reach low and wide, and often start together on one staff."""
    low, high = int(notes["midi"].min()), int(notes["midi"].max())
    staves = notes["staff"].astype(np.int64)
    starts = np.sort(notes["onset_ticks"] * (staves.max() + 1) + staves)
    chords = np.count_nonzero(np.diff(starts)) + 1
    is_wide = high - low >= _THREE_OCTAVES and (low < _LOW_E or staves.min() < staves.max())
    return is_wide and bool(chords <= (1 - _CHORDAL_SHARE) * len(notes))
