"""On ``PYTHONPATH``, makes reading slow, and lets marked files kill or hang their process."""

import os
import signal
import time

import scorestyle.reading

_read_score = scorestyle.reading.read_score


def read_score(data, name, **options):
    if b"!!kill" in data:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(3600 if b"!!hang" in data else 0.02)
    return _read_score(data, name, **options)


scorestyle.reading.read_score = read_score
