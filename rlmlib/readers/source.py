"""A user's file as numbered lines, and a record of what was wrong with it."""

import codecs
import re
import unicodedata
import warnings
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from .archive import Member

MAX_BYTES = 256 * 10**6


class ReadWarning(UserWarning):
    """Part of a file was skipped or is in doubt. The message has the file and the line.

    `warnings.simplefilter("error", rlm.ReadWarning)` makes a reader stop instead.
    """


def codec(encoding: str) -> str:
    """The one name for all the spellings of an encoding."""
    try:
        return codecs.lookup(encoding).name
    except (LookupError, TypeError):
        raise ValueError(f'encoding must be a name such as "cp1250", not {encoding!r}') from None


def composed(text: str) -> str:
    """With accents composed, and without byte-order marks or a terminal's colour codes."""
    return unicodedata.normalize("NFC", re.sub("\x1b\\[[0-9;]*m", "", text).replace("\ufeff", ""))


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB: split it")


class Source:
    """The lines of one file, whatever its encoding and line ends, with accents composed.

    `child` has the upper-case codes or roles that the user says are the target child, and
    `name` is what the user calls her.
    """

    def __init__(
        self,
        file: Path | Member,
        encoding: str | None = None,
        analyses: bool = True,
        child: set[str] | None = None,
        name: str = "",
    ) -> None:
        self.child, self.name = child, name
        self.children: list[dict[str, Any]] = []  # What its headers say of each target child.
        self.speakers: set[str] = set()
        self.absent: list[tuple[int, str]] = []  # Transcripts that lack those who are asked for.
        if isinstance(file, Member):
            self.path = file.path
        else:
            self.path = file
            check_size(file, file.resolve().stat().st_size)
        self.analyses = analyses  # Whether its syntax and parts of speech are wanted.
        self.dropped: Counter[str] = Counter()
        self.problems: dict[str, list[int]] = {}
        content, wanted = file.read_bytes(), [codec(encoding)] if encoding else ["utf-8", "cp1252"]
        if encoding and content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"@UTF8"):
            wanted.insert(0, "utf-8")
        self.checksum = f"{zlib.crc32(content):08x}"
        decoded = UnicodeDammit(content or b"\n", user_encodings=wanted)
        text, used = composed(decoded.unicode_markup or ""), str(decoded.original_encoding)
        # A run of carriage returns is searched for a line feed only once, from its start.
        self.lines = re.split("\r(?<!\r\r)\r*+\n|[\n\r]", text)
        no_text = f"this is not text in {' or '.join(wanted)}: pass encoding="
        if not used.startswith((*wanted, "utf")):
            raise self.error(1, no_text)
        if "\0" in text:
            number = next(n for n, line in enumerate(self.lines, 1) if "\0" in line)
            raise self.error(number, f"{no_text}, or delete this line's NUL character")
        if used == "cp1252" and not encoding:
            self.report(1, "not Unicode, so read as Windows-1252: if wrong, pass encoding=")

    def error(self, line: int, message: str) -> ValueError:
        return ValueError(f"{self.path}, line {line}: {message}")

    def nothing_found(self) -> ValueError:
        message, lines = next(reversed(self.problems.items()), ("no sentence was found", [1]))
        return self.error(lines[0], message)

    def report(self, line: int, message: str, dropped: str | None = None) -> None:
        """Note a problem for `warn`, and count what it cost."""
        self.problems.setdefault(message, []).append(line)
        if dropped:
            self.dropped[dropped] += 1

    def warn(self) -> None:
        """One warning for each kind of problem."""
        for message, lines in self.problems.items():
            first, *others = dict.fromkeys(lines)
            listed = ", ".join(map(str, others[:8])) + (", ..." if len(others) > 8 else "")
            more = f" ({len(others)} more, at {listed})" if others else ""
            warnings.warn(f"{self.path}, line {first}: {message}{more}", ReadWarning, stacklevel=3)
