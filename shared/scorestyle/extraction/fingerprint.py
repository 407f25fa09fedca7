"""Moved to ``sketches`` and ``groups.fingerprint``."""

from scorestyle.extraction.groups.fingerprint import extract_fingerprint
from scorestyle.extraction.sketches import SKETCH_SIZE

__all__ = ["SKETCH_SIZE", "extract_fingerprint"]
