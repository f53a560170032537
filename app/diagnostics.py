"""Diagnostics, on standard error. They carry counts and file names, and never a turn's text."""

import sys


def report(event: str, **details: object) -> None:
    import structlog  # slow to import, and seldom needed

    renderer = structlog.processors.LogfmtRenderer(key_order=["level", "event"])
    # A logger of its own leaves a host's structlog configuration alone.
    logger = structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr), [structlog.processors.add_log_level, renderer], structlog.BoundLogger
    )
    logger.warning(event, **details)
