"""Choosing stored scores: by corpus, label, id or search text."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from scorestyle.errors import UsageError

#: Conditions on labels: ``"genre=mass"``, several of those, or ``{"genre": ["mass", "motet"]}``.
Where = str | Iterable[str] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Selection:
    """Which scores to use. A score must meet every field that is not empty.

    The empty selection is false, and chooses all scores.
    """

    #: In any of these corpora.
    corpora: tuple[str, ...] = ()
    #: Pairs of a label's name and value. Values of one name are alternatives. Case and accents
    #: do not matter, ``""`` asks for scores without the label, and ``year`` takes ``1700..1750``.
    where: tuple[tuple[str, str], ...] = ()
    #: Any of these scores.
    ids: tuple[int, ...] = ()
    #: Words that must each occur in the title, the path, the corpus or some label.
    text: str = ""

    @classmethod
    def of(
        cls,
        corpus: str | Iterable[str] | None = None,
        where: Where = None,
        *,
        ids: Iterable[int] = (),
        text: str = "",
    ) -> "Selection":
        """Build a selection from what a user gave.

        Parameters
        ----------
        corpus
            One name, or several.
        where
            ``NAME=VALUE`` texts, or values by name.
        ids
            Ids of scores.
        text
            Words to search for.

        Examples
        --------
        >>> str(Selection.of(["a", "b"], "Genre=mass"))
        'a, b; genre=mass'
        >>> Selection.of(where={"year": [1700, 1701]}).where
        (('year', '1700'), ('year', '1701'))
        """
        if isinstance(where, Mapping):
            values = {name: _several("" if v is None else v) for name, v in where.items()}
            if not all(values.values()):
                raise UsageError("`where` has an empty list of values, which no score can match")
            where = [f"{name}={value}" for name in values for value in values[name]]
        pairs = [split_label(condition) for condition in _several(where)]
        corpora = [*_several(corpus), *(value for name, value in pairs if name == "corpus")]
        return cls(
            tuple(dict.fromkeys(name.strip() for name in corpora)),
            tuple(dict.fromkeys(pair for pair in pairs if pair[0] != "corpus")),
            tuple(dict.fromkeys(map(int, ids))),
            text.strip(),
        )

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Selection":
        """Rebuild what :meth:`to_json` gave."""
        where = tuple((name, value) for name, value in stored["where"])
        return cls(tuple(stored["corpora"]), where, tuple(stored["ids"]), stored["text"])

    def to_json(self) -> dict[str, Any]:
        """Return the fields, for a job's request or a model's record."""
        return asdict(self)

    def narrowed(self, name: str, value: str) -> "Selection":
        """Return the selection with one more condition on a label."""
        return replace(self, where=(*self.where, (name, value)))

    def __bool__(self) -> bool:
        return bool(self.corpora or self.where or self.ids or self.text)

    def __str__(self) -> str:
        parts = [
            ", ".join(self.corpora),
            *(f"{name}={value}" for name, value in self.where),
            f"ids {', '.join(map(str, self.ids))}" if self.ids else "",
            f'"{self.text}"' if self.text else "",
        ]
        return "; ".join(filter(None, parts)) or "all scores"


def split_label(text: str) -> tuple[str, str]:
    """Split ``NAME=VALUE``. The name is put in lower case, as labels' names are stored.

    Examples
    --------
    >>> split_label("Tempo = q=60")
    ('tempo', 'q=60')
    """
    name, equals, value = text.partition("=")
    if not (equals and name.strip()):
        raise UsageError(f"{text!r} must have the form NAME=VALUE, as in composer=Josquin")
    return name.strip().lower(), value.strip()


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
