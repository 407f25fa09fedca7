"""A score and a classification as a notebook shows them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from scorestyle.errors import ScoreError
from scorestyle.score.bars import count_bars
from scorestyle.score.tables import Score

if TYPE_CHECKING:
    from pandas import DataFrame

    from scorestyle.report.engraving import Engraving


class ShownScore(Score):
    """A :class:`~scorestyle.score.tables.Score` that can show itself."""

    def to_frame(self) -> "DataFrame":
        """Return the sounding notes as ``scorestyle notes`` prints them; times in quarter notes."""
        from pandas import DataFrame

        from scorestyle.score.note_list import NOTE_COLUMNS, note_rows

        return DataFrame(note_rows(self), columns=list(NOTE_COLUMNS))

    def excerpt(
        self,
        bar: int | None = None,
        last_bar: int | None = None,
        *,
        notes: Sequence[int] = (),
        width: int = 800,
    ) -> "Engraving":
        """Engrave some bars; by default those of ``notes``, or else the opening.

        Parameters
        ----------
        bar, last_bar
            Printed numbers, both included.
        notes
            Rows of ``notes`` to colour, as a reason's place or a match gives them.
        width
            The most pixels across.
        """
        from scorestyle.report.engraving import cut_out, engrave

        bars = None if bar is None else (bar, last_bar or bar)
        return engrave([cut_out(self, notes=notes, bars=bars)], width=width)[0]

    def __repr__(self) -> str:
        return f"<Score: {self._summary()}>"

    def _repr_html_(self) -> str:
        return _render(heading=self._summary(), opening=_images(self, [()]), predictions={})

    def _summary(self) -> str:
        from scorestyle.report.wording import counted

        facts = [
            self.header.composer,
            self.header.title or self.header.work_title,
            counted(count_bars(self), "bar"),
            counted(len(self.sounding_notes), "note"),
            self.format,
        ]
        return ", ".join(filter(None, facts))


class Classification(dict[str, Any]):
    """What ``scorestyle classify --json`` prints, with the ``score`` that it is about."""

    def __init__(self, file: str, predictions: dict[str, Any], score: ShownScore) -> None:
        super().__init__(file=file, predictions=predictions)
        self.score = score

    def _repr_html_(self) -> str:
        reasons = [
            reason for answer in self["predictions"].values() for reason in answer["reasons"]
        ]
        placed = [reason for reason in reasons if reason["places"]]
        images = _images(self.score, [reason["places"][0]["notes"] for reason in placed])
        by_text = {reason["text"]: image for reason, image in zip(placed, images, strict=False)}
        return _render(heading=self["file"], predictions=self["predictions"], images=by_text)


def _images(score: Score, places: Sequence[Sequence[int]]) -> list[str]:
    """Return an address for each place's excerpt, or none if they cannot be engraved."""
    from scorestyle.report.engraving import cut_out, engrave

    with suppress(ScoreError):
        return [drawn.data_url for drawn in engrave([cut_out(score, notes=n) for n in places])]
    return []


def _render(**values: Any) -> str:
    from jinja2 import Environment, PackageLoader

    environment = Environment(loader=PackageLoader("scorestyle.report"), autoescape=True)
    return environment.get_template("notebook.html").render(values)
