"""The web page, in real browsers against real servers."""
