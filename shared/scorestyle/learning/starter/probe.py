"""A tiny score whose answers show whether extraction still matches the starter models."""

from scorestyle.extraction import extract_profile
from scorestyle.learning.starter import STARTER_FOLDER, starter_model
from scorestyle.reading import read_score

#: By target, what :func:`probe` gave when the models were built.
PROBE_ANSWERS = STARTER_FOLDER / "probe.json"


def probe(target: str) -> list[float]:
    """Return a starter model's margins for the probe score."""
    path, model = STARTER_FOLDER / "probe.krn", starter_model(target)
    profile = extract_profile(read_score(path.read_bytes(), path.name), model.reads)
    return model.svm.margins([profile])[0].round(6).tolist()
