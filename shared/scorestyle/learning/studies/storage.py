"""Loading a stored model of these recipes. Only the dataclasses that a recipe names are built."""

from typing import Any

from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.archive import unpack
from scorestyle.learning.envelope import Envelope
from scorestyle.learning.studies.model import StudyModel


def load_study_model(data: bytes, *parts: type) -> Any:
    """Rebuild a stored model from these dataclasses, and no others."""
    known = {part.__name__: part for part in (StudyModel, Envelope, *parts)}
    stored = unpack(data)
    type_key = "$type" if "$type" in stored else "type"

    def put_together(value: Any) -> Any:
        if not (isinstance(value, dict) and type_key in value):
            return value
        return known[value.pop(type_key)](**{name: put_together(value[name]) for name in value})

    if type_key == "$type":
        return put_together(stored)
    # Release 0.1.0 stored the inverse of the temperature, and read features of version 1.
    method, envelope = put_together(stored["method"]), put_together(stored["envelope"])
    reads = dict.fromkeys([*THESIS_FAMILIES, *method.needs], 1)
    return StudyModel(stored["classes"], method, 1 / stored["sharpness"], envelope, reads)
