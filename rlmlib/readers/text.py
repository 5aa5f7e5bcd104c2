"""Plain text, one sentence a line."""

import re
from collections.abc import Iterator

from .source import Source
from .words import Utterance, trimmed

# Marks that part two words even with no space beside them. The comma in 1,000 does not.
_SEPARATOR = re.compile(r'\s+|([—–…;!?"“”„«»()，。、；！？،؛؟]|\.{2,}|-{2,}|,(?!\d)|(?<!\d),)')
_OTHER_FORMAT = re.compile(
    r"(?P<cha>@(?:UTF8|Begin)\s*$|(?:@Participants|@ID|\*[A-Z]{3}|%mor|%gra):\s)"
    r"|1\t(?:[^\t]+\t){5}(?:\d+|_)(?:\t[^\t]+){3}$"
)


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    if speakers and "*" not in speakers:
        raise ValueError(f"speaker cannot be chosen in {source.path}: plain text has no speakers")
    for number, line in enumerate(source.lines, 1):
        if other := _OTHER_FORMAT.match(line):
            name, suffix = ("CHAT", ".cha") if other["cha"] else ("CoNLL-U", ".conllu")
            raise source.error(number, f"this looks like {name}: end the file's name in {suffix}")
        if line.strip():
            # Here an apostrophe at a word's edge cannot be told from a quotation mark.
            parts = filter(None, _SEPARATOR.split(line))
            yield Utterance([trimmed(part, signs="#@%&_-") for part in parts])
