"""The daemon's log: readable on a terminal, JSON on request, and in a rotated file."""

import logging
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Literal, cast

import structlog
from structlog.typing import EventDict, Processor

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
        logger.addHandler(_styled(_rotated(file), style, colours=False))
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(
                fmt="iso" if style == "json" else "%Y-%m-%d %H:%M:%S", utc=False
            ),
            # As text, because rich tracebacks print local variables, the token among them.
            structlog.processors.format_exc_info,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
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
        handler.addFilter(lambda record: cast(EventDict, record.msg)["event"] != CANT_RUN)
    return _styled(handler, style, colours=sys.stderr.isatty() and sys.platform != "win32")


def _rotated(file: Path) -> logging.Handler:
    file.parent.mkdir(parents=True, exist_ok=True)
    return RotatingFileHandler(
        file, "a", FILE_BYTES, OLD_FILES, encoding="utf-8", errors="backslashreplace"
    )


def _styled(handler: logging.Handler, style: Style, colours: bool) -> logging.Handler:
    # Values are shown by repr, so a name can't start a line or colour the terminal.
    console = structlog.dev.ConsoleRenderer(
        colors=colours, repr_native_str=True, exception_formatter=structlog.dev.plain_traceback
    )
    renderer: Processor = structlog.processors.JSONRenderer() if style == "json" else console
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=renderer))
    return handler
