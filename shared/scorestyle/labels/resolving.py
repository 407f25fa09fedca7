"""Settle a score's labels: the given ones first, then its header, then its path."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from scorestyle.labels.composers import Match
from scorestyle.labels.credits import Credit, read_credit
from scorestyle.labels.paths import matches_in_path
from scorestyle.labels.works import work_of
from scorestyle.score.tables import Header

_STANDARD_COLUMNS = ("title", "composer", "period", "work")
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
    #: The user's further columns, without the empty cells.
    others: dict[str, str] = field(default_factory=dict)
    #: Why the composer stayed unlabelled.
    note: str | None = None


def resolve_labels(
    given: Mapping[str, str], header: Header, path: str, source_name: str = ""
) -> Labels:
    """Return a score's labels. A given one stands as it is; an empty cell gives none.

    ``path`` starts below the source's own folder or archive, whose name is ``source_name``.
    """
    name, note = given.get("composer") or None, None
    if name:
        composer = None if given.get("period") else read_credit(name).match.composer
    else:
        credit = _credit_of(header, path, source_name)
        composer = credit.match.composer
        name = credit.name or None
        note = None if name else _why_unlabelled(credit)
    return Labels(
        title=given.get("title") or header.title or header.work_title or None,
        composer=name,
        period=given.get("period") or (composer.period if composer else None),
        work=given.get("work") or work_of(header, name or path.rpartition("/")[0]),
        others={k: value for k, value in given.items() if value and k not in _STANDARD_COLUMNS},
        note=note,
    )


def _credit_of(header: Header, path: str, source_name: str) -> Credit:
    # Humdrum's COA holds what a source claims, which may be known to be false.
    if {key[:3] for key in header.fields} & {"COA", "COM"} == {"COA"}:
        return Credit(objection=f"the score is only attributed to {header.composer!r}")
    credit = read_credit(header.composer)
    if credit.match.composer or credit.stranger or credit.objection:
        return credit
    match = credit.match
    for clue in matches_in_path(path, source_name):
        match = _narrow(match, clue) if match.candidates else clue
    if catalogue := _OWNED_CATALOGUE.search(f"{header.composer} {header.catalogue} {path}"):
        match = _narrow(match, read_credit(_CATALOGUE_OWNERS[catalogue[1].lower()]).match)
    return Credit(match)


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
