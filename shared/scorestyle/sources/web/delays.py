"""Turns per host within one process, for walks that have no database."""

import threading
import time

_lock = threading.Lock()
_next_turns: dict[str, float] = {}


def reserve_in_process(host: str, delay: float) -> float:
    """Book the next request to a host, and return the seconds until it may be sent."""
    with _lock:
        now = time.monotonic()
        turn = max(now, _next_turns.get(host, now))
        _next_turns[host] = turn + delay
    return turn - now
