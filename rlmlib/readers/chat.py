"""CHAT transcripts: their recordings, speakers, ages and dependency tiers."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import markup
from .source import Source
from .words import Token, Utterance, chat_age

_TIER = re.compile(r"\s*([*%])([\w+-]+) ?:\s*(.*)")
_HEADER = re.compile(r"@|\s+@[A-Z]")
# What a lost line end or tier name leaves in an utterance, outside its comments.
_OTHER_TIER = re.compile(r"(?:[*%](?<!&.)\w+: |\w\|\w)(?![^\[]*\])")
_CLITIC = re.compile(r"[~$](?=[^~$|]*\|)")
# In %mor: what was not said, what was not understood, and punctuation.
_NO_WORD = re.compile(r"0.*|[^|]*|(?:cm|beg|end|[be]q2?|punct)\|.*|.*\|(?:xxx?|yyy?|www)")
_LINK = re.compile(r"(?<!\S)(\d{1,9})\|(\d{1,9})\|")


@dataclass
class _Turn:
    line: int
    speaker: str
    main: str
    tiers: dict[str, str] = field(default_factory=dict)


@dataclass
class _Recording:
    line: int
    headers: list[tuple[int, str]] = field(default_factory=list)
    turns: list[_Turn] = field(default_factory=list)


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    """The utterances of `speakers`: by default the target child's, and for {"*"} everyone's."""
    for recording in _recordings(source):
        if recording.turns:
            yield from _utterances(source, recording, speakers)


def _utterances(
    source: Source, recording: _Recording, speakers: set[str] | None
) -> Iterator[Utterance]:
    roles, ages = _participants(recording.headers)
    chosen = _chosen(source, recording, roles, speakers)
    source.dropped["utterances of other speakers"] += len(recording.turns) - len(chosen)
    months = {}
    for speaker in dict.fromkeys(turn.speaker for turn in chosen if turn.speaker in ages):
        line, written = ages[speaker]
        if (age := chat_age(written)) is None:
            source.report(line, f"the age {written!r} is not years;months.days: give it in ages=")
        else:
            months[speaker] = age
    children = _children(roles)
    shared = {chat_age(ages[child][1]) if child in ages else None for child in children}
    child_age = shared.pop() if len(shared) == 1 else None
    dotless = any(re.match(r"@Languages: ?(tur|aze)\b", text) for _, text in recording.headers)
    for turn, words in zip(chosen, markup.words([turn.main for turn in chosen], source.dropped)):
        if words is None or _OTHER_TIER.search(turn.main):
            fault = "a bracket has no partner" if words is None else "another tier runs into this"
            source.report(turn.line, f"{fault}: utterance skipped", "broken utterances")
            continue
        tokens = [Token(word, [], dotless) for word in words]
        if "gra" in turn.tiers and not _attach_syntax(tokens, **turn.tiers):
            message = (
                "%mor or %gra does not match the words, which are kept without dependency links"
            )
            source.report(turn.line, message, "analyses that do not match their utterance")
        age = months.get(turn.speaker, math.nan)
        if turn.speaker in children:
            yield Utterance(tokens, turn.speaker, age, age)
        else:
            yield Utterance(tokens, turn.speaker, age, math.nan if child_age is None else child_age)


def _records(source: Source) -> Iterator[tuple[int, str]]:
    """Headers and tiers, each with its first line's number and its continuation lines joined."""
    records: list[tuple[int, list[str]]] = []
    for number, line in enumerate(source.lines, 1):
        if _TIER.match(line) or _HEADER.match(line):
            records.append((number, line.split()))
        elif line[:1].isspace() and records:
            records[-1][1].extend(line.split())
        elif line.strip():
            source.report(number, "this line is no header, tier or continuation", "stray lines")
            records.append((number, ["?"]))
    return ((number, " ".join(parts)) for number, parts in records)


def _recordings(source: Source) -> list[_Recording]:
    """Several, if transcripts were joined into one file or the participants are declared anew."""
    recordings, current = [recording := _Recording(1)], None
    for number, text in _records(source):
        if text.startswith("@"):
            name = text.upper()
            if recording.turns and name.startswith(("@BEGIN", "@PARTICIPANTS", "@ID:")):
                kept = [] if name.startswith("@BEGIN") else recording.headers.copy()
                recordings.append(recording := _Recording(number, kept))
            recording.headers.append((number, text))
        elif not (tier := _TIER.match(text)):
            current = None  # The tiers that follow a stray line belong to no known utterance.
        elif tier[1] == "*":
            recording.turns.append(current := _Turn(number, tier[2].upper(), tier[3]))
        elif current and tier[2].lower() in ["mor", "gra"]:
            current.tiers.setdefault(tier[2].lower(), tier[3])
    return recordings


def _participants(
    headers: list[tuple[int, str]],
) -> tuple[dict[str, str], dict[str, tuple[int, str]]]:
    """Each speaker's role, and the line and text of each age."""
    roles: dict[str, str] = {}
    ages = {}
    for number, header in headers:
        name, _, content = (part.strip() for part in header.upper().partition(":"))
        if name == "@PARTICIPANTS":
            entries = (entry.split() for entry in content.split(","))
            roles |= {entry[0]: entry[-1] for entry in entries if entry}
        elif name == "@ID":
            _, _, speaker, age, _, _, _, role, *_ = map(str.strip, (content + 7 * "|").split("|"))
            roles[speaker] = role or roles.get(speaker, "")
            if age:
                ages[speaker] = number, age
        elif name.startswith("@AGE OF ") and content:
            ages[name.split()[-1]] = number, content
    return roles, ages


def _children(roles: dict[str, str]) -> set[str]:
    return {speaker for speaker, role in roles.items() if role == "TARGET_CHILD"} or {"CHI"}


def _chosen(
    source: Source, recording: _Recording, roles: dict[str, str], speakers: set[str] | None
) -> list[_Turn]:
    present = dict.fromkeys(turn.speaker for turn in recording.turns)
    listed = ", ".join(present)
    if not speakers:
        speakers = _children(roles)
        if len(speakers) != 1 or not ("TARGET_CHILD" in roles.values() or "CHI" in present):
            source.report(recording.line, f"no single target child: choose speaker= from {listed}")
            return []
    chosen = [turn for turn in recording.turns if "*" in speakers or turn.speaker in speakers]
    if not chosen:
        message = f"the speakers are {listed}, not {', '.join(sorted(speakers))}"
        source.report(recording.line, message)
    return chosen


def _attach_syntax(tokens: list[Token], gra: str, mor: str = "") -> bool:
    """Give the tokens their heads, unless the analysis does not fit them.

    %mor has an item for each word, and more besides. %gra numbers their parts, clitics included.
    """
    audible = [i for i, token in enumerate(tokens) if token.text is not None]
    owners: list[tuple[int, int] | None] = []
    n_words = 0
    for item in markup.NOTES.sub(" ", mor).split():
        n_parts = 0
        for part in _CLITIC.split(item):
            if _NO_WORD.fullmatch(part):
                owners.append(None)
            elif n_words == len(audible):
                return False
            else:
                owners.append((audible[n_words], n_parts))
                n_parts += 1
        n_words += n_parts > 0
    links = [(int(node), int(head)) for node, head in _LINK.findall(gra)]
    if len(links) == len(owners) - 1 and owners[-1] is None:
        links.append((len(owners), 0))  # Some corpora give the final stop no link.
    if (n_words, len(links)) != (len(audible), len(owners)) or any(
        node != number or head > len(owners) for number, (node, head) in enumerate(links, 1)
    ):
        return False
    for owner, (_, head) in zip(owners, links):
        if owner:
            tokens[owner[0]].heads.append(owners[head - 1] if head else None)
    return True
