"""The labels that were given to a score, and which of several statements prevails.

Three givers may speak of a label: the source's own label file, the table of ``ingest --labels``,
and the ``label`` command. Each outranks those before it, until the user changes that very cell of
a lower one. Of one giver's statements the later counts, by when it was asked for and not by when
its job ran.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from scorestyle.store.columns import storable

Giver = Literal["source", "table", "command"]
_BY_RANK: tuple[Giver, ...] = ("source", "table", "command")


class Statement(NamedTuple):
    """What a giver last said of a label."""

    value: str
    #: When it was asked for, in seconds on the database's clock.
    at: float
    #: Tells one source's cell from another's; None if unknown.
    cell: int | None = None
    #: False once a lower giver's changed cell, or a reset, has ended it.
    stands: bool = True


@dataclass
class GivenLabels:
    """One score's given labels.

    Examples
    --------
    >>> given = GivenLabels()
    >>> given.state({"composer": "Haydn"}, by="source", at=1)
    >>> given.state({"composer": "Hoffstetter"}, by="command", at=2)
    >>> given.state({"composer": "Haydn"}, by="source", at=3)
    >>> given.values
    {'composer': 'Hoffstetter'}
    """

    #: By name and giver.
    statements: dict[str, dict[Giver, Statement]] = field(default_factory=dict)

    @classmethod
    def from_json(cls, values: Mapping[str, str], stored: Mapping[str, dict]) -> "GivenLabels":
        """Rebuild them. A value without statements counts as the source's, from long ago."""
        given = cls({name: {"source": Statement(value, 0.0)} for name, value in values.items()})
        for name, said in stored.items():
            given.statements[name] = {by: Statement(*fields) for by, fields in said.items()}
        return given

    def to_json(self) -> dict[str, dict]:
        """Return the statements as they are stored."""
        return {
            name: {by: list(statement) for by, statement in said.items()}
            for name, said in self.statements.items()
        }

    @property
    def values(self) -> dict[str, str]:
        """The prevailing values. Only the command's may be "", which takes a label away."""
        return {
            name: said[by].value
            for name, said in self.statements.items()
            for by in _BY_RANK
            if by in said and said[by].stands and (said[by].value or by == "command")
        }

    def state(
        self,
        labels: Mapping[str, str],
        *,
        by: Giver,
        at: float,
        cell: int | None = None,
        may_undo: bool = True,
    ) -> None:
        """Take a giver's labels. An empty cell withdraws that giver's word.

        Without ``may_undo``, not even a changed cell overrides a higher giver.
        """
        for name, value in labels.items():
            said, value = self.statements.setdefault(storable(name), {}), storable(value)
            earlier = said.get(by)
            if earlier and earlier.at > at:
                continue
            said[by] = Statement(value, at, cell)
            is_repeated = earlier is not None and earlier.value == value
            # A source may have said so all along; a table is brought in order to change things.
            is_known_cell = earlier is not None and earlier.value != "" and earlier.cell == cell
            if value and may_undo and not is_repeated and (by == "table" or is_known_cell):
                self._end(said, _BY_RANK[_BY_RANK.index(by) + 1 :], at)

    def changed_since(self, cells: Mapping[str, str], at: float) -> set[str]:
        """Return the names for which the source has since given other values than these."""
        latest = {name: self.statements.get(name, {}).get("source") for name in cells}
        return {
            name
            for name, said in latest.items()
            if said and said.at > at and cells[name] and said.value not in ("", cells[name])
        }

    def reset(self, name: str, *, at: float) -> None:
        """End the user's corrections of a label, so that the source counts again."""
        for by in _BY_RANK[1:]:
            if by in self.statements.get(name, {}):
                self.statements[name][by] = Statement("", at, stands=False)

    def merge(self, later: "GivenLabels", *, may_undo: bool) -> None:
        """Take the statements that were made of a later version of the score."""
        for name, said in later.statements.items():
            for by in (by for by in _BY_RANK if by in said and said[by].stands):
                value, at, cell, _ = said[by]
                self.state({name: value}, by=by, at=at, cell=cell, may_undo=may_undo)

    @staticmethod
    def _end(said: dict[Giver, Statement], givers: tuple[Giver, ...], at: float) -> None:
        for by in givers:
            if by in said and said[by].at < at:
                said[by] = said[by]._replace(stands=False)
