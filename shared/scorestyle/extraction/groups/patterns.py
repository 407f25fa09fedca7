"""Counts of short patterns, as version 1 has them; only models of 0.1.0 read them."""

from scorestyle.extraction.feature import Group
from scorestyle.extraction.patterns import extract_patterns

GROUP = Group("patterns", extract_patterns, version=1, ingested=False, abridged=True)
