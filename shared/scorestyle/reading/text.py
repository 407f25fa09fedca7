"""Text files as text."""

#: What score editors and spreadsheets save. A longer list makes worse guesses.
_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "mac-roman"),
)


def decode_text(data: bytes) -> str:
    r"""Return a file's text, with line feeds as line ends and U+FFFD for each stray byte.

    Examples
    --------
    >>> decode_text("Antonín Dvořák\r\n".encode("cp1250"))
    'Antonín Dvořák\n'
    """
    text = data.decode(encoding_of(data), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes) -> str:
    """Return the likely encoding of a text file, as a name that Python knows."""
    # One well-formed accent shows UTF-8, whatever stray bytes there are besides.
    if b"\0" not in data and (data.isascii() or not data.decode(errors="ignore").isascii()):
        return "utf-8"
    import chardet  # takes longer than reading most scores

    # Lines of notes and paths, all in ASCII, would drown the few words that tell.
    lines = [data] if b"\0" in data else [line for line in data.splitlines() if not line.isascii()]
    return chardet.detect(b"\n".join(lines), include_encodings=_ENCODINGS)["encoding"] or "utf-8"
