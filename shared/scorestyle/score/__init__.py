"""The note table that every reader gives, its limits, and excerpts of it."""
