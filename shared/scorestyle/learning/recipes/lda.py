"""Linear discriminant analysis of token frequencies, after Lebar, Chang and Yu (2008)."""

from functools import partial

from scorestyle.learning.studies.discriminant import fit_discriminant, load_discriminant
from scorestyle.learning.studies.model import ALWAYS_READ
from scorestyle.learning.studies.token_columns import TOKEN_OPTIONS

NEEDS = (*ALWAYS_READ, "tokens")
OPTIONS = TOKEN_OPTIONS

fit = partial(fit_discriminant, pooled=True, components=(5, 10, 20, 45, 90, 180, 360))
load = load_discriminant
