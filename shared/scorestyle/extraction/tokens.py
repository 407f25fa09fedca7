"""Moved to ``groups.tokens``."""

from scorestyle.extraction.groups.tokens import class_counts, pack_counts

__all__ = ["class_counts", "pack_counts"]
