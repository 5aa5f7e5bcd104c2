"""Who is one child: decided from what her files say, and from where they lie.

No single sign will do. Real headers misspell a name, leave it out or give the wrong sex, and a
folder may stand for a study, a child, an age or a kind of recording.
"""

import re
import unicodedata
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

import numpy as np

Item = TypeVar("Item")
_MATTERS = "name", "study", "birth", "sex"
_NO_NAME = re.compile(r"\b(chi|child|target|baby|unknown|xxx|niñ[oa]|enfant|kind)\b")
_OCCASION = re.compile(
    r"(ages?|y|yrs?|years?|m|mos?|months?|w|weeks?|days?|old|to|and|at|early|late|later|part|wave"
    r"|time|visits?|sessions?|recordings?|transcripts?|cha|chat|audio|video|diary|diaries|notes"
    r"|home|lab|school|nursery|daycare|clinic|free|play|freeplay|toys?|books?|reading|story"
    r"|narratives?|meals?|snack|dinner|bath|spontaneous|elicited|interviews?|mother|father|extras?)"
)


class Recording(NamedTuple):
    """A file, and what it says of its target child. What it does not say is "" or -1."""

    source: str
    checksum: str
    name: str = ""
    study: str = ""
    birth: str = ""
    sex: str = ""
    age: float = -1


class Owner(NamedTuple):
    """Whose a file is. `label` is her key in `by_child`, and `doubt` a reason to refuse that."""

    label: str
    name: str
    corpus: str
    file: str  # Its path in her folder.
    recording: Recording
    doubt: str = ""


@dataclass
class _Child:
    name: str
    home: tuple[str, ...]
    files: list[tuple[str, Recording]]  # Each under its path in `home`.
    shares_home: bool = False
    doubt: str = ""

    @property
    def ages(self) -> list[float]:
        return [file.age for _, file in self.files if file.age >= 0]

    def says(self, what: str) -> set[str]:
        return {_key(text) for text in {getattr(file, what) for _, file in self.files}} - {""}


def identify(
    recordings: Iterable[Recording], root: Sequence[str], archives: Container[str] = ()
) -> dict[str, Owner]:
    """The owner of each source. `root` is the path that was read, and `archives` lie within it."""
    top = max((i for i, name in enumerate(root) if not _is_occasion(name)), default=0)
    found: dict[str, list[_Child]] = {}
    for child in _in_tree((root[top],), [(file.source, file) for file in recordings], archives):
        namesakes = found.setdefault(_key(child.name), [])
        same = [namesake for namesake in namesakes if _recurs(namesake, child)]
        if same:
            same[0].files = [(file.source, file) for _, file in same[0].files + child.files]
            same[0].doubt = same[0].doubt or child.doubt
        else:
            namesakes.append(child)
    children = [child for namesakes in found.values() for child in namesakes]
    owners, labels = {}, set[str]()
    for child in children:
        alone = len(child.home) == 1 and not child.shares_home
        labels.add(label := "." if alone else _unused(child, labels))
        for path, file in child.files:
            path = "/".join([*root[top + 1 :], path]) if len(child.home) == 1 else path
            owners[file.source] = Owner(label, child.name, _corpus(child), path, file, child.doubt)
    return owners


def label_of(source: str, owners: Mapping[str, Owner] | None) -> str:
    """A file that no reader has placed belongs to the first folder in its name."""
    if not (owners and source in owners):
        return source.partition("/")[0] if "/" in source else "."
    if owners[source].doubt:
        raise ValueError(owners[source].doubt)
    return owners[source].label


def join(parts: Sequence[Any]) -> dict[str, Any]:
    """The `sources`, `folders` and `owners` of several corpora in turn.

    If the parts differ in their children, each file's name is put under that of its child.
    """
    known: dict[str, _Child] = {}
    owned = [_owners(part) for part in parts]
    labels = {owner.label for owners in owned for owner in owners.values()}
    most = 0
    for owners in owned:
        taken: set[str] = set()
        for own in _grouped(list(owners.items()), lambda item: item[1].label).values():
            child = _Child(own[0][1].name, (), [(o.file, o.recording) for _, o in own])
            same = (label for label in known if label not in taken and _same(known[label], child))
            label = next(same, None) or _unused(child, known)
            old = known.setdefault(label, child)
            old.files = list(dict(old.files + child.files).items())
            taken.add(label)
            owners |= {source: owner._replace(label=label) for source, owner in own}
        most = max(most, len(taken))
    names = {(source, o.label, o.file) for owners in owned for source, o in owners.items()}
    one_to_one = len(names) == len({n[0] for n in names}) == len({n[1:] for n in names})
    moved = len(known) > most or not one_to_one
    sources, folders, everyone = [], [], {}
    for part, owners in zip(parts, owned):
        called = {s: f"{o.label}/{o.file}" if moved else s for s, o in owners.items()}
        marks = {s: f"{o.label}/{o.recording.checksum}" for s, o in owners.items()}
        files = [""] * len(part) if part.sources is None else part.sources.tolist()
        sources += [called.get(file, file) for file in files]
        folders += [marks.get(file, "") for file in files]
        for source, owner in owners.items():
            alone = labels == {"."} and len(known) == 1
            everyone[called[source]] = owner._replace(label=".") if alone else owner
    return {"sources": np.array(sources, object), "folders": folders, "owners": everyone}


def _owners(part: Any) -> dict[str, Owner]:
    if part.folders is None or part.sources is None:
        return {}
    owners = {}
    for source, folder in dict(zip(part.sources.tolist(), part.folders.tolist())).items():
        if source in (part.owners or {}):
            owners[source] = part.owners[source]
        elif folder:
            name, _, checksum = folder.partition("/")
            file, said = source.partition("/")[2] or source, Recording(source, checksum)
            owners[source] = Owner(label_of(source, {}), name, "", file, said)
    return owners


def _in_tree(
    home: tuple[str, ...], files: list[tuple[str, Recording]], archives: Container[str]
) -> list[_Child]:
    """The children in a folder and below it."""
    below = _grouped(files, lambda file: file[0].partition("/")[0] if "/" in file[0] else "")
    found: list[_Child] = []
    for folder, own in below.items():
        inner = [(path.partition("/")[2], file) for path, file in own]
        found += _in_tree((*home, folder), inner, archives) if folder else _in_folder(home, own)
    if list(below) == [""] or any(c.shares_home or len(c.home) > len(home) + 1 for c in found):
        return found
    whole = _Child(home[-1], home, files, doubt=max((c.doubt for c in found), default=""))
    one = _is_one(whole, found, len(home) == 1 or "/".join(home[1:]) in archives)
    if one is None:
        whole.doubt = _doubt(
            home,
            f"its folders {', '.join(filter(None, below))} may be several children, or one",
            f"If they are several, read {home[-1]} by itself. If they are one, move her files up",
        )
    return found if one is False else [whole]


def _is_one(whole: _Child, parts: list[_Child], was_chosen: bool) -> bool | None:
    """Whether a folder is one child, given that each of its parts is. None if nothing tells."""
    folders = [part for part in parts if part.home != whole.home]
    if _at_odds(parts, "name"):
        return False
    if _is_named_for(whole):
        return True
    if len(whole.says("name")) > 1 and len(parts) > 1:
        return False
    if all(_is_occasion(f.name, f.ages) for f in folders):
        return True
    if any(map(_is_named_for, folders)) or _at_odds(parts):
        return False
    if all(part.says("name") for part in parts):
        return len(parts) > 1 and not any(_clash(a, b) for a, b in combinations(parts, 2))
    if was_chosen or _is_study(whole.name, whole):
        return False
    in_study = _is_study(whole.home[-2], whole)
    if _is_occasion(whole.name, whole.ages) and (in_study or len(whole.home) == 2):
        return False
    sure = len(folders) < max(len(parts), 2) or not whole.says("study")
    return sure or len(whole.says("birth")) == 1 or in_study or None


def _in_folder(home: tuple[str, ...], files: list[tuple[str, Recording]]) -> list[_Child]:
    """The children whose files lie side by side."""
    whole = _Child(home[-1], home, files)
    named = _grouped(files, lambda file: _key(file[1].name))
    unnamed = named.pop("", [])
    one = len(named) < 2 or _is_named_for(whole) and all(_alike(*p) for p in combinations(named, 2))
    children = [whole] if one else [_Child(f[0][1].name, home, f, True) for f in named.values()]
    series = {child.name: set(map(_series, child.files)) for child in children}
    unclear = []
    if not one:
        if _is_named_for(whole):
            unclear += [child.files[0] for child in children]
        for a, b in combinations(children, 2):
            if series[a.name] & series[b.name] and _alike(_key(a.name), _key(b.name)):
                unclear += [a.files[0], b.files[0]]
        for file in unnamed:
            hers = [child for child in children if _series(file) in series[child.name] - {""}]
            (hers or children)[0].files.append(file)
            unclear += [] if len(hers) == 1 else [child.files[0] for child in children] + [file]
    if not (one and _is_named_for(whole)):
        unclear += [part.files[0] for child in children for part in _two_people(child)]
    if not unclear:
        return children
    listed = "; ".join(
        f"{path} has {', '.join(filter(None, [f.name or 'no name', f.sex, f.birth, f.study]))}"
        for path, f in list(dict(unclear).items())[:8]
    )
    way_out = "Give each child a folder of her own, or make the headers of her files agree"
    return [replace(child, doubt=_doubt(home, listed, way_out)) for child in children]


def _two_people(child: _Child) -> Sequence[_Child]:
    """Two sets of her files that disagree by more than a slip in a few headers."""
    ways: list[Any] = [_grouped(child.files, _series).values()]
    for trait in [lambda file: file[1].birth, lambda file: file[1].sex]:
        sets = _grouped(child.files, trait).values()
        ways.append([files for files in sets if 4 * len(files) >= len(child.files)])
    pairs = (_at_odds([replace(child, files=files) for files in way]) for way in ways)
    return next(filter(None, pairs), ())


def _doubt(home: tuple[str, ...], reason: str, way_out: str) -> str:
    return f"It is not clear who is one child in {'/'.join(home)}: {reason}. {way_out}."


def _recurs(a: _Child, b: _Child) -> bool:
    """Whether namesakes in two places are one child, as in a study that is sorted by occasion."""
    if _differ(a, b) or a.home[:-1] == b.home[:-1] and not (a.shares_home or b.shares_home):
        return False
    if b.shares_home or any(_is_occasion(f, b.ages) for f in b.home[1:-1]):
        return True
    return bool(a.says("study") and b.says("study")) and b.name.isalpha() and not _clash(a, b)


def _same(a: _Child, b: _Child) -> bool:
    """Whether two readings are of one child."""
    if not (_key(a.name) == _key(b.name) or a.says("name") and _checksums(a) & _checksums(b)):
        return False
    return not (_differ(a, b, "name", "study") or _clash(a, b))


def _checksums(child: _Child) -> set[str]:
    return {file.checksum for _, file in child.files}


def _at_odds(parts: list[_Child], *about: str) -> Sequence[_Child]:
    """The first two that differ, if any do."""
    kinds = {tuple(frozenset(part.says(what)) for what in _MATTERS): part for part in parts}
    return next((pair for pair in combinations(kinds.values(), 2) if _differ(*pair, *about)), ())


def _differ(a: _Child, b: _Child, *about: str) -> bool:
    """Whether there is a matter on which both speak, and no two of their files agree."""
    for what in about or _MATTERS:
        ours, theirs = a.says(what), b.says(what)
        agree = _alike if what == "name" else str.__eq__
        if ours and theirs and not any(agree(x, y) for x in ours for y in theirs):
            return True
    return False


def _clash(a: _Child, b: _Child) -> bool:
    """Whether they differ in a file that both have."""
    ours = dict(a.files)
    return any(ours.get(path, file).checksum != file.checksum for path, file in b.files)


@lru_cache(maxsize=2**12)
def _key(name: str) -> str:
    """Without case, accents, punctuation, or the words that stand in for a name."""
    words = _NO_NAME.sub("", name.casefold().replace("_", " "))
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", words)))


def _alike(a: str, b: str) -> bool:
    """Whether two keys could be spellings of one name. Numbered children are never alike."""
    if re.findall(r"\d+", a) != re.findall(r"\d+", b):
        return False
    return a in b or b in a or a[:4] == b[:4] or SequenceMatcher(None, a, b).ratio() >= 0.75


def _is_named_for(child: _Child) -> bool:
    """Whether her folder has her name, the start of it, or her name and a number."""
    folder = _key(child.home[-1])
    short = folder.rstrip("0123456789")
    return any(
        name == folder or short[2:] and name.startswith(short) for name in child.says("name")
    )


def _is_study(folder: str, child: _Child) -> bool:
    name = _key(folder)
    return any(min(s, name, key=len)[2:] and (s in name or name in s) for s in child.says("study"))


def _is_occasion(folder: str, ages: Sequence[float] = ()) -> bool:
    """Whether a folder is named for a date, an age or a kind of recording.

    A bare number may be a child's, so it must fit the `ages` of the files.
    """
    if words := re.findall(r"[^\W\d_]+", folder.casefold()):
        return all(map(_OCCASION.fullmatch, words))
    if re.fullmatch(r"(19|20)\d\d([-_.]?\d\d){0,2}|\d+;.*", folder):
        return True
    number = re.match(r"(0\d|\d+)\D?(\d\d?)?", folder)
    if not number or not ages:
        return False
    first, second = int(number[1]), int(number[2] or 0)
    near = any(abs(min(ages) - months) < 2 for months in [first, 12 * first + second])
    return near or all(age // 12 == first for age in ages)


def _series(file: tuple[str, Recording]) -> str:
    """The letters that a file's name starts with, such as "ale" in ale12.cha."""
    return re.split(r"[\W\d_]", file[0].casefold())[0]


def _corpus(child: _Child) -> str:
    """The folder of her study, or "" if that is the one that was read."""
    above = (child.home[1:] if child.shares_home else child.home[1:-1])[::-1]
    studies = [folder for folder in above if _is_study(folder, child)]
    return [*studies, *(folder for folder in above if not _is_occasion(folder, child.ages)), ""][0]


def _unused(child: _Child, taken: Container[str]) -> str:
    label = child.name.replace("/", " ")
    if label in taken:
        said = child.files[0][1]
        hint = said.name if _key(said.name) not in ["", _key(label)] else said.study
        label += f" ({hint.replace('/', ' ')})" if hint else ""
    while label in taken:
        label += "_"
    return label


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Any, list[Item]]:
    groups: dict[Any, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
