"""Text files as text."""

import re

#: What score editors and spreadsheets save besides Unicode. A longer list makes worse guesses.
CODE_PAGES = ("Windows-1252", "Windows-1250", "Windows-1251", "MacRoman")
_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")


def decode_text(data: bytes, encoding: str = "") -> str:
    r"""Return a file's text, with line feeds as line ends and U+FFFD for each stray byte.

    Without an ``encoding``, it is guessed.

    Examples
    --------
    >>> decode_text("Antonín Dvořák\r\n".encode("cp1250"))
    'Antonín Dvořák\n'
    """
    text = data.decode(encoding or encoding_of(data), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes) -> str:
    """Return the likely encoding of a text file, as a name that Python knows."""
    # One well-formed accent shows UTF-8, whatever stray bytes there are besides.
    if b"\0" not in data and (data.isascii() or not data.decode(errors="ignore").isascii()):
        return "utf-8"
    import chardet  # takes longer than reading most scores

    # Notes and paths, all in ASCII, would drown the few words that tell.
    words = [data] if b"\0" in data else [w for w in _WORD.findall(data) if not w.isascii()]
    known = (*_UNICODE, *CODE_PAGES)
    return chardet.detect(b" ".join(words), include_encodings=known)["encoding"] or "utf-8"
