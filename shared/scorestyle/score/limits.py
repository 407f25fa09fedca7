"""Sizes past which input is refused. Each is far above what a real score or corpus needs."""

MIB = 1024 * 1024

#: One score file, and the score inside an .mxl or .mscz. A Mahler symphony is about 100 MiB.
MAX_SCORE_BYTES = 256 * MIB
MAX_NOTES = 2_000_000
#: Counted through all the parts or staves of a MusicXML or MuseScore file.
MAX_BARS = 2_000_000
MAX_XML_DEPTH = 200

MAX_ARCHIVE_MEMBERS = 1_000_000
#: Everything that one archive unpacks to.
MAX_UNPACKED_BYTES = 256 * 1024 * MIB
#: Archives within archives.
MAX_ARCHIVE_DEPTH = 3
MAX_DOWNLOAD_BYTES = 16 * 1024 * MIB
