"""Shares and counts as text."""


def percent(share: float) -> str:
    return f"{share:.1%}"


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """Write "1 score" or "2,446 scores"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
