"""Counts of short patterns, as version 1 has them; only models of 0.1.0 read them."""

from scorestyle.extraction.feature import Group
from scorestyle.extraction.patterns.first_version import FIRST_VERSION

GROUP = Group("patterns", FIRST_VERSION.count, version=1, ingested=False, abridged=True)
