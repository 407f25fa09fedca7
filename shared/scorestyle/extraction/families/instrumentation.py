"""Instrumentation: what the file says plays each part, and how the parts share the notes.

Only parts that have pitched notes count. If no instrument is recognised, their shares are NaN.
"""

import math
import re
from functools import lru_cache

import numpy as np

from scorestyle.extraction.arrays import distinct
from scorestyle.extraction.feature import Family
from scorestyle.extraction.tally import mean_of, ratio, share_of, variation_of
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.marked import marks_of

#: Instrument: its section, and its names. The first that fits counts, so that "alto viola" is a
#: viola and "bass clarinet" a clarinet.
_INSTRUMENTS = {
    "continuo": ("keyboards", r"continu|fundament|contin\b|\bb\.? ?c\b"),
    "harpsichord": ("keyboards", r"harpsi|cemba|clavec|clavich|virginal|spinet"),
    "organ": ("keyboards", r"organ|orgel|orgue|harmonium"),
    "piano": ("keyboards", r"pian|klavier|clavier|keyboard|\b(?:pno|pf)\b"),
    "saxophone": ("woodwinds", r"sax"),
    "bassoon": ("woodwinds", r"bassoo?n\b|fagot"),
    "clarinet": ("woodwinds", r"[ck]lar[iy]net|basset"),
    "oboe": ("woodwinds", r"obo|hautbois|english.horn|anglais|corno ingl"),
    "flute": ("woodwinds", r"fl[uöû]t|flaut|\bflet|piccolo$|recorder"),
    "trombone": ("brass", r"trombon|posaun|puzon|sackbut"),
    "trumpet": ("brass", r"trump|tromp|tromb[ae]|clarin[oi]|cornet"),
    "horn": ("brass", r"horn|hörner|\bcor(?:n[oiu]?s?)?\b"),
    "tuba": ("brass", r"tuba|euphon|ophicl"),
    "harp": ("plucked", r"\b(?:h?arp[ae]?|harfe)\b"),
    "guitar": ("plucked", r"g[uh]?itar|chitar|(?:electric|acoustic|pluck).bass"),
    "lute": ("plucked", r"lute|liuto|laute|t[hi]e?orb|mandol|vihuela"),
    "double_bass": ("strings", r"(?:double|contra|kontra|string).?b?bas|violone"),
    "cello": ("strings", r"cell[oi]|violonc|\bvl?c\b"),
    "violin": ("strings", r"violin|violon|geige|skrzyp|\bvl?n\b"),
    "viola": ("strings", r"viol[ae]|bratsche|alt[oó]wka|\bvla\b"),
    "percussion": (
        "percussion",
        r"t[iy]mpan|drum|pauk|percus|xylo|glock|marimba|vibraph|celest|bell",
    ),
    "alto": ("voices", r"\b(?:contra?|c)?alt(?:[oi]|[uv]s)?\b|contratenor|countertenor|mezzo"),
    "soprano": ("voices", r"sopr|cant(?:o|[uv]s)|dis[ck]ant|superius|treble"),
    "tenor": ("voices", r"t[eé]nor"),
    "bass": ("voices", r"\bbass?(?:[oeiy]|[uv]s)?\b|bar[iy]ton"),
    "other_voice": (
        "voices",
        r"voi[cx]|vox|voc[ae]|stimme|gesang|chant|śpiew|choir|chor[ou]?s?\b"
        r"|q[uv]int[ouv]|sesto|sextus|vagans|triplum|motetus|contra\b",
    ),
    "other_strings": ("strings", r"string|\bviol\b|gamba"),
}
_SECTIONS = tuple(dict.fromkeys(section for section, _ in _INSTRUMENTS.values()))
#: A section of one instrument has one share.
_SINGLY = [name for name in _INSTRUMENTS if name not in _SECTIONS]


@lru_cache(4096)
def _instrument(name: str) -> str | None:
    name = re.sub(r"[\d_]", " ", name.casefold()).strip()
    return next((one for one, (_, names) in _INSTRUMENTS.items() if re.search(names, name)), None)


class _Parts:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.part = texture, texture.part
        notes = np.bincount(self.part)
        used = notes.nonzero()[0]
        self.notes = notes[used]
        names = dict(enumerate(marks_of(texture).instruments))
        self.instruments = [_instrument(names.get(part, "")) for part in used.tolist()]


def _shares(parts: _Parts) -> list[float]:
    if not any(parts.instruments):
        return [math.nan] * (2 * len(_SECTIONS) + len(_SINGLY) + 1)
    shares, players = dict.fromkeys((*_SECTIONS, *_SINGLY), 0.0), dict.fromkeys(_SECTIONS, 0)
    for instrument, notes in zip(parts.instruments, parts.notes.tolist(), strict=True):
        if instrument:
            section = _INSTRUMENTS[instrument][0]
            players[section] += 1
            for name in {section, instrument}:
                shares[name] += notes / len(parts.part)
    return [*shares.values(), *players.values(), len(set(parts.instruments) - {None})]


def _playing(parts: _Parts) -> list[float]:
    playing = np.bincount(distinct(parts.texture.bar << 16 | parts.part) >> 16)
    playing = playing[playing > 0]
    return [ratio(mean_of(playing), len(parts.notes)), share_of(playing == len(parts.notes))]


FAMILY = Family("instrumentation", _Parts, needs_marks=True)

FAMILY.define_several(
    [
        ("ins_parts", "count", "number of parts", "Number of parts."),
        ("ins_staves", "count", "number of staves", "Number of staves."),
        (
            "ins_unequal_parts",
            "ratio",
            "inequality of the parts",
            "Coefficient of variation of the parts' numbers of notes.",
        ),
    ],
    lambda p: [len(p.notes), len(np.bincount(p.texture.staff).nonzero()[0]), variation_of(p.notes)],
)
FAMILY.define_several(
    [
        (
            "ins_playing",
            "share",
            "parts at work",
            "Mean share of the parts that start a note in a bar, empty bars aside.",
        ),
        ("ins_tutti", "share", "tutti bars", "Share of those bars in which every part starts one."),
    ],
    _playing,
)
FAMILY.define_several(
    [
        *(
            (f"ins_{name}", "share", f"notes for {words}", f"Share of notes in parts for {words}.")
            for name in (*_SECTIONS, *_SINGLY)
            for words in [name.replace("_", " ").replace("plucked", "plucked strings")]
        ),
        *(
            (
                f"ins_{name}_parts",
                "count",
                f"parts among the {name}",
                f"Number of parts among the {name}.",
            )
            for name in _SECTIONS
        ),
        (
            "ins_distinct",
            "count",
            "number of instruments",
            "Number of distinct instruments of those.",
        ),
    ],
    _shares,
)
