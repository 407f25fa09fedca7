"""The default recipe's features: counts of short patterns, and traits of the whole.

``streams`` turns the ``standard_form`` of a score into ``events``: sonorities and harmonies
(``chord_streams``), ``melodies``, and the ``relations`` between parts. ``facets`` describe an
event, ``blocks`` count runs of events, and a ``catalogue`` lists blocks and ``traits``. ``style``
is the catalogue in use; ``first_version`` and its ``written_streams`` serve models of 0.1.0.

These read only times and pitches. The named families have ``views`` of their own, which also read
voices and bars, and whose keys and chords follow other rules.
"""
