"""CHAT transcripts. We find the lines and the speakers; pylangacq reads each utterance's markup."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pylangacq

from .source import Source
from .words import Token, Utterance, chat_age

_TIER = re.compile(r"\s*([*%])([\w+-]+) ?:\s*(.*)")
# pylangacq deletes these, which would make their neighbours look adjacent.
_UNINTELLIGIBLE = re.compile(r"(?<![^\s<“‹⌈⌊])(?:xxx?|yyy?|www)(?:@\w+)?(?![\w'+-])", re.IGNORECASE)
_STAND_IN = "qqbreakqq"
_PROSODY = re.compile("↫[^↫]*↫|(?<=[^\\W\\d])[:^]+|[ˈˌ↑↓≠]")
_NOT_SPEECH = re.compile(r"\[[^\[\]]*\]|\x15[^\x15]*\x15|\+<")
_LEFT_OUT = {
    "retracings and false starts": re.compile(r"\[/[/?-]*\]"),
    "fillers, fragments and noises": re.compile(r"(?<![^\s<])&"),
    "unspoken words": re.compile(r"(?<![^\s<])0[^\W\d]"),
}


@dataclass
class _Turn:
    line: int
    speaker: str
    main: str
    tiers: dict[str, str] = field(default_factory=dict)


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    """The utterances of `speakers`: by default the target child's, and for {"*"} everyone's."""
    headers, turns = _split(source)
    roles, ages = _participants(headers)
    present = list(dict.fromkeys(turn.speaker for turn in turns))
    if not present:
        return
    speakers = speakers or _target_child(source, roles, present)
    chosen = [turn for turn in turns if speakers & {"*", turn.speaker}]
    source.dropped["utterances of other speakers"] += len(turns) - len(chosen)
    if not chosen:
        source.report(
            1, f"the speakers are {', '.join(present)}, not {', '.join(sorted(speakers))}"
        )
    months = {}
    for speaker in dict.fromkeys(turn.speaker for turn in chosen if turn.speaker in ages):
        line, written = ages[speaker]
        if (age := chat_age(written)) is None:
            source.report(line, f"the age {written!r} is not years;months.days: give it in ages=")
        else:
            months[speaker] = age
    chosen = [turn for turn in chosen if _is_balanced(source, turn)]
    spoken = _parse([_UNINTELLIGIBLE.sub(_STAND_IN, turn.main) for turn in chosen])
    tiers = ["".join(f"\n%{name}:\t{text}" for name, text in turn.tiers.items()) for turn in chosen]
    analysed = _parse([turn.main + more if more else "." for turn, more in zip(chosen, tiers)])
    for turn, words, analysis in zip(chosen, spoken, analysed):
        if words is None:
            source.report(turn.line, "this utterance cannot be read", "broken utterances")
            continue
        for reason, pattern in _LEFT_OUT.items():
            source.dropped[reason] += len(pattern.findall(turn.main))
        tokens = [_token(word.word) for word in words]
        if turn.tiers and not _attach_syntax(tokens, analysis, "gra" in turn.tiers):
            message = (
                "%mor or %gra does not match the words, which are kept without dependency links"
            )
            source.report(turn.line, message, "analyses that do not match their utterance")
        yield Utterance(tokens, turn.speaker, months.get(turn.speaker, float("nan")))


def _split(source: Source) -> tuple[list[tuple[int, str]], list[_Turn]]:
    """Headers and turns, each with its first line's number and its continuation lines joined."""
    records: list[tuple[int, list[str]]] = []
    for number, line in enumerate(source.lines, 1):
        if _TIER.match(line) or re.match(r"@|\s+@[A-Z]", line):
            records.append((number, [line.strip()]))
        elif line[:1].isspace() and records:
            records[-1][1].append(line.strip())
        elif line.strip():
            source.report(number, "this line is no header, tier or continuation", "stray lines")
            records.append((number, ["?"]))
    headers, turns, current = [], [], None
    for number, parts in records:
        text = " ".join(" ".join(parts).split())
        tier = _TIER.match(text)
        if text.startswith("@"):
            headers.append((number, text))
        elif not tier:
            current = None  # The tiers that follow a stray line belong to no known utterance.
        elif tier[1] == "*":
            turns.append(current := _Turn(number, tier[2].upper(), tier[3]))
        elif current and tier[2].lower() in ["mor", "gra"]:
            current.tiers[tier[2].lower()] = tier[3]
    return headers, turns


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


def _target_child(source: Source, roles: dict[str, str], present: list[str]) -> set[str]:
    targets = {speaker for speaker, role in roles.items() if role == "TARGET_CHILD"}
    targets = targets or {"CHI"} & set(present)
    if len(targets) != 1:
        raise source.error(1, f"no single target child: choose speaker= from {', '.join(present)}")
    return targets


def _is_balanced(source: Source, turn: _Turn) -> bool:
    text, removed = _NOT_SPEECH.sub("", turn.main), 1
    while removed:
        text, removed = re.subn("<[^<>]*>", "", text)
    if re.search(r"[][<>]", text):
        source.report(turn.line, "a bracket has no partner: utterance skipped", "broken utterances")
        return False
    return True


def _parse(utterances: list[str]) -> list[Any]:
    """pylangacq's tokens for each utterance, or None where it gives up."""
    texts = [f"@UTF8\n@Begin\n*CHI:\t{text}\n@End\n" for text in utterances]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # We report misaligned tiers ourselves, with the line.
            files = pylangacq.CHAT.from_strs(texts, strict=False, parallel=False).utterances(
                by_file=True
            )
    except ValueError:
        return [None] if len(texts) == 1 else [_parse([text])[0] for text in utterances]
    return [found[0].tokens if len(found) == 1 else None for found in files]  # type: ignore[index, arg-type]


def _token(word: str) -> Token:
    if word == _STAND_IN:
        return Token(None)
    return Token("." if word.startswith("+") else _PROSODY.sub("", word))  # +... ends an utterance.


def _attach_syntax(tokens: list[Token], analysis: list[Any] | None, has_gra: bool) -> bool:
    """Give the tokens their heads, unless the analysis does not fit them."""
    audible = [i for i, token in enumerate(tokens) if token.text is not None]
    # A clitic comes as an empty word after its host.
    if analysis is None or sum(bool(node.word) for node in analysis) != len(audible):
        return False
    if not has_gra:
        return True
    owners: list[tuple[int, int]] = []
    hosts, host, part = iter(audible), audible[0] if audible else 0, -1
    for node in analysis:
        previous, host = host, next(hosts) if node.word else host
        part = part + 1 if host == previous else 0
        owners.append((host, part))
    for number, node in enumerate(analysis, 1):
        if node.gra is None and not any(map(str.isalnum, node.word)):
            continue
        if node.gra is None or node.gra.dep != number or node.gra.head > len(analysis):
            return False
    for (host, _), node in zip(owners, analysis):
        tokens[host].heads.append(owners[node.gra.head - 1] if node.gra and node.gra.head else None)
    return True
