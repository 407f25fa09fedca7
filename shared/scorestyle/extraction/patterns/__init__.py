"""The default recipe's features: counts of short patterns, and traits of the whole.

``streams`` turns a score into events, ``facets`` describe them, ``blocks`` count runs of them and
a ``catalogue`` lists the blocks. ``style`` is the catalogue in use.
"""

from scorestyle.extraction.feature import Arrays
from scorestyle.extraction.texture import Texture


def extract_patterns(texture: Texture) -> Arrays:
    """Return the group ``patterns``, which only models stored by release 0.1.0 read."""
    from scorestyle.extraction.patterns.first_version import FIRST_VERSION

    return FIRST_VERSION.count(texture)
