"""A model as bytes: arrays in safetensors, with JSON beside them. Loading runs no code."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy

_JSON = "json"


def pack(parts: Mapping[str, Any]) -> bytes:
    """Serialise arrays and JSON values, and mappings of them to any depth."""
    arrays: dict[str, np.ndarray] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        name = str(len(arrays))
        arrays[name] = np.asarray(array, order="C")
        return {"$array": name}

    text = json.dumps(parts, default=set_aside)
    return safetensors.numpy.save({**arrays, _JSON: np.frombuffer(text.encode(), np.uint8)})


def unpack(data: bytes) -> dict[str, Any]:
    """Return what :func:`pack` was given.

    >>> unpack(pack({"svm": {"weights": np.arange(2)}, "classes": ["Haydn"]}))
    {'svm': {'weights': array([0, 1])}, 'classes': ['Haydn']}
    """
    arrays = safetensors.numpy.load(data)

    def restore(value: dict[str, Any]) -> Any:
        return arrays[value["$array"]] if value.keys() == {"$array"} else value

    return json.loads(arrays[_JSON].tobytes(), object_hook=restore)
