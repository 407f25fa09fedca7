"""The services' logs: a JSON object per line on standard error, with secrets removed."""

import json
import logging
import re
from datetime import UTC, datetime

from scorestyle.settings import Settings

_STANDARD_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime", "data"}
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_URL_SECRET_PARAMETER = re.compile(
    r"(?i)([?&][\w-]*(?:token|key|secret|password|signature)[\w-]*=)[^&\s\"']+"
)


def without_secrets(text: str) -> str:
    """Hide the credentials of every URL in the text."""
    return _URL_SECRET_PARAMETER.sub(r"\1***", _URL_CREDENTIALS.sub("***@", text))


class JsonFormatter(logging.Formatter):
    """Formats a record and its ``extra`` fields."""

    def __init__(self, service: str, token: str | None) -> None:
        super().__init__()
        self._service = service
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": record.getMessage(),
            **{key: value for key, value in vars(record).items() if key not in _STANDARD_FIELDS},
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps({key: self._clean(value) for key, value in entry.items()})

    def _clean(self, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = without_secrets(str(value))
        return text.replace(self._token, "***") if self._token else text


def configure_logging(service: str, settings: Settings) -> None:
    """Send all of this process's logs and warnings through :class:`JsonFormatter`."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service, settings.api_token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("scorestyle").setLevel(logging.INFO)
    logging.captureWarnings(True)
