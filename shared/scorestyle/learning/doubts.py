"""Why a prediction should not be trusted."""

from collections.abc import Mapping

#: Below this, a score is a fragment.
MIN_NOTES = 30
MIN_PROBABILITY = 0.7


def find_doubts(
    probabilities: Mapping[str, float],
    note_count: int,
    *,
    unfamiliar: bool = False,
    unproven: bool = False,
) -> list[str]:
    """Return a sentence for each cause of doubt.

    Parameters
    ----------
    probabilities
        The largest first; none for a numeric target.
    note_count
        The score's pitched notes.
    unfamiliar
        No class fits the score.
    unproven
        Its class stands out no more clearly than it does for some strangers' scores.

    Examples
    --------
    >>> find_doubts({"Haydn": 0.6, "Mozart": 0.4}, 900)
    ['The model is unsure: Haydn has 60% and Mozart 40%.']
    """
    if not note_count:
        return ["The score has no pitched notes, so there is no style to judge."]
    doubts = []
    if note_count < MIN_NOTES:
        notes = "1 note" if note_count == 1 else f"{note_count} notes"
        doubts.append(f"With only {notes}, the score is too short to show a style.")
    elif unfamiliar:
        doubts.append(
            "The score is unlike those that the model learned from: it may be by a composer, "
            "or of a kind, that the model does not know."
        )
    elif unproven:
        doubts.append(
            f"The score is in the manner of {next(iter(probabilities))}, but works by composers "
            "whom the model does not know come as near."
        )
    if probabilities and max(probabilities.values()) < MIN_PROBABILITY:
        (label, probability), (rival, rival_probability) = list(probabilities.items())[:2]
        doubts.append(
            f"The model is unsure: {label} has {probability:.0%} and "
            f"{rival} {rival_probability:.0%}."
        )
    return doubts
