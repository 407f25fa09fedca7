"""Errors whose message is meant for the user. Any other exception is a bug."""


class ScorestyleError(Exception):
    """Something the user can put right; the message names the cause."""


class ScoreError(ScorestyleError):
    """A file cannot be read as a score."""


class LimitError(ScoreError):
    """Input is past a limit in :mod:`scorestyle.score.limits`."""


class SourceError(ScorestyleError):
    """A source cannot be listed or fetched."""


class LabelError(ScorestyleError):
    """A label file cannot be understood."""


class LearningError(ScorestyleError):
    """The labelled scores do not allow this training or evaluation."""


class UsageError(ScorestyleError):
    """An argument or a setting is wrong."""


class NotFoundError(ScorestyleError):
    """No such job, score, model or source."""


class ConflictError(ScorestyleError):
    """A job or model is in a state that does not allow the action."""


class UnavailableError(ScorestyleError):
    """The database or the broker cannot be reached."""
