"""The labels that were given to a score, and which of two statements prevails.

A *correction* comes from the ``label`` command or from ``ingest --labels``. It outlasts what the
source's own label file says, until the user changes that very cell. Between equals the later
one prevails, by the time at which it was asked for and not by when its job ran.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from scorestyle.store.columns import storable


@dataclass
class GivenLabels:
    """One score's given labels. Times are seconds on the database's clock.

    Examples
    --------
    >>> given = GivenLabels()
    >>> given.take_from_source({"composer": "Haydn"}, at=1)
    >>> given.correct({"composer": "Hoffstetter"}, at=2)
    >>> given.take_from_source({"composer": "Haydn"}, at=3, may_undo=True)
    >>> given.values
    {'composer': 'Hoffstetter'}
    """

    #: By name. "" takes a label away, even one that the score's header would give.
    values: dict[str, str] = field(default_factory=dict)
    #: By name: ``at``, and for a correction ``over``, the source's value or "" if unknown.
    provenance: dict[str, dict[str, Any]] = field(default_factory=dict)

    def correct(self, labels: Mapping[str, str | None], *, at: float) -> None:
        """Apply the user's corrections. None leaves a label to the header and the path."""
        for name, value in labels.items():
            earlier = self.provenance.get(storable(name), {})
            if "over" not in earlier or at >= earlier["at"]:
                over = earlier.get("over", self.values.get(name, ""))
                self._set(name, value, at=at, over=over)

    def take_from_source(
        self, labels: Mapping[str, str], *, at: float, may_undo: bool = False
    ) -> None:
        """Apply a source's own labels. With ``may_undo``, a changed cell ends a correction."""
        for name, value in labels.items():
            earlier = self.provenance.get(storable(name), {"at": 0.0})
            if at < earlier["at"]:
                continue
            if "over" not in earlier:
                self._set(name, value or None, at=at)
            elif may_undo and value and not earlier["over"]:
                self.provenance[storable(name)] = {**earlier, "over": storable(value)}
            elif may_undo and value and storable(value) != earlier["over"]:
                self._set(name, value, at=at)

    def forget(self, name: str, *, at: float) -> None:
        """End a correction, and return to the source's value if that is known."""
        if "over" in (earlier := self.provenance.get(name, {})):
            self._set(name, earlier["over"] or None, at=at)

    def merge(self, later: "GivenLabels", *, may_undo: bool) -> None:
        """Apply what was given to a later version of the score."""
        for name, record in later.provenance.items():
            value = later.values.get(name)
            if "over" in record:
                self.correct({name: value}, at=record["at"])
            else:
                self.take_from_source({name: value or ""}, at=record["at"], may_undo=may_undo)

    def _set(self, name: str, value: str | None, **record: Any) -> None:
        name = storable(name)
        self.provenance[name] = record
        if value is None:
            self.values.pop(name, None)
        else:
            self.values[name] = storable(value)
