"""Log lines that say nothing of what a member asked for."""

import logging
import re

QUERY_STRING = re.compile(r"(?<=[\w/])\?[^\s'\"]+")


class WithoutQueryStrings(logging.Formatter):
    """There is no access log, but a server error or a malformed request is logged with its address."""

    def format(self, record: logging.LogRecord) -> str:
        return QUERY_STRING.sub("", super().format(record))
