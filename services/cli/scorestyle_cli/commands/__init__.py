"""The commands. Each module lists its own in ``COMMANDS``, and imports the core only when run."""
