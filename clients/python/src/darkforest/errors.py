"""How this package reports what is not a bug."""

import os
import re
from pathlib import Path


class DarkforestError(Exception):
    """A refusal, a server that is away, or bad input.

    `reason` is a stable name such as "not_active". `transient` says that trying again may help.
    """

    def __init__(self, reason: str, sentence: str, transient: bool = False) -> None:
        super().__init__(reason, sentence, transient)
        self.reason = reason
        self.sentence = sentence
        self.transient = transient

    def __str__(self) -> str:
        return printable(f"{self.reason}: {self.sentence}")


def read_file(path: str | os.PathLike[str]) -> bytes:
    """Reads a file that the user named."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise DarkforestError("unreadable_file", f"{path}: {error.strerror}") from None


def printable(text: str) -> str:
    """`text` without the control characters by which a server could drive a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "?", text)
