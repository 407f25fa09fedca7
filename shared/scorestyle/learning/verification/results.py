"""What a verification answers."""

from dataclasses import dataclass, field

from scorestyle.learning.verification.thresholds import Verdict


@dataclass(frozen=True)
class PassageVerdict:
    """How like the composer some bars are. A passage gets no error rate."""

    file: str
    """The movement that it is in."""
    first_bar: int
    """As printed."""
    last_bar: int
    """As printed, and included."""
    start: float
    """In quarter notes."""
    end: float
    """In quarter notes."""
    score: float
    """On the scale of the whole piece's."""
    agrees: bool
    """Whether it is nearer to the composer's usual score than to the impostors'."""


@dataclass(frozen=True)
class Verification:
    """The answer to "did this composer write it?". What could not be measured is None."""

    file: str
    """Several movements are joined by commas."""
    composer: str
    """As the library spells the name."""
    verdict: Verdict = "undecided"
    """Undecided also when there is too little evidence."""
    score: float | None = None
    """Standard deviations above the mean of the held-out impostors; higher is more alike."""
    false_acceptance: float | None = None
    """The share of held-out impostors' pieces that this test supports."""
    false_acceptance_interval: tuple[float, float] | None = None
    """Its 95% interval."""
    false_rejection: float | None = None
    """The share of the composer's held-out pieces that this test rejects."""
    false_rejection_interval: tuple[float, float] | None = None
    """Its 95% interval."""
    supported_above: float | None = None
    """The score that a piece must pass to be supported."""
    rejected_below: float | None = None
    """The score under which a piece is rejected."""
    impostors: list[str] = field(default_factory=list)
    """The composers on whom the error rate was measured, nearest first."""
    reasons: list[str] = field(default_factory=list)
    """Sentences on the verdict, and on what evidence is lacking."""
    passages: list[PassageVerdict] = field(default_factory=list)
    """The piece, passage by passage."""
    reference_ids: list[int] = field(default_factory=list)
    """The composer's stored scores that the test learned from."""
    impostor_ids: list[int] = field(default_factory=list)
    """The other stored scores that it learned from."""
    left_out_ids: list[int] = field(default_factory=list)
    """Stored scores of the piece's own work, and its duplicates, which it did not learn from."""
    versions: dict[str, str] = field(default_factory=dict)
    """Of the programs that gave the result. The test draws nothing by chance."""
