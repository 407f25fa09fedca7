"""Style features of music scores, and their period and composer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from scorestyle.errors import ScoreError, ScorestyleError

if TYPE_CHECKING:
    from scorestyle.api.functions import classify, features, read
    from scorestyle.api.library import Library
    from scorestyle.extraction.custom import family
    from scorestyle.score.tables import Score
    from scorestyle.workflows.transformer import FeatureExtractor

__all__ = [
    "FeatureExtractor",
    "Library",
    "Score",
    "ScoreError",
    "ScorestyleError",
    "classify",
    "family",
    "features",
    "read",
]

# Imported on first use, so that each command loads only what it needs.
_HOMES = {
    "FeatureExtractor": "workflows.transformer",
    "Library": "api.library",
    "Score": "score.tables",
    "classify": "api.functions",
    "family": "extraction.custom",
    "features": "api.functions",
    "read": "api.functions",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
