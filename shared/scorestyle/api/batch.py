"""How a call on many files tells of those that gave no result."""

import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from scorestyle.errors import ScoreError
from scorestyle.workflows.files import Result

if TYPE_CHECKING:
    from pandas import DataFrame

    from scorestyle.sources.found import Skipped, Unreadable

T = TypeVar("T")


class BatchLog:
    """The files of a call that gave no result, with the causes."""

    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        self.skipped: dict[str, str] = {}

    def skip(self, file: "Skipped") -> None:
        """Note a file that is no score."""
        self.skipped[file.path] = file.reason

    def successes(self, outcomes: "Iterable[Result[T] | Unreadable]") -> Iterator[Result[T]]:
        """Yield the results, and note the failures."""
        for outcome in outcomes:
            if isinstance(outcome, Result):
                yield outcome
            else:
                self.failures[outcome.path] = outcome.reason

    def noted_on(self, frame: "DataFrame") -> "DataFrame":
        """Warn of each failure, or raise them all if the frame is empty."""
        messages = [f"{path}: {reason}" for path, reason in self.failures.items()]
        if messages and frame.empty:
            raise ScoreError("\n".join(messages))
        for message in messages:
            warnings.warn(message, stacklevel=3)
        frame.attrs.update(failures=self.failures, skipped=self.skipped)
        return frame
