"""Show addresses without the secrets that they may carry."""

import re

_URL = re.compile(r"^(\s*[a-z][\w+.-]*://)(?:[^/?#]*@)?([^?#]*)(\?)?.*", re.IGNORECASE | re.DOTALL)


def redact(source: str) -> str:
    """Return a source as messages and logs may show it: a URL loses its login and query.

    Examples
    --------
    >>> redact("https://me:secret@example.org/a.zip?token=1")
    'https://example.org/a.zip?…'
    """
    return _URL.sub(lambda url: url[1] + url[2] + ("?…" if url[3] else ""), source)
