"""Style features of music scores, and their period and composer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from scorestyle.errors import ScoreError, ScorestyleError

if TYPE_CHECKING:
    from scorestyle.api import classify, features, read
    from scorestyle.score.tables import Score
    from scorestyle.workflows.transformer import FeatureExtractor

__all__ = [
    "FeatureExtractor",
    "Score",
    "ScoreError",
    "ScorestyleError",
    "classify",
    "features",
    "read",
]

# Imported on first use, so that each command loads only what it needs.
_HOMES = {
    "FeatureExtractor": "workflows.transformer",
    "Score": "score.tables",
    "classify": "api",
    "features": "api",
    "read": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
