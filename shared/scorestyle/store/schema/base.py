"""What the tables share."""

from typing import Any

from sqlalchemy import Column, MetaData

metadata = MetaData()


def required(name: str, kind: Any, default: object = None) -> Column[Any]:
    """Return a column that is never NULL."""
    return Column(name, kind, nullable=False, default=default)
