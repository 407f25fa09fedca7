"""Name the work that a score belongs to, so that its movements get the same name."""

import re

from scorestyle.labels.names import name_words
from scorestyle.score.tables import Header

_NUMBER = r"(?:no|nr|n°|nº|n|number)\.? ?(\d+)"
_OPUS = re.compile(rf"\bop(?:us)?\.? ?(\d+[a-z]?)\b(?:[ ,]*{_NUMBER}|[/-](\d+))?", re.IGNORECASE)
_NUMBERED = re.compile(rf"\b{_NUMBER}", re.IGNORECASE)
#: A catalogue's letters, then a number such as "846", "XVI:12", "117/12" or "3.1".
_ANY_CATALOGUE = re.compile(
    r"(?<![\w/])(?!(?i:no|nr|n|vol|book|op|opus|mvt|mvmt)\b)([A-Za-z]{1,6}?)\.? ?"
    r"((?:\b[IVX]+[a-z]?[:/. ] ?)?\d+(?:[:/.]\d+)?)([a-z]?)\b"
)
#: In a title, only these letters are surely a catalogue's.
_KNOWN_CATALOGUE = re.compile(r"\b(?:(?:BWV|BuxWV|HWV|TWV|KV|RV|Wq|WoO|Sz|K|D)\.? ?\d|Hob\b).*")
_KOECHEL_EDITION = re.compile(r"\bK\d (?=\d)")
_KEY = re.compile(r"\bin ([A-G](?:[ -](?:flat|sharp))?(?: m(?:aj|in)or)?)(?!\w)", re.IGNORECASE)
_MOVEMENT = re.compile(
    r"[ ,:;(-]*\b(?:(?:mvmt|mvt|mov|movement|satz)\b|\d\w* (?:mvmt|mvt|mov|movement|satz)\b"
    r"|(?-i:(?<=[,:;-] )[IVX]+\. )).*",
    re.IGNORECASE,
)
#: Words that name a kind of piece, a key, a tempo or a scoring, and so no one work.
_GENERIC_WORDS = frozenset(
    """
    a b c d e f g h es as fis cis flat sharp major minor dur moll majeur mineur maggiore minore
    in en for and et und fur pour per on no nr op opus posth untitled score title new piece
    piano pianoforte keyboard klavier organ harpsichord violin viola cello flute guitar lute
    string strings solo voice voices orchestra choir tre duo duet trio quartet quartett quintet
    sonata sonate sonatina sonatine symphony sinfonia sinfonie symphonie concerto suite partita
    prelude praeludium preludio fugue fuga fuge toccata fantasia fantasie fantasy invention
    inventio etude study nocturne waltz valse walzer mazurka polonaise ballade scherzo impromptu
    intermezzo rondo variation theme minuet menuet menuetto march dance song lied air aria
    chorale choral hymn psalm canon bagatelle romance serenade divertimento overture cantata
    gavotte gigue jig reel hornpipe sarabande allemande courante bourree polka madrigal motet
    mass missa messe sine nomine brevis requiem kyrie gloria credo sanctus agnus dei magnificat
    ave maria salve regina allegro allegretto andante andantino adagio largo lento presto
    moderato vivace finale
    """.split()  # noqa: SIM905
)


def work_of(header: Header, owner: str) -> str | None:
    """Return a name such as "Joseph Haydn: Op. 76 No. 3", or None if the header gives no hold.

    ``owner`` is the composer or, failing that, the folder. Without either, an opus number or a
    title could be anybody's.
    """
    title = _MOVEMENT.sub("", (header.work_title or header.title)[:300])
    if not owner:
        return None
    identity = _catalogue_number(header, title) or _distinct_title(header, title)
    return f"{owner}: {identity}" if identity else None


def _catalogue_number(header: Header, title: str) -> str | None:
    catalogue = _KOECHEL_EDITION.sub("K ", header.catalogue[:300])
    if opus := _OPUS.search(catalogue) or _OPUS.search(title):
        # The six quartets of one opus are six works.
        numbers = [match[2] or match[3] for match in _OPUS.finditer(f"{catalogue}; {title}")]
        numbers += _NUMBERED.findall(f"{catalogue}; {title}")
        number = next(filter(None, numbers), None)
        key = _KEY.search(title)
        within = f" No. {int(number)}" if number else f" in {key[1].capitalize()}" if key else ""
        return f"Op. {opus[1].lower()}{within}"
    in_title = _KNOWN_CATALOGUE.search(title)
    entry = _ANY_CATALOGUE.search(f"{catalogue}; {in_title[0] if in_title else ''}")
    if not entry:
        return None
    letters, number, part = entry[1].upper(), entry[2].lstrip("0") or "0", entry[3]
    if letters == "BWV":  # what follows its number is a movement
        number = re.split(r"[:/.]", number)[0]
    number = re.sub(r"[:/. ]+", ":", number)
    return f"{'K' if letters == 'KV' else letters} {number}{'' if header.work_title else part}"


def _distinct_title(header: Header, title: str) -> str | None:
    """Return a title that a composer would give to one work only."""
    is_movement = header.work_title or title != header.title or "OMV" in header.fields
    words = name_words(title)
    is_generic = all(word in _GENERIC_WORDS or word[:-1] in _GENERIC_WORDS for word in words)
    if not is_movement or not words or (is_generic and not re.search(r"\d", title)):
        return None
    return " ".join(re.findall(r"\w+", title.casefold()))
