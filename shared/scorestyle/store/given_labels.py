"""The labels that were given to a score, and which of two statements prevails.

A statement outlasts those of a lower rank, until the user changes that very cell of the lower
one. Between equals the later prevails, by when it was asked for and not by when its job ran.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from scorestyle.store.columns import storable

#: Who gave a label: the source's own label file, ``ingest --labels``, or ``label``.
Giver = Literal["source", "table", "command"]
_RANKS = {"source": 0, "table": 1, "command": 2}


@dataclass
class GivenLabels:
    """One score's given labels. Times are seconds on the database's clock.

    Examples
    --------
    >>> given = GivenLabels()
    >>> given.state({"composer": "Haydn"}, by="source", at=1)
    >>> given.state({"composer": "Hoffstetter"}, by="command", at=2)
    >>> given.state({"composer": "Haydn"}, by="source", at=3)
    >>> given.values
    {'composer': 'Hoffstetter'}
    """

    #: By name. "" takes a label away, even one that the score's header would give.
    values: dict[str, str] = field(default_factory=dict)
    #: By name: ``by``, ``at``, and ``under``, what each giver of a lower rank last said.
    provenance: dict[str, dict[str, Any]] = field(default_factory=dict)

    def state(
        self, labels: Mapping[str, str], *, by: Giver, at: float, may_undo: bool = True
    ) -> None:
        """Take a statement. An empty cell withdraws its giver's word; the command's, the label.

        Without ``may_undo``, not even a changed cell overrides a higher rank.
        """
        for name, value in labels.items():
            name, value = storable(name), storable(value)
            earlier = self._record(name)
            under = dict(earlier["under"])
            if _RANKS[by] > _RANKS[earlier["by"]]:
                if value or by == "command":
                    if present := self.values.get(name):
                        under[earlier["by"]] = present
                    self._set(name, value, by, at, under)
            elif at < earlier["at"]:
                continue
            elif by == earlier["by"]:
                if value or by == "command":
                    self._set(name, value, by, at, under)
                else:
                    self._set(name, under.get("source"), "source", at, {})
            elif value and may_undo:
                if by == "source" and by not in under:  # it may have said so all along
                    self.provenance[name] = {**earlier, "under": under | {by: value}}
                elif under.pop(by, None) != value:
                    self._set(name, value, by, at, under if by == "table" else {})

    def changed_since(self, cells: Mapping[str, str], at: float) -> set[str]:
        """Return the names for which the source has since given other values than these."""
        return {
            name
            for name, value in cells.items()
            if (record := self._record(name))["by"] == "source"
            and record["at"] > at
            and value
            and self.values.get(name, value) != value
        }

    def reset(self, name: str, *, at: float) -> None:
        """End the user's corrections of a label, and return to the source's value if known."""
        if (earlier := self._record(name))["by"] != "source":
            self._set(name, earlier["under"].get("source"), "source", at, {})

    def merge(self, later: "GivenLabels", *, may_undo: bool) -> None:
        """Take the statements that were made of a later version of the score."""
        for name, record in later.provenance.items():
            said = {**record["under"], record["by"]: later.values.get(name, "")}
            for by in sorted(said, key=_RANKS.__getitem__):
                undoing = may_undo or by != "source"
                self.state({name: said[by]}, by=by, at=record["at"], may_undo=undoing)

    def _record(self, name: str) -> dict[str, Any]:
        return self.provenance.get(name, {"by": "source", "at": 0.0, "under": {}})

    def _set(self, name: str, value: str | None, by: Giver, at: float, under: dict) -> None:
        self.provenance[name] = {"by": by, "at": at, "under": under}
        if value is None:
            self.values.pop(name, None)
        else:
            self.values[name] = value
