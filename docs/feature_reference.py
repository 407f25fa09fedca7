"""Write docs/feature-reference.md from the code: ``python -m docs.feature_reference``."""

import sys
from pathlib import Path

from scorestyle.extraction import registry

PAGE = Path(__file__).with_name("feature-reference.md")
_OPENING = """\
# Feature reference

Every built-in feature, by family. [Features](features.md) says how to get them, and defines the \
terms used here.

<!-- Written by `python -m docs.feature_reference`. -->"""


def current_page() -> str:
    """Return the page as the code has it."""
    lines = [_OPENING]
    for name in registry.built_in_names():
        features = registry.get_family(name).features
        about = sys.modules[f"scorestyle.extraction.families.{name}"].__doc__ or ""
        paragraphs = (" ".join(text.split()) for text in about.replace("``", "`").split("\n\n"))
        lines += ["", f"## {name}", "", "\n\n".join(paragraphs).replace("NaN", "undefined"), ""]
        lines += ["| name | unit | definition |", "|---|---|---|"]
        lines += [f"| `{one.name}` | {one.unit} | {one.description} |" for one in features]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
