"""CoNLL-U treebanks, and CoNLL-U Plus, which declares its own columns."""

import math
import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import groupby

from .source import Source
from .words import NO_WORD, Heads, Parts, Utterance, chat_age, is_dotless, is_english

Row = dict[str, str]
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_UNSPECIFIED = dict.fromkeys(_COLUMNS, "_")
_RANGE_OR_EMPTY_NODE = re.compile(r"[1-9][0-9]*-[1-9][0-9]*|[0-9]+\.[1-9][0-9]*")
_SPEAKER = ["speaker", "speaker_id", "speaker_role"]
_COMMENT = re.compile(r"#\s*(?:meta::)?([^=:]*)[=:]?(.*)")
_AGE = re.compile(r"(?:speaker_|((?:target_)?child_|chi_))?age(?:_in)?(?:_(years|months|days))?")
_SPACE_TOKEN = re.compile(r"(?<=\d)\t\s+\tSPACE\t")  # spaCy's, which may itself be a tab.


class _Broken(Exception):
    """The first broken line of a sentence, and what is wrong with it."""


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    """A broken sentence is skipped with a warning."""
    columns = _COLUMNS
    document: dict[str, str] = {}  # The comments that open it, whose ages are the usual ones.
    usual: dict[str, float] = {}
    # Universal Dependencies has the language only in a file's name, as in nl_alpino-ud-test.
    language = named[1] if (named := re.match(r"([a-z]{2,3})_\w+-ud-", source.path.name)) else ""
    lines = ((number, line.strip()) for number, line in enumerate(source.lines, 1))
    for _, group in groupby(lines, key=lambda numbered: bool(numbered[1])):
        block = list(group)
        comments = filter(None, (_COMMENT.match(line) for _, line in block))
        metadata = {"_".join(re.findall(r"[\w.]+", c[1].lower())): c[2].strip() for c in comments}
        ages = _ages(source, block[0][0], metadata)
        if metadata.keys() & {"newdoc", "newdoc_id"} or all(line[:1] == "#" for _, line in block):
            document, usual = metadata, ages.copy()
            if _first(metadata, *_SPEAKER):
                usual.pop("speaker", None)
        columns = metadata.get("global.columns", "").upper().split() or columns
        language = _first(metadata, "lang", "language") or language
        if "FORM" not in columns:
            raise source.error(block[0][0], "global.columns has no FORM, so there are no words")
        try:
            rows = _rows([(n, line) for n, line in block if line[:1] not in "#"], columns)
        except _Broken as fault:
            source.report(fault.args[0], fault.args[1], "broken sentences")
            continue
        if not rows:
            continue
        speaker = _first(metadata, *_SPEAKER)
        names = {_first(metadata, key).upper().replace(" ", "_") for key in _SPEAKER}
        wanted = speakers or (speaker and source.child)
        if wanted and wanted.isdisjoint({"*", *names}):
            source.dropped["utterances of other speakers"] += 1
            continue
        is_child = not speaker or bool(names & (source.child or {"CHI", "TARGET_CHILD", "CHILD"}))
        ages = ages or (usual if is_child else {})
        age = ages.get("speaker", ages.get("child", math.nan) if is_child else math.nan)
        child_age = ages.get("child", age if is_child else usual.get("child", math.nan))
        study, name = (
            metadata.get(k) or document.get(k, "") for k in ["corpus_name", "child_name"]
        )
        if (child := {"name": name, "study": study}) not in source.children:
            source.children.append(child)
        tokens, heads, dotless, parts = _tokens(source, rows)
        yield Utterance(
            tokens,
            heads,
            range(len(tokens)) if is_dotless(language) else dotless,
            speaker,
            age,
            child_age,
            is_english(language),
            parts,
        )


def _rows(lines: list[tuple[int, str]], columns: list[str]) -> dict[str, Row]:
    """A sentence's words by ID, each after its head. Multiword tokens and empty nodes are none."""
    rows: dict[str, Row] = {}
    line_of = {}
    for number, line in lines:
        values = _SPACE_TOKEN.sub("\t_\t_\tSPACE\t", line).split("\t")
        if len(values) != len(columns):
            raise _Broken(
                number, f"it has {len(values)} columns, {len(columns)} expected, separated by tabs"
            )
        if not all(values):
            raise _Broken(number, "a column is empty: write _ there")
        values = [" ".join(filter(None, value.strip().split(" "))) or NO_WORD for value in values]
        expected = str(len(rows) + 1)
        row = _UNSPECIFIED | {"ID": expected} | dict(zip(columns, values))
        if row["DEPREL"].lower() == "root":  # Some taggers give it a head all the same.
            row["HEAD"] = "0"
        if row["ID"] == expected:
            rows[expected], line_of[expected] = row, number
        elif not _RANGE_OR_EMPTY_NODE.fullmatch(row["ID"]):
            hint = ": is a blank line missing?" if row["ID"] == "1" else ""
            raise _Broken(number, f"word {expected} is expected, not {row['ID']!r}{hint}")
    for word, row in rows.items():
        if (head := row["HEAD"]) not in rows and head not in ["0", "_"]:
            shown = head if head.isdecimal() else repr(head)
            raise _Broken(line_of[word], f"the head {shown} is none of the {len(rows)} words")
    try:
        order = TopologicalSorter({word: [row["HEAD"]] for word, row in rows.items()})
        return {word: rows[word] for word in order.static_order() if word in rows}
    except CycleError as error:
        raise _Broken(line_of[error.args[1][0]], "the heads lead round in a circle") from None


def _first(metadata: dict[str, str], *keys: str) -> str:
    return next((metadata[key] for key in keys if metadata.get(key)), "")


def _ages(source: Source, line: int, metadata: dict[str, str]) -> dict[str, float]:
    """The months of the "speaker" and of the "child", as far as the comments give them."""
    ages = {}
    for key, written in metadata.items():
        if (found := _AGE.fullmatch(key)) and written.lower() not in ["", "_", "na", "nan", "none"]:
            whose, unit = "child" if found[1] else "speaker", found[2] or ""
            age = chat_age(written)
            if age is None and key == "speaker_age" and "child_name" in metadata:
                whose, unit = "child", "months"  # UD_English-CHILDES, whoever speaks.
            if age is None and (age := chat_age(written + unit)) is None:
                source.report(line, "the age is not written years;months.days: give it in ages=")
            ages[whose] = math.nan if age is None else age
    return ages


def _tokens(
    source: Source, rows: dict[str, Row]
) -> tuple[list[str | None], Heads, set[int], Parts]:
    unspoken = set()
    for word, row in rows.items():
        relation = row["DEPREL"].split(":")
        if relation[0] == "reparandum":
            source.dropped["retracings and false starts"] += 1
        elif relation[:2] == ["discourse", "filler"]:
            source.dropped["fillers, fragments and noises"] += 1
        elif row["HEAD"] not in unspoken:  # Whatever hangs from a retracing goes with it.
            continue
        unspoken.add(word)
    kept = [rows[word] for word in sorted(rows.keys() - unspoken, key=int)]
    place = {row["ID"]: (i, 0) for i, row in enumerate(kept)}
    heads = tuple(() if row["HEAD"] == "_" else (place.get(row["HEAD"]),) for row in kept)
    dotless = {i for i, row in enumerate(kept) if "ı" in row["LEMMA"]}
    parts = [(row["UPOS"].strip("_ "),) * 2 for row in kept]
    return [_form(row) for row in kept], heads, dotless, parts


def _form(row: Row) -> str | None:
    form, kind = row["FORM"], row["UPOS"]
    if kind == "SPACE":
        return NO_WORD
    if kind == "PUNCT" or (form in "'’" and kind != "PART"):  # The PART is English possession.
        return "."
    return None if form == "_" and kind != "SYM" else form
