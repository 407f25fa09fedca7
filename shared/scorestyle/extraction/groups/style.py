"""Patterns and traits that every edition of a piece shares; the default recipe reads them."""

from scorestyle.extraction.feature import Group
from scorestyle.extraction.patterns.style import extract_style

GROUP = Group("style", extract_style, version=1)
