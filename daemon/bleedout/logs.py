"""The daemon's log: readable on a terminal, JSON on request."""

import logging
import sys
from typing import Literal

import structlog
from structlog.typing import Processor


def start_logging(style: Literal["text", "json"] = "text", level: str = "info") -> None:
    # Values are shown by repr, so a name can't start a line or colour the terminal. Tracebacks
    # are plain, because rich ones print local variables, the token among them.
    console = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty() and sys.platform != "win32",
        repr_native_str=True,
        exception_formatter=structlog.dev.plain_traceback,
    )
    as_json: list[Processor] = [
        structlog.processors.format_exc_info,
        structlog.processors.JSONRenderer(),
    ]
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(
                fmt="iso" if style == "json" else "%H:%M:%S", utc=False
            ),
            *(as_json if style == "json" else [console]),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    # A browser or a port scanner that knocks without a websocket isn't worth a traceback.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
