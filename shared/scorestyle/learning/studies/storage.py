"""Loading a stored model of these recipes. Only the dataclasses that a recipe names are built."""

from typing import Any

from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.archive import unpack
from scorestyle.learning.seen import Seen
from scorestyle.learning.studies.envelope import Envelope
from scorestyle.learning.studies.model import StudyModel

#: Stored models name these classes, so the names cannot change.
#: The axes of each part's arrays. A stranger's file must agree with itself on their lengths, or
#: broadcasting could make a small file take gigabytes.
_AXES = {
    "Envelope": {"low": "named", "high": "named"},
    "Seen": {"hashes": "hash", "owners": "hash", "sizes": "score"},
    "ColumnMethod": {"average_row": "column", "usual": "class trait"},
    "NamedColumns": dict.fromkeys(("trait_of_column", "category", "low", "high"), "column"),
    "TokenColumns": {"hashes": "column", "runs": "column run"},
    "FamilyColumns": dict.fromkeys(("median", "mean", "scale"), "column"),
    "Svm": {
        "support": "vector column",
        "coefficients": "rival vector",
        "intercepts": "pair",
        "support_per_class": "class",
    },
    "Svr": {"support": "vector column", "coefficients": "vector"},
    "Gaussians": {
        "axes": "axis column",
        "means": "class axis",
        "whiteners": "covariance axis axis",
        "constants": "class",
    },
    "TokenChances": {"log_chances": "class column"},
    "BarVotes": {"bars": "bar pitch", "targets": "bar", "usual": "class"},
}


def load_study_model(data: bytes, *parts: type) -> Any:
    """Rebuild a stored model from these dataclasses, and no others."""
    known = {part.__name__: part for part in (StudyModel, Envelope, Seen, *parts)}
    stored = unpack(data)
    type_key = "$type" if "$type" in stored else "type"
    count = len(stored.get("classes", "<>"))  # a regressor has two sides of the mean
    lengths = {"class": count, "rival": count - 1, "pair": count * (count - 1) // 2}

    def put_together(value: Any) -> Any:
        if not (isinstance(value, dict) and type_key in value):
            return value
        kind = value.pop(type_key)
        for name, part in value.items():
            _check_shape(part, _AXES.get(kind, {}).get(name, "").split(), lengths, len(data))
        return known[kind](**{name: put_together(part) for name, part in value.items()})

    if type_key == "$type":
        return put_together(stored)
    # Release 0.1.0 stored the inverse of the temperature, and read features of version 1.
    method, envelope = put_together(stored["method"]), put_together(stored["envelope"])
    reads = dict.fromkeys([*THESIS_FAMILIES, *method.needs], 1)
    temperature = 1 / float(stored["sharpness"])
    return StudyModel(stored["classes"], method, temperature, envelope, reads, seen=None)


def _check_shape(value: Any, axes: list[str], lengths: dict[str, int], longest: int) -> None:
    """Raise ValueError unless the value has these axes, as long as they were elsewhere."""
    if isinstance(value, list) and not all(isinstance(each, str) for each in value):
        raise ValueError("a stored list holds only text")
    for axis, length in zip(axes, getattr(value, "shape", ()), strict=True):
        if length != lengths.setdefault(axis, length) or length > longest:
            raise ValueError(f"the stored arrays disagree on the axis {axis!r}")
