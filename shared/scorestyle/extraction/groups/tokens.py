"""Chord tokens and bar vectors, after Lebar, Chang and Yu (2008)."""

from scorestyle.extraction.feature import Group
from scorestyle.extraction.tokens import extract_tokens

GROUP = Group("tokens", extract_tokens, version=1, abridged=True)
