"""Spacing events in time across all processes."""

from sqlalchemy import Connection, select

from scorestyle.store.columns import database_now
from scorestyle.store.database import serialize, upsert
from scorestyle.store.schema.jobs import turns


def reserve_turn(connection: Connection, name: str, spacing: float) -> float:
    """Book the next turn, and return the seconds until it comes."""
    now, next_at = _look(connection, name)
    turn_at = max(now, next_at)
    upsert(connection, turns, [{"name": name, "next_at": turn_at + spacing}], replace=True)
    return turn_at - now


def take_turn_if_due(connection: Connection, name: str, spacing: float) -> bool:
    """Take the turn if it has come. A shorter spacing than the last takes effect at once."""
    now, next_at = _look(connection, name)
    if now < next_at <= now + spacing:
        return False
    upsert(connection, turns, [{"name": name, "next_at": now + spacing}], replace=True)
    return True


def _look(connection: Connection, name: str) -> tuple[float, float]:
    serialize(connection, f"turn {name}")
    booked = select(turns.c.next_at).where(turns.c.name == name).scalar_subquery()
    now, next_at = connection.execute(select(database_now(), booked)).one()
    return now, next_at or 0.0
