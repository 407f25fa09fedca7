"""The sketch by which duplicates are found."""

from scorestyle.extraction.feature import Group
from scorestyle.extraction.fingerprint import extract_fingerprint

GROUP = Group("fingerprint", extract_fingerprint, version=1, abridged=True)
