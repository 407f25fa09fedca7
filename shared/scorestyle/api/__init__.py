"""The Python interface: functions on scores, and the ``Library`` of stored ones."""
