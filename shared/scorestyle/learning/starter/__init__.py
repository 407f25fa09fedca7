"""The models that come with the package. ``python -m benchmarks.starter_models`` rebuilds them."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorestyle.errors import NotFoundError

if TYPE_CHECKING:
    from scorestyle.learning.linear.model import StyleModel
    from scorestyle.learning.linear.regressor import Regressor

STARTER_TARGETS = ("period", "composer", "year")
STARTER_FOLDER = Path(__file__).parent


@cache
def starter_model(target: str) -> "StyleModel | Regressor":
    """Return the starter model for a target.

    >>> "Baroque" in starter_model("period").classes
    True
    """
    from scorestyle.learning.linear.storage import load_model

    return load_model(starter_file(target, "safetensors").read_bytes())


def starter_card(target: str) -> dict[str, Any]:
    """Return what a starter model learned from, its terms, its accuracy and its limits."""
    return json.loads(starter_file(target, "json").read_text(encoding="utf-8"))


def starter_file(target: str, suffix: str) -> Path:
    """Return the path of a target's weights (``safetensors``) or card (``json``)."""
    if target not in STARTER_TARGETS:
        known = ", ".join(STARTER_TARGETS)
        raise NotFoundError(f"there is no starter model for {target!r}, only for {known}")
    return STARTER_FOLDER / f"{target}.{suffix}"
