"""Settle a score's labels: the given ones first, then its header, then its path."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from scorestyle.labels.attribution import Credit, read_credit
from scorestyle.labels.composers import Composer, Match
from scorestyle.labels.dates import year_of
from scorestyle.labels.names import name_words
from scorestyle.labels.paths import matches_in_path
from scorestyle.labels.spellings import canonical_label
from scorestyle.labels.works import work_of
from scorestyle.score.tables import Header

_STANDARD_COLUMNS = ("title", "composer", "period", "work")
#: A first print may follow the composer's death by so many years.
_POSTHUMOUS_YEARS = 10
#: Catalogues that list the works of one bearer of a shared surname.
_CATALOGUE_OWNERS = {"bwv": "Johann Sebastian Bach", "wq": "Carl Philipp Emanuel Bach"}
_OWNED_CATALOGUE = re.compile(r"(?<![a-z])(bwv|wq)[ ._]*\d", re.IGNORECASE)


@dataclass(frozen=True)
class Labels:
    """What is known about a score beside its notes; None where nothing is."""

    title: str | None = None
    composer: str | None = None
    period: str | None = None
    work: str | None = None
    #: The label ``year`` as a number.
    year: int | None = None
    #: Every further label as text, ``year`` among them.
    others: dict[str, str] = field(default_factory=dict)
    #: Why the composer stayed unlabelled.
    note: str | None = None


def resolve_labels(
    given: Mapping[str, str], header: Header, path: str, source_name: str = ""
) -> Labels:
    """Return a score's labels. A given one comes first; an empty cell gives none.

    Parameters
    ----------
    given
        From label files or the user, by lower-case name.
    header
        What the file says about itself.
    path
        Starts below the source's own folder or archive.
    source_name
        The name of that folder or archive.

    Examples
    --------
    >>> labels = resolve_labels({"year": "c. 1835"}, Header(composer="F. Chopin"), "1.krn")
    >>> labels.composer, labels.period, labels.year
    ('Frédéric Chopin', 'Romantic', 1835)
    """
    given = {label: canonical_label(label, value) for label, value in given.items() if value}
    name, note = given.get("composer"), None
    if name:
        composer = read_credit(name).match.composer
    else:
        credit = _credit_of(header, path, source_name)
        composer = credit.match.composer
        name = credit.name or None
        note = None if name else _why_unlabelled(credit)
    others = {label: value for label, value in given.items() if label not in _STANDARD_COLUMNS}
    if "year" not in others and (year := _year_of_composition(header, composer)):
        others["year"] = str(year)
    return Labels(
        title=given.get("title") or header.title or header.work_title or None,
        composer=name,
        period=given.get("period") or (composer.period if composer else None) or None,
        work=given.get("work") or work_of(header, name or path.rpartition("/")[0]),
        year=year_of(others.get("year", "")),
        others=others,
        note=note,
    )


def _year_of_composition(header: Header, composer: Composer | None) -> int | None:
    """A date outside the composer's life is that of an edition or of the file."""
    year = year_of(header.date)
    if (
        year
        and composer
        and not composer.born < year <= (composer.died or year) + _POSTHUMOUS_YEARS
    ):
        return None
    return year


def _credit_of(header: Header, path: str, source_name: str) -> Credit:
    # Humdrum's COA holds what a source claims, which may be known to be false.
    if {key[:3] for key in header.fields} & {"COA", "COM"} == {"COA"}:
        return Credit(objection=f"the score is only attributed to {header.composer!r}")
    credit = read_credit(header.composer)
    titles = map(name_words, (header.title, header.work_title))
    if credit.stranger and name_words(credit.stranger) in titles:
        credit = Credit()
    if credit.match.composer or credit.objection:
        return credit
    clues = matches_in_path(path, source_name)
    if credit.stranger:
        return _stranger_unless_disputed(credit, header, clues)
    match = credit.match
    for clue in clues:
        match = _narrow(match, clue) if match.candidates else clue
    if catalogue := _OWNED_CATALOGUE.search(f"{header.composer} {header.catalogue} {path}"):
        match = _narrow(match, read_credit(_CATALOGUE_OWNERS[catalogue[1].lower()]).match)
    return Credit(match)


def _stranger_unless_disputed(credit: Credit, header: Header, clues: list[Match]) -> Credit:
    """An unknown name in a known composer's folder may be a poet's or an editor's.

    Humdrum's COM is written by hand and is trusted, and so is a relative's name.
    """
    known = next((clue.composer for clue in clues if clue.composer), None)
    is_trusted = any(key.startswith("COM") for key in header.fields)
    if not known or is_trusted or not known.surnames.isdisjoint(name_words(credit.stranger)):
        return credit
    return Credit(objection=f"the header names {credit.stranger!r}, but the path {known.name}")


def _narrow(match: Match, clue: Match) -> Match:
    """Let a clue choose among the candidates, but never bring in another."""
    return clue if not match.composer and clue.composer in match.candidates else match


def _why_unlabelled(credit: Credit) -> str:
    if credit.objection:
        return credit.objection
    if names := [composer.name for composer in credit.match.candidates]:
        others = names[1:] or ["a namesake"]
        return f"the name is ambiguous: {', '.join([names[0], *others[:-1]])} or {others[-1]}"
    return "neither the header nor the path names a composer"
