"""Every melody as bytes, stored uncompressed so that the database can search them."""

from scorestyle.extraction.feature import Group
from scorestyle.extraction.motifs import encode_melodies

GROUP = Group("melody_codes", encode_melodies, compressed=False)
