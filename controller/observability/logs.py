"""Log lines on stderr, as text or JSON. In JSON, what a call passes as `extra` becomes fields."""

import json
import logging
import time
from typing import Any

from pythonjsonlogger.orjson import OrjsonFormatter

from moorage.controller.errors import UserError
from moorage.controller.escapes import printable_json
from moorage.controller.observability.text_logs import TextFormatter


class _InUtc(logging.Formatter):
    converter = staticmethod(time.gmtime)
    default_time_format = "%Y-%m-%dT%H:%M:%S"
    default_msec_format = "%s.%03dZ"


class _JsonFormatter(_InUtc, OrjsonFormatter):
    def jsonify_log_record(self, log_data: dict[str, Any]) -> str:
        try:
            line = super().jsonify_log_record(log_data)
        except TypeError:  # orjson refuses a lone surrogate, as in a file's name that is not UTF-8.
            line = json.dumps(log_data, default=str)
        return printable_json(line)


class _TextFormatter(_InUtc, TextFormatter):
    pass


def set_up_logging(log_format: str = "text", *, verbose: bool = False) -> None:
    """`verbose` adds our own debug lines. Libraries stay quiet even then: theirs can quote whole objects."""
    handler = logging.StreamHandler()
    handler.setFormatter(_formatter(log_format))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("moorage").setLevel(logging.DEBUG if verbose else logging.INFO)
    # kopf logs each event it sees, and warns of absent kinds, which for us are optional.
    logging.getLogger("kopf").setLevel(logging.ERROR)


def _formatter(log_format: str) -> logging.Formatter:
    if log_format == "text":
        return _TextFormatter("%(asctime)s %(levelname)s %(message)s")
    if log_format == "json":
        names = {"asctime": "ts", "levelname": "level", "name": "logger", "message": "msg"}
        return _JsonFormatter(list(names), rename_fields=names)
    raise UserError(f"--logging-format: {log_format!r} is not a format. Use text or json.")
