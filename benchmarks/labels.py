"""Compare the labels that headers and paths give with the corpora's label files.

Run as ``python -m benchmarks.labels``.
"""

from collections import Counter, defaultdict

from benchmarks.common import corpus_files, print_table
from scorestyle.labels import resolve_labels
from scorestyle.labels.instrumentation import instrumentation_of
from scorestyle.reading import read_score
from scorestyle.score.tables import Header


def _verdict(found: str | None, listed: str) -> str:
    return "none" if found is None else "same" if found == listed else "other"


def _measure(corpus: str) -> list[object]:
    from_header: Counter[str] = Counter()
    from_path: Counter[str] = Counter()
    keyboard_scores = 0
    names_by_work = defaultdict(list)
    for row, data in corpus_files(corpus):
        score = read_score(data, row["path"])
        labels = resolve_labels({}, score.header, "score")
        by_path = resolve_labels({}, Header(), row["path"])
        from_header[_verdict(labels.composer, row["composer"])] += 1
        from_path[_verdict(by_path.composer, row["composer"])] += 1
        keyboard_scores += instrumentation_of(score) == "solo-keyboard"
        names_by_work[row["work"]].append(resolve_labels({}, score.header, row["path"]).work)
    in_movements = [set(names) for names in names_by_work.values() if len(names) > 1]
    joined = sum(len(names) == 1 and None not in names for names in in_movements)
    return [
        corpus,
        from_header.total(),
        *(f"{n['same']} / {n['other']} / {n['none']}" for n in (from_header, from_path)),
        f"{joined} of {len(in_movements)}",
        keyboard_scores,
    ]


def main() -> None:
    """Print a row for each corpus."""
    composer_columns = [f"composer from {clue}: same / other / none" for clue in ("header", "path")]
    header = ["corpus", "scores", *composer_columns, "works joined", "solo keyboard"]
    print_table(header, map(_measure, ("periods", "composers19")))


if __name__ == "__main__":
    main()
