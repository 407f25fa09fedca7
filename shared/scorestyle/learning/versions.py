"""Whether the features that a model reads are still those that it learned from."""

from collections.abc import Mapping

from scorestyle.errors import UsageError
from scorestyle.extraction.registry import lookup


def changed_features(reads: Mapping[str, int]) -> str | None:
    """Say which of these families and groups is unknown here or of another version, if any is.

    >>> changed_features({"pitch": 1, "melody": 0})
    "the features 'melody' have changed from version 0 to 1"
    """
    for name, version in reads.items():
        try:
            today = lookup(name).version
        except UsageError:
            return f"the family {name!r} is not defined here (name it in SCORESTYLE_FAMILIES)"
        if today != version:
            return f"the features {name!r} have changed from version {version} to {today}"
    return None
