"""The default recipe's traits, which reasons quote. They are the same in every edition.

Lines and parts are found from the pitches alone, and local keys from 32 attacks.
"""

from scorestyle.extraction.feature import Family
from scorestyle.extraction.patterns.style import STYLE

FAMILY = Family("traits", lambda texture: texture.view(STYLE.measure))
FAMILY.define_several(
    ((f"s_{trait.name}", "share", trait.phrase, trait.description) for trait in STYLE.traits), list
)
