"""Plain text, one sentence a line."""

import re
from collections.abc import Iterator

from .source import Source
from .words import Token, Utterance

# Marks that part two words even with no space beside them. The comma in 1,000 does not.
_SEPARATOR = re.compile(r'\s+|([—–…;!?"“”„«»()]|\.{2,}|-{2,}|,(?!\d)|(?<!\d),)')


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    if speakers and "*" not in speakers:
        raise ValueError(f"speaker cannot be chosen in {source.path}: plain text has no speakers")
    for line in source.lines:
        if line.strip():
            yield Utterance([Token(part) for part in _SEPARATOR.split(line) if part])
