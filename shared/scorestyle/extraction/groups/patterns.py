"""Counts of short patterns, and traits of the whole."""

from scorestyle.extraction.feature import Group
from scorestyle.extraction.patterns import extract_patterns

GROUP = Group("patterns", extract_patterns, version=1, abridged=True)
