"""The browser sessions that were signed out."""

from sqlalchemy import Connection, delete, select

from scorestyle.store.columns import database_now
from scorestyle.store.database import upsert
from scorestyle.store.schema.jobs import revoked_sessions


def revoke_session(connection: Connection, session_id: str, lifetime: float) -> None:
    """Refuse a session from now on. After ``lifetime`` seconds its cookie has expired anyway."""
    now = connection.execute(select(database_now())).scalar_one()
    connection.execute(delete(revoked_sessions).where(revoked_sessions.c.expires_at < now))
    row = {"id": session_id, "expires_at": now + lifetime}
    upsert(connection, revoked_sessions, [row], replace=False)


def is_revoked(connection: Connection, session_id: str) -> bool:
    """Tell whether a session was signed out."""
    return connection.scalar(select(revoked_sessions.c.id).filter_by(id=session_id)) is not None
