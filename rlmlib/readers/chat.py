"""CHAT transcripts: their lines, and the utterances of the chosen speakers."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from . import markup, tiers
from .headers import Headers
from .source import Source
from .words import Utterance, chat_age, is_dotless, is_english

_TIER = re.compile(r"\s*([*%])([\w+-]+) ?:")
_HEADER = re.compile(r"@|\s+@[A-Z]")
_COMMENT = re.compile(r"\[[^\[\]]*\]")
# What a lost line end or tier name leaves in an utterance.
_OTHER_TIER = re.compile(r"[*%](?<!&.)\w+: |\w\|\w")
_EXCLUDED = re.compile(r"\[\+ ?(?:exc|bch) ?\]", re.IGNORECASE)
_NOTE = re.compile(r"(?:not (?:yet )?|un)transcribed\b", re.IGNORECASE)  # Left on a speaker's line.
_LANGUAGE = re.compile(r"\[- ?([\w-]+) ?\]")
_MISFITS = "analyses that do not match their utterance"


@dataclass(slots=True)
class _Record:
    """A header, which has no speaker, or a turn. Its lines are as written: most are not wanted."""

    line: int
    speaker: str
    main: list[str]
    tiers: dict[str, list[str]] = field(default_factory=dict)


@dataclass(slots=True)
class _Voice:
    """What the headers say of a speaker's turn."""

    age: float
    child_age: float
    language: str


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    """The utterances of `speakers`: by default the target child's, and for {"*"} everyone's."""
    chosen = [turn for part in _transcripts(source) for turn in _chosen(source, part, speakers)]
    said = [(turn, voice, _content(turn.main)) for turn, voice in chosen]
    said = [entry for entry in said if not (_EXCLUDED.search(entry[2]) or _NOTE.match(entry[2]))]
    source.dropped["utterances marked for exclusion"] += len(chosen) - len(said)
    each = markup.words([text for _, _, text in said], source.dropped)
    for (turn, voice, text), words in zip(said, each):
        suspect = "|" in text or ": " in text
        if words is None or (suspect and _OTHER_TIER.search(_COMMENT.sub(" ", text))):
            fault = "a bracket has no partner" if words is None else "another tier runs into this"
            source.report(turn.line, f"{fault}: utterance skipped", "broken utterances")
            continue
        below = {name: _content(lines) for name, lines in turn.tiers.items()}
        heads, parts = (
            (tiers.heads(words, below), tiers.parts_of_speech(words, below)) if below else ((), ())
        )
        if heads is None:
            message = "%mor or %gra does not fit the words, which are kept without dependency links"
            source.report(turn.line, message, _MISFITS)
        elif parts is None:
            source.dropped[_MISFITS] += 1
        language = own[1] if (own := _LANGUAGE.search(text)) else voice.language
        yield Utterance(
            words,
            heads or (),
            range(len(words)) if is_dotless(language) else (),
            turn.speaker,
            voice.age,
            voice.child_age,
            is_english(language),
            parts or (),
        )


def _content(lines: list[str]) -> str:
    """A tier without its label, on one line."""
    return " ".join(" ".join(lines).partition(":")[2].split())


@lru_cache(maxsize=2**10)
def _label(start: str) -> tuple[str, str] | None:
    tier = _TIER.match(start)
    return (tier[1], tier[2].upper()) if tier else None


def _transcripts(source: Source) -> list[list[_Record]]:
    """Several, if they were joined into one file."""
    transcripts: list[list[_Record]] = [[]]
    turn, has_turns = None, False
    lines: list[str] = []  # Of one header or tier.
    for number, line in enumerate(source.lines, 1):
        if label := _label(line[: line.find(":") + 1]):
            lines = [line]
            kind, name = label
            if kind == "*":
                transcripts[-1].append(turn := _Record(number, name, lines))
                has_turns = True
            elif turn and source.analyses and name in tiers.NAMES:
                turn.tiers.setdefault(name, lines)
        elif _HEADER.match(line):
            if has_turns and line.lstrip().upper().startswith("@BEGIN"):
                transcripts.append([])
                turn, has_turns = None, False
            transcripts[-1].append(_Record(number, "", lines := [line]))
        elif line[:1].isspace() and lines:
            lines.append(line)
        elif line.strip():
            source.report(number, "this line is no header, tier or continuation", "stray lines")
            lines, turn = [line], None  # The tiers that follow belong to no known utterance.
    return transcripts


def _chosen(
    source: Source, records: list[_Record], speakers: set[str] | None
) -> list[tuple[_Record, _Voice]]:
    headers, chosen, present = Headers(source.child, source.name), [], {}
    voices: dict[str, _Voice | None] = {}
    for record in records:
        if not (code := record.speaker):
            headers.add(record.line, " ".join(" ".join(record.main).split()))
            voices.clear()
            continue
        if code not in voices:
            voices[code] = _voice(source, headers, code, speakers)
            present[code] = headers.roles.get(code, "").title()
        if voice := voices[code]:
            chosen.append((record, voice))
        else:
            source.dropped["utterances of other speakers"] += 1
    source.children += map(
        headers.describe, sorted(headers.children() & {*headers.roles, *present})
    )
    cast = [f"{code} ({role})" if role else code for code, role in present.items()]
    source.speakers.update(cast)
    if present and not chosen:
        listed = ", ".join(cast)
        wanted = speakers or headers.children()
        if speakers or source.child or (len(wanted) == 1 and wanted <= headers.roles.keys()):
            message = f"the speakers are {listed}, not {', '.join(sorted(wanted))}"
        else:
            message = f"no single target child: choose speaker= from {listed}"
        source.absent.append((records[0].line, message))
    return chosen


def _voice(source: Source, headers: Headers, code: str, speakers: set[str] | None) -> _Voice | None:
    """None for a speaker who is not chosen."""
    children = headers.children()
    ages = {chat_age(headers.age(child)[1]) for child in children}
    line, written = headers.age(code)
    wanted = speakers or (children if source.child or len(children) == 1 else set())
    if wanted.isdisjoint(["*", code, headers.roles.get(code)]):
        return None
    if (age := chat_age(written)) is None and written:
        # The header is not quoted, since it may hold a date of birth.
        fault = "a date like 15-JAN-2020" if written[0] == "@" else "years;months.days"
        what = written if written[0] == "@" else "the age"
        source.report(line, f"{what} is not {fault}: mend it, or give the age in ages=")
    child_age = age if code in children else ages.pop() if len(ages) == 1 else None
    age, child_age = (math.nan if months is None else months for months in [age, child_age])
    return _Voice(age, child_age, headers.language)
