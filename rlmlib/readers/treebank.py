"""CoNLL-U treebanks. conllu parses each sentence, once we have checked what it lets through."""

import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import conllu

from .source import Source
from .words import Token, Utterance, chat_age

_FIELDS = ["id", "form", "lemma", "upos", "xpos", "features", "head", "deprel"]
_DISFLUENT = {
    "reparandum": "retracings and false starts",
    "discourse:filler": "fillers, fragments and noises",
}


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    """A broken sentence is skipped with a warning."""
    lines = ((number, line.strip()) for number, line in enumerate(source.lines, 1))
    for filled, group in groupby(lines, key=lambda numbered: bool(numbered[1])):
        block = list(group)
        rows = [(number, line) for number, line in block if line and not line.startswith("#")]
        if not (filled and rows):
            continue
        if fault := _fault(rows):
            source.report(*fault, "broken sentences")
            continue
        # conllu also splits columns at two spaces.
        text = "\n".join(re.sub(" *\t *", "\t", re.sub(" +", " ", line)) for _, line in block)
        sentence = conllu.parse(text, fields=_FIELDS)[0]
        speaker = _first(sentence.metadata, "speaker", "speaker_id", "speaker_role")
        if speakers and not speakers & {"*", speaker.upper()}:
            source.dropped["utterances of other speakers"] += 1
            continue
        age = _age(source, block[0][0], _first(sentence.metadata, "speaker_age", "age"))
        yield Utterance(
            _tokens(source, [t for t in sentence if type(t["id"]) is int]), speaker, age
        )


def _fault(rows: list[tuple[int, str]]) -> tuple[int, str] | None:
    """The first broken line of a sentence, and what is wrong with it."""
    heads: list[tuple[int, str]] = []
    for number, line in rows:
        columns = [column.strip() for column in line.split("\t")]
        if len(columns) != 10:
            return number, f"it has {len(columns)} columns, 10 expected, separated by tabs"
        if not all(columns):
            return number, "a column is empty: write _ there"
        if not re.fullmatch(r"0|[1-9][0-9]*|_", columns[6]):
            return number, f"the head {columns[6]!r} is not a number"
        span = re.fullmatch(r"([1-9][0-9]*)-([1-9][0-9]*)", columns[0])
        if (span and int(span[1]) <= int(span[2])) or re.fullmatch(
            r"[0-9]+\.[1-9][0-9]*", columns[0]
        ):
            continue
        if columns[0] != str(len(heads) + 1):
            hint = ": is a blank line missing?" if columns[0] == "1" else ""
            return number, f"word {len(heads) + 1} is expected, not {columns[0]!r}{hint}"
        heads.append((number, columns[6]))
    for word, (number, head) in enumerate(heads, 1):
        if head != "_" and (int(head) > len(heads) or int(head) == word):
            return number, f"the head {head} is not another of the sentence's {len(heads)} words"
    return None


def _first(metadata: dict[str, Any], *keys: str) -> str:
    return next((metadata[key] for key in keys if metadata.get(key)), "")


def _age(source: Source, line: int, written: str) -> float:
    age = chat_age(written)
    if written and age is None:
        source.report(line, "the age is not written years;months.days: give it in ages=")
    return math.nan if age is None else age


def _tokens(source: Source, nodes: list[Any]) -> list[Token]:
    unspoken = [i for i, node in enumerate(nodes, 1) if node["deprel"] in _DISFLUENT]
    source.dropped.update(_DISFLUENT[nodes[i - 1]["deprel"]] for i in unspoken)
    for head in unspoken:  # The list grows: whatever hangs from a retracing goes with it.
        unspoken += [n["id"] for n in nodes if n["head"] == head and n["id"] not in unspoken]
    kept = [node for node in nodes if node["id"] not in unspoken]
    place = {node["id"]: (i, 0) for i, node in enumerate(kept)}
    return [
        Token(
            "." if node["upos"] == "PUNCT" else node["form"],
            [] if node["head"] is None else [place.get(node["head"])],
        )
        for node in kept
    ]
