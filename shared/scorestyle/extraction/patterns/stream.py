"""Moved to ``events``."""

from scorestyle.extraction.patterns.events import Stream

__all__ = ["Stream"]
