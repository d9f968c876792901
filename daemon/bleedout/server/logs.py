"""The daemon's log: readable on a terminal, JSON on request, and in a rotated file."""

import logging
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Literal

import structlog

FILE_BYTES = 1_000_000
OLD_FILES = 3
# The command prints the cause as its error, so a person needn't be shown this event too.
CANT_RUN = "can't run"

Style = Literal["text", "json"]


def start_logging(style: Style = "text", level: str = "info", file: Path | None = None) -> None:
    logger = logging.Logger("bleedout")
    # Windows gives a program with no window no standard error.
    if sys.stderr is not None:
        logger.addHandler(_on_screen(style))
    if file is not None:
        logger.addHandler(_rotated(file))
    render = structlog.processors.JSONRenderer() if style == "json" else _console(colours=False)
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(
                fmt="iso" if style == "json" else "%Y-%m-%d %H:%M:%S", utc=False
            ),
            # As text, because rich tracebacks print local variables, the token among them.
            structlog.processors.format_exc_info,
            # The handlers get the line, and beside it the fields that it was made from.
            lambda to, level, fields: (
                (render(to, level, dict(fields)),),
                {"extra": {"fields": fields}},
            ),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: logger,
    )
    # A log that can't be written must not disturb a game.
    logging.raiseExceptions = False
    # A browser or a port scanner that connects without a websocket isn't worth a traceback.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)


def _on_screen(style: Style) -> logging.Handler:
    handler = logging.StreamHandler()
    if style == "text":
        handler.addFilter(lambda record: vars(record)["fields"]["event"] != CANT_RUN)
        if sys.stderr.isatty() and sys.platform != "win32":
            handler.setFormatter(_Coloured())
    return handler


class _Coloured(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _console(colours=True)(None, "", dict(vars(record)["fields"]))


def _rotated(file: Path) -> logging.Handler:
    file.parent.mkdir(parents=True, exist_ok=True)
    return RotatingFileHandler(
        file, "a", FILE_BYTES, OLD_FILES, encoding="utf-8", errors="backslashreplace"
    )


def _console(colours: bool) -> structlog.dev.ConsoleRenderer:
    # Values are shown by repr, so a name can't start a line or colour the terminal.
    return structlog.dev.ConsoleRenderer(
        colors=colours, repr_native_str=True, exception_formatter=structlog.dev.plain_traceback
    )
