"""The public corpora that can be fetched by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Collection:
    """A named set of public sources."""

    name: str
    """What to give as a job's source."""
    description: str
    """What it holds."""
    terms: str
    """Who encoded it, and what may be done with it."""
    sources: tuple[str, ...]
    """The sources that it stands for; none if it has its own list of files."""


def _github(owner: str, repositories: str) -> tuple[str, ...]:
    return tuple(f"github:{owner}/{repository}" for repository in repositories.split())


_KERN_TERMS = "Rights are stated in each file; many forbid commercial use or redistribution."
_DCML_TERMS = "Digital and Cognitive Musicology Lab, EPFL: CC BY-NC-SA 4.0."
_PDMX_TERMS = (
    "PDMX, from MuseScore's users. CC0 or Public Domain Mark, as each uploader claims; "
    "scores whose own notice disagrees are left out."
)

_BACH_KEYBOARD = _github("humdrum-tools", "bach-wtc/kern inventions/kern")
_KERN_KEYBOARD = (
    *_BACH_KEYBOARD,
    *_github(
        "craigsapp",
        """scarlatti-keyboard-sonatas/kern haydn-piano-sonatas/kern mozart-piano-sonatas/kern
        beethoven-piano-sonatas/kern hummel-preludes/kern chopin-mazurkas/kern
        chopin-preludes/kern joplin/kern scriabin""",
    ),
)
#: Without the editions of works that the kern collections have.
_DCML_KEYBOARD = _github(
    "DCMLab",
    """bach_en_fr_suites couperin_clavecin handel_keyboard cpe_bach_keyboard jc_bach_sonatas
    kozeluh_sonatas schumann_kinderszenen liszt_pelerinage tchaikovsky_seasons dvorak_silhouettes
    grieg_lyric_pieces debussy_suite_bergamasque debussy_preludes debussy_etudes debussy_estampes
    debussy_childrens_corner ravel_piano rachmaninoff_piano bartok_bagatelles
    poulenc_mouvements_perpetuels schulhoff_suite_dansante_en_jazz""",
)

_KERN_QUARTETS = (
    *_github("musedata", "humdrum-haydn-quartets/kern humdrum-mozart-quartets/kern"),
    *_github("craigsapp", "beethoven-string-quartets/kern"),
)
_CHORALES = _github("craigsapp", "bach-370-chorales/kern")
_JOSQUIN_PROJECT = _github(
    "josquin-research-project", "Agr Bus Com Duf Isa Jap Jos Mar Obr Oke Ort Rue"
)
_OPENSCORE_QUARTETS = _github("OpenScore", "StringQuartets")

#: What holds for every score of these repositories, though not every file says so.
_KNOWN_LABELS = (
    ("instrumentation", "solo-keyboard", _KERN_KEYBOARD + _DCML_KEYBOARD),
    ("instrumentation", "string-quartet", _KERN_QUARTETS + _OPENSCORE_QUARTETS),
    ("instrumentation", "vocal", _CHORALES),
    ("composer", "Johann Sebastian Bach", _BACH_KEYBOARD + _CHORALES),
    ("period", "Renaissance", _JOSQUIN_PROJECT),
)

_COLLECTIONS = (
    Collection(
        "panorama",
        "5,661 scores by 451 composers from 1276 to 1950, in all scorings, from 67 repositories "
        "and music21's corpus",
        "Periods, works and years are model-labelled. Kern by Craig Stuart Sapp, CCARH and "
        "MuseData, David Huron, Bryan Bell, the Josquin Research Project, the Tasso in Music "
        "Project, the Polyrhythm Project and DDMAL, and music21's Palestrina and Trecento. "
        f"{_KERN_TERMS} {_DCML_TERMS} Polish Scores, the Fryderyk Chopin Institute: CC BY 4.0. "
        "The 1520s Project, Benjamin Ory: CC BY-NC 4.0. Measuring Polyphony: CC BY 3.0. "
        "OpenScore, and Hauptstimme by Mark Gotham and others: CC0.",
        (),
    ),
    Collection(
        "piano-periods",
        "Solo keyboard from Baroque to Modern: kern-keyboard and dcml-keyboard together",
        f"Kern by Craig Stuart Sapp, David Huron and Bryan Bell. {_KERN_TERMS} {_DCML_TERMS}",
        _KERN_KEYBOARD + _DCML_KEYBOARD,
    ),
    Collection(
        "kern-keyboard",
        "GitHub's copies of KernScores' keyboard music, from Bach to Scriabin",
        f"Craig Stuart Sapp, David Huron and Bryan Bell. {_KERN_TERMS}",
        _KERN_KEYBOARD,
    ),
    Collection(
        "kern-quartets",
        "GitHub's copies of KernScores' string quartets by Haydn, Mozart and Beethoven",
        f"CCARH and MuseData, and Craig Stuart Sapp. {_KERN_TERMS}",
        _KERN_QUARTETS,
    ),
    Collection(
        "bach-chorales",
        "370 four-part chorales by J. S. Bach, in kern",
        f"Craig Stuart Sapp. {_KERN_TERMS}",
        _CHORALES,
    ),
    Collection(
        "josquin-project",
        "Renaissance polyphony by Josquin, Ockeghem, Du Fay, La Rue and others, in kern",
        f"The Josquin Research Project. {_KERN_TERMS}",
        _JOSQUIN_PROJECT,
    ),
    Collection(
        "dcml-keyboard",
        "Keyboard music from Couperin to Poulenc, in MuseScore files",
        _DCML_TERMS,
        _DCML_KEYBOARD,
    ),
    Collection(
        "openscore-lieder",
        "About 1,460 songs of the long nineteenth century",
        "OpenScore: CC0.",
        _github("OpenScore", "Lieder"),
    ),
    Collection(
        "openscore-quartets",
        "About 120 whole string quartets",
        "OpenScore: CC0.",
        _OPENSCORE_QUARTETS,
    ),
    Collection(
        "pdmx-piano",
        "MuseScore users' solo keyboard scores by known composers (a 2 GB download)",
        _PDMX_TERMS,
        ("musescore:pdmx?composer=known&instrumentation=solo-keyboard&subset=deduplicated",),
    ),
)

CATALOGUE = {collection.name: collection for collection in _COLLECTIONS}


def known_labels(repository: str) -> dict[str, str]:
    """Return the labels that hold for all scores of a GitHub repository, given as OWNER/REPO.

    Examples
    --------
    >>> known_labels("musedata/humdrum-haydn-quartets")
    {'instrumentation': 'string-quartet'}
    """
    start = f"github:{repository}/".lower()
    return {
        label: value
        for label, value, sources in _KNOWN_LABELS
        if any(f"{source}/".lower().startswith(start) for source in sources)
    }
