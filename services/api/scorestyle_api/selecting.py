"""The fields by which a request chooses stored scores, and features."""

from dataclasses import replace

from pydantic import Field, field_validator

from scorestyle.store.selection import Selection
from scorestyle_api.inputs import Input


class Families(Input):
    family: list[str] = Field(default_factory=list)
    """Families of features, or `all`. Repeat the field for each. By default the 117 features."""


class Selecting(Input):
    corpus: list[str] = Field(default_factory=list)
    """Only scores in this corpus. Repeat it, or give a list, for several."""
    where: list[str] = Field(default_factory=list)
    """Only scores with this label, as `NAME=VALUE`. Repeat it: values of one name are
    alternatives, and different names must all hold. `year` also takes `1700..1750`."""

    @field_validator("corpus", "where", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return [given] if isinstance(given, str) else [] if given is None else given

    def selection(self) -> Selection:
        """Return the scores that the request chooses. A field left blank chooses all."""
        return Selection.of(filter(None, self.corpus), filter(None, self.where))


class Filters(Selecting):
    composer: str = ""
    """Only this composer, named as in `/api/v1/labels`."""
    period: str = ""
    """Only this period."""
    q: str = ""
    """Only scores that have each of these words in their name, path, corpus or some label,
    whatever its case and accents."""

    def selection(self) -> Selection:
        chosen = replace(super().selection(), text=self.q)
        for name, value in {"composer": self.composer, "period": self.period}.items():
            chosen = chosen.narrowed(name, value) if value else chosen
        return chosen
