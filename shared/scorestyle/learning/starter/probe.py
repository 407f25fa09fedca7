"""A tiny score whose answers show whether extraction still matches the starter models."""

from scorestyle.extraction import extract_profile
from scorestyle.learning.starter import STARTER_FOLDER, starter_model
from scorestyle.reading import read_score
from scorestyle.score.tables import Score

#: By target, what :func:`probe` gave when the models were built.
PROBE_ANSWERS = STARTER_FOLDER / "probe.json"


def probe_score() -> Score:
    """Return the tiny score."""
    path = STARTER_FOLDER / "probe.krn"
    return read_score(path.read_bytes(), path.name)


def probe(target: str) -> list[float]:
    """Return a starter model's margins for the probe score."""
    model = starter_model(target)
    profile = extract_profile(probe_score(), model.reads)
    return model.svm.margins([profile])[0].round(6).tolist()
