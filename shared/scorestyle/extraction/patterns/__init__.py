"""The default recipe's features: counts of short patterns, and traits of the whole.

``streams`` turns a score into events, ``facets`` describe them, ``blocks`` count runs of them and
a ``catalogue`` lists the blocks. ``style`` is the catalogue in use.
"""
