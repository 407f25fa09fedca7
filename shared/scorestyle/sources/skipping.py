"""Say why a file in a folder or an archive is not read."""

from contextlib import suppress

from scorestyle.labels.tables import looks_like_label_table
from scorestyle.reading import advice_for
from scorestyle.sources.found import Skipped
from scorestyle.sources.listings import READ_ERRORS, ListingEntry

LABEL_FILE = "labels.csv"
NO_SCORE = "it is no score"

_HEAD_BYTES = 2**16
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_TABLES = (".csv", ".tsv", ".txt")
_OTHER_ARCHIVES = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst")
_HOW_TO_LABEL = f"name it {LABEL_FILE} at the source's top, or give it as the job's label file"


def skip_file(entry: ListingEntry, *, with_labels: bool) -> Skipped:
    """Account for a file that is no score, with advice if it may hold music or labels."""
    name, head = entry.path.lower(), b""
    with suppress(*READ_ERRORS), entry.open() as stream:  # its name must then tell
        head = stream.read(_HEAD_BYTES)
    if advice := advice_for(name, head):
        reason = advice
    elif name.endswith(_TABLES) and looks_like_label_table(head):
        reason = "it is a label table" + f" and is not used: {_HOW_TO_LABEL}" * with_labels
    elif name.endswith(_WORKBOOKS) and with_labels:
        reason = f"it is a workbook: if it holds labels, save it as CSV, and {_HOW_TO_LABEL}"
    elif name.endswith(_OTHER_ARCHIVES):
        reason = "it is packed, but not as zip or tar: unpack it first"
    else:
        reason = NO_SCORE
    return Skipped(entry.path, reason)
