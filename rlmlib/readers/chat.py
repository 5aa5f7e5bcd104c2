"""CHAT transcripts: their recordings, speakers, ages and dependency tiers."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import compress

from dateutil.relativedelta import relativedelta

from . import markup
from .source import Source
from .words import Heads, Parts, Utterance, chat_age, is_english

_TIER = re.compile(r"\s*([*%])([\w+-]+) ?:")
_HEADER = re.compile(r"@|\s+@[A-Z]")
# What a lost line end or tier name leaves in an utterance, outside its comments.
_OTHER_TIER = re.compile(r"(?:[*%](?<!&.)\w+: |\w\|\w)(?![^\[]*\])")
_CLITIC = re.compile(r"[~$](?=[^~$|]*\|)")
# In %mor: what was not said, what was not understood, and punctuation.
_NO_WORD = re.compile(r"0.*|[^|]*|(?:cm|beg|end|[be]q2?|punct)\|.*|.*\|(?:xxx?|yyy?|www)")
_LINK = re.compile(r"(?<!\S)(\d{1,9})\|(\d{1,9})\|")


@dataclass(slots=True)
class _Turn:
    """Its tiers are the lines as written, since most turns are not those of the chosen speaker."""

    line: int
    speaker: str
    main: list[str]
    mor: list[str] | None = None
    gra: list[str] | None = None


@dataclass
class _Recording:
    line: int
    headers: list[tuple[int, list[str]]] = field(default_factory=list)
    turns: list[_Turn] = field(default_factory=list)


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    """The utterances of `speakers`: by default the target child's, and for {"*"} everyone's."""
    for recording in _recordings(source):
        if recording.turns:
            yield from _utterances(source, recording, speakers)


def _utterances(
    source: Source, recording: _Recording, speakers: set[str] | None
) -> Iterator[Utterance]:
    headers = [(number, " ".join(" ".join(lines).split())) for number, lines in recording.headers]
    roles, ages, names, studies = _participants(headers)
    children = _children(roles, source.child)
    chosen = _chosen(source, recording, roles, speakers, children)
    source.dropped["utterances of other speakers"] += len(recording.turns) - len(chosen)
    months = {}
    for speaker in dict.fromkeys(turn.speaker for turn in chosen if turn.speaker in ages):
        line, written = ages[speaker]
        if (age := chat_age(written)) is None:
            source.report(line, f"the age {written!r} is not years;months.days: give it in ages=")
        else:
            months[speaker] = age
    study, child = (
        ", ".join(sorted({known.get(code, "") for code in children} - {""}))
        for known in [studies, names]
    )
    shared = {chat_age(ages[child][1]) if child in ages else None for child in children}
    child_age = shared.pop() if len(shared) == 1 else None
    language = next((text[11:] for _, text in headers if text.startswith("@Languages:")), "")
    dotless, english = re.match(r" ?(tur|aze)\b", language), is_english(language)
    texts = [_content(turn.main) for turn in chosen]
    for turn, text, words in zip(chosen, texts, markup.words(texts, source.dropped)):
        if words is None or (("|" in text or ": " in text) and _OTHER_TIER.search(text)):
            fault = "a bracket has no partner" if words is None else "another tier runs into this"
            source.report(turn.line, f"{fault}: utterance skipped", "broken utterances")
            continue
        items = markup.NOTES.sub(" ", _content(turn.mor)).split() if turn.mor else []
        heads = _syntax(words, items, _content(turn.gra)) if turn.gra else ()
        if heads is None:
            message = (
                "%mor or %gra does not match the words, which are kept without dependency links"
            )
            source.report(turn.line, message, "analyses that do not match their utterance")
        age = months.get(turn.speaker, math.nan)
        yield Utterance(
            words,
            heads or (),
            range(len(words)) if dotless else (),
            turn.speaker,
            age,
            age if turn.speaker in children else math.nan if child_age is None else child_age,
            is_english(text[2:].partition("]")[0]) if text.startswith("[- ") else english,
            _parts_of_speech(words, items) if items else (),
            study,
            child,
        )


def _content(lines: list[str]) -> str:
    """A tier without its label, on one line."""
    return " ".join(" ".join(lines).partition(":")[2].split())


@lru_cache(maxsize=2**10)
def _label(start: str) -> tuple[str, str] | None:
    tier = _TIER.match(start)
    return (tier[1], tier[2].upper()) if tier else None


def _recordings(source: Source) -> list[_Recording]:
    """Several, if transcripts were joined into one file or the participants or the date change."""
    recordings, turn = [recording := _Recording(1)], None
    record: list[str] = []  # The lines of one header or tier.
    for number, line in enumerate(source.lines, 1):
        if label := _label(line[: line.find(":") + 1]):
            record = [line]
            kind, name = label
            if kind == "*":
                recording.turns.append(turn := _Turn(number, name, record))
            elif not source.analyses:
                pass
            elif turn and name == "MOR":
                turn.mor = turn.mor or record
            elif turn and name == "GRA":
                turn.gra = turn.gra or record
        elif _HEADER.match(line):
            name = line.lstrip().upper()
            older = name.startswith("@DATE") and any(
                header[0].upper().startswith("@BIRTH OF") for _, header in recording.headers
            )
            if recording.turns and (older or name.startswith(("@BEGIN", "@PARTICIPANTS", "@ID:"))):
                kept = [] if name.startswith("@BEGIN") else recording.headers.copy()
                recordings.append(recording := _Recording(number, kept))
            recording.headers.append((number, record := [line]))
        elif line[:1].isspace() and record:
            record.append(line)
        elif line.strip():
            source.report(number, "this line is no header, tier or continuation", "stray lines")
            record, turn = [line], None  # The tiers that follow belong to no known utterance.
    return recordings


def _participants(
    headers: list[tuple[int, str]],
) -> tuple[dict[str, str], dict[str, tuple[int, str]], dict[str, str], dict[str, str]]:
    """Each speaker's role, and the line and text of each age."""
    roles: dict[str, str] = {}
    names, studies, ages, births, today = {}, {}, {}, {}, ""
    for number, header in headers:
        name, _, content = (part.strip() for part in header.upper().partition(":"))
        if name == "@PARTICIPANTS":
            entries = (entry.split() for entry in content.split(","))
            roles |= {entry[0]: entry[-1] for entry in entries if entry}
            entries = (entry.split() for entry in header.partition(":")[2].split(","))
            names |= {entry[0].upper(): " ".join(entry[1:-1]) for entry in entries if entry}
        elif name == "@ID":
            _, _, speaker, age, _, _, _, role, *_ = map(str.strip, (content + 7 * "|").split("|"))
            roles[speaker] = role or roles.get(speaker, "")
            studies[speaker] = (header + "|").split("|")[1].strip()
            if age:
                ages[speaker] = number, age
        elif name.startswith("@AGE OF ") and content:
            ages[name.split()[-1]] = number, content
        elif name.startswith("@BIRTH OF ") and content:
            births[name.split()[-1]] = number, content
        elif name == "@DATE":
            today = content
    by_dates = {who: (line, _age_on(today, born)) for who, (line, born) in births.items() if today}
    return roles, by_dates | ages, names, studies


def _age_on(today: str, born: str) -> str:
    """Years;months.days between two dates such as 10-JAN-2001, or else the dates as written."""
    try:
        now, then = (datetime.strptime(day, "%d-%b-%Y") for day in [today, born])
    except ValueError:
        return f"from {born} to {today}"
    age = relativedelta(now, then)
    return f"{age.years};{age.months}.{age.days}"


def _children(roles: dict[str, str], told: set[str] | None) -> set[str]:
    if told:
        return {code for code, role in roles.items() if told & {code, role}} or told
    targets, others = ({c for c in roles if roles[c] == r} for r in ["TARGET_CHILD", "CHILD"])
    return targets or (others if len(others) == 1 and "CHI" not in roles else {"CHI"})


def _chosen(
    source: Source,
    recording: _Recording,
    roles: dict[str, str],
    speakers: set[str] | None,
    children: set[str],
) -> list[_Turn]:
    present = dict.fromkeys(turn.speaker for turn in recording.turns)
    listed = ", ".join(present)
    if not speakers:
        speakers = children
        if not source.child and (len(children) != 1 or children.isdisjoint([*roles, *present])):
            source.report(recording.line, f"no single target child: choose speaker= from {listed}")
            return []
    wanted = {code for code in present if speakers & {"*", code, roles.get(code)}}
    chosen = [turn for turn in recording.turns if turn.speaker in wanted]
    if not chosen:
        listed = ", ".join(f"{c} ({roles[c].title()})" if roles.get(c) else c for c in present)
        message = f"the speakers are {listed}, not {', '.join(sorted(speakers))}"
        source.report(recording.line, message)
    return chosen


def _syntax(words: list[str | None], items: list[str], gra: str) -> Heads | None:
    """The heads of the words, or None if the analysis does not fit them.

    %mor has an item for each word, and more besides. %gra numbers their parts, clitics included.
    """
    return _heads(tuple(map(bool, words)), tuple(map(_parts, items)), gra)


@lru_cache(maxsize=2**16)
def _parts(item: str) -> tuple[bool, ...]:
    """Whether each part of an item of %mor was spoken."""
    return tuple(not _NO_WORD.fullmatch(part) for part in _CLITIC.split(item))


def _parts_of_speech(words: list[str | None], items: list[str]) -> Parts:
    """Nothing, if %mor does not have a spoken item for each word."""
    found = tuple(filter(None, map(_categories, items)))
    if len(found) != len(words) - words.count(None):
        return ()
    each = iter(found)
    return found if len(found) == len(words) else [next(each) if word else () for word in words]


@lru_cache(maxsize=2**16)
def _categories(item: str) -> tuple[str, ...]:
    """What stands before the | of each spoken part, without a prefix such as un#."""
    parts = [part.partition("|")[0].rpartition("#")[2] for part in _CLITIC.split(item)]
    spoken = list(compress(parts, _parts(item)))
    return (*spoken, parts[_CLITIC.findall(item).count("$")]) if spoken else ()


@lru_cache(maxsize=2**14)  # Speech has few shapes of sentence.
def _heads(heard: tuple[bool, ...], items: tuple[tuple[bool, ...], ...], gra: str) -> Heads | None:
    audible = [i for i, is_word in enumerate(heard) if is_word]
    owners: list[tuple[int, int] | None] = []
    n_words = 0
    for item in items:
        n_parts = 0
        for spoken in item:
            if not spoken:
                owners.append(None)
            elif n_words == len(audible):
                return None
            else:
                owners.append((audible[n_words], n_parts))
                n_parts += 1
        n_words += n_parts > 0
    links = _LINK.findall(gra)
    if len(links) == len(owners) - 1 and owners[-1] is None:
        links.append((len(owners), 0))  # Some corpora give the final stop no link.
    if (n_words, len(links)) != (len(audible), len(owners)):
        return None
    heads: list[tuple[tuple[int, int] | None, ...]] = [()] * len(heard)
    by_number = [None, *owners]
    for number, (node, head) in enumerate(links, 1):
        if int(node) != number or (above := int(head)) > len(owners):
            return None
        if owner := by_number[number]:
            heads[owner[0]] += (by_number[above],)
    return tuple(heads)
