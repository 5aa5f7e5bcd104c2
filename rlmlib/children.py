"""Who is one child: the files of one folder, unless their headers disagree.

What the headers leave open is a doubt, which only the user can settle. The manual's page on
formats has the rules.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from os.path import commonprefix
from posixpath import basename, commonpath, dirname
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")
_HEADERS = ["name", "code", "birth", "sex", "study"]  # What a file tells of its child.
_WORDS = {"birth": "date of birth", "code": "speaker's code"}
_NO_NAME = re.compile(r"\b(chi|child|target|baby|unknown|xxx|niñ[oa]|enfant|kind)\b")
_OCCASION = re.compile(
    r"\d+;[\d.]*|\d{4}-\d\d(-\d\d)?|\d+ ?(y|yrs?|mos?)|([\W\d_]*(age|year|month|week|visit|session"
    r"|wave|recording|transcript|home|lab|school|diary|play|dinner|narrative|extra)s?)+[\W\d_]*"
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
    code: str = ""
    several: bool = False  # Whether it has more than one target child.


class Owner(NamedTuple):
    """Whose a file is. `label` is her key in `by_child`, and `doubt` a reason to refuse that."""

    label: str
    name: str
    corpus: str
    file: str  # Its path in her folder.
    recording: Recording
    doubt: str = ""


@dataclass(eq=False)
class _Child:
    name: str
    home: tuple[str, ...]
    files: list[Recording]
    shares_home: bool = False
    doubt: str = ""

    def says(self, what: str) -> str:
        """What most of her files say."""
        votes = _votes(self.files, what)
        return max(votes, key=votes.__getitem__, default="")


def identify(
    recordings: Iterable[Recording], root: Sequence[str], who: Mapping[str, str]
) -> dict[str, Owner]:
    """The owner of each source. `root` is the path that was read, and `who` names some files'."""
    top = max((i for i, name in enumerate(root) if not _is_occasion(name)), default=0)
    recordings = list(recordings)
    folders = _grouped(
        (f for f in recordings if f.source not in who), lambda f: _home(root[top], f)
    )
    found = [child for home, files in folders.items() for child in _in_folder(home, files)]
    for own in _grouped(found, lambda child: child.home[:-1]).values():
        _question_subfolders(own, folders)
    clear = [child for child in found if not child.doubt]
    namesakes = _grouped(clear, lambda child: child.says("name") or _key(child.name))
    children = [child for own in namesakes.values() for child in _joined(own)]
    children += [child for child in found if child not in clear]
    told = _grouped((f for f in recordings if f.source in who), lambda f: who[f.source])
    for name, files in told.items():
        home = tuple(commonprefix([_home(root[top], file) for file in files]))
        _settle(_Child(name, home, files, len(home) == 1 or _key(home[-1]) != _key(name)), children)
    owners, labels = {}, set[str]()
    for child in children:
        if several := [file.source for file in child.files if file.several]:
            child.doubt = (
                f"{several[0]} has more than one target child. Give the one to measure, by her "
                "name or code, in who=; or give each child's recordings a file of their own"
            )
        alone = len(child.home) == 1 and not child.shares_home and "." not in labels
        labels.add(label := "." if alone else _unused(child, labels))
        corpus = ("", *child.home[1 : None if child.shares_home else -1])[-1]
        for file in child.files:
            path = [*root[top + 1 :], *file.source.split("/")]
            inside = "/".join(part for part in path if part not in child.home[1:])
            owners[file.source] = Owner(label, child.name, corpus, inside, file, child.doubt)
    return owners


def is_several(files: Sequence[Recording]) -> bool:
    """Whether these descriptions, from one file, are of more than one child."""
    differ = any(len(_votes(files, what)) > 1 for what in ["name", "birth", "sex"])
    return differ or len({file.code for file in files}) > 1


def labels_of(sources: Iterable[str], owners: Mapping[str, Owner]) -> dict[str, str]:
    """A file that no reader has placed belongs to the first folder in its name."""
    labels = {source: source.partition("/")[0] if "/" in source else "." for source in sources}
    placed = {source: owners[source] for source in labels if source in owners}
    if doubts := sorted({owner.doubt for owner in placed.values()} - {""}):
        raise ValueError("\n".join(["It is not clear who is one child.", *doubts]))
    return labels | {source: owner.label for source, owner in placed.items()}


def join(parts: Sequence[Any]) -> dict[str, Any]:
    """The `sources` and `owners` of several corpora in turn.

    If the parts differ in their children, each file's name is put under that of its child.
    """
    known: dict[str, _Child] = {}
    files = [[""] * len(part) if part.sources is None else part.sources.tolist() for part in parts]
    owned = [
        {source: part.owners[source] for source in dict.fromkeys(own) if source in part.owners}
        if part.owners
        else {}
        for part, own in zip(parts, files)
    ]
    labels = {owner.label for owners in owned for owner in owners.values()}
    most = 0
    for owners in owned:
        taken: set[str] = set()
        for own in _grouped(list(owners.items()), lambda item: item[1].label).values():
            child = _Child(own[0][1].name, (), [o.recording for _, o in own])
            same = (label for label in known if label not in taken and _same(known[label], child))
            label = next(same, None) or _unused(child, known)
            old = known.setdefault(label, child)
            old.files = list(dict.fromkeys(old.files + child.files))
            taken.add(label)
            owners |= {source: owner._replace(label=label) for source, owner in own}
        most = max(most, len(taken))
    names = {(source, o.label, o.file) for owners in owned for source, o in owners.items()}
    one_to_one = len(names) == len({n[0] for n in names}) == len({n[1:] for n in names})
    moved = len(known) > most or not one_to_one
    sources, everyone = [], {}
    for said_in, owners in zip(files, owned):
        called = {s: f"{o.label}/{o.file}" if moved else s for s, o in owners.items()}
        sources += [called.get(file, file) for file in said_in]
        for source, owner in owners.items():
            alone = labels == {"."} and len(known) == 1
            everyone[called[source]] = owner._replace(label=".") if alone else owner
    return {"sources": sources, "owners": everyone}


def _home(top: str, file: Recording) -> tuple[str, ...]:
    """Its folders, without those of occasions, down to the one that has its child's name."""
    home = (top, *(folder for folder in file.source.split("/")[:-1] if not _is_occasion(folder)))
    hers = [i for i, folder in enumerate(home) if _key(folder) == _key(file.name) != ""]
    return home[: hers[-1] + 1] if hers else home


def _in_folder(home: tuple[str, ...], files: list[Recording]) -> list[_Child]:
    """One child for each name, or else for a boy and a girl with different dates of birth."""
    names = _votes(files, "name")
    if len(names) > 1:
        alike = any(_alike(*pair) for pair in combinations(names, 2))
        if alike or _key(home[-1]) in names or names.total() < len(files):
            return [_in_doubt(_Child(home[-1], home, files), _difference(files, "name"))]
        sets = {own[0].name: own for own in _grouped(files, lambda f: _key(f.name)).values()}
    else:
        born = _grouped(files, lambda file: (_key(file.birth), file.sex))
        if len(born) != 2 or len({said for both in born for said in both} - {""}) != 4:
            return _agreeing(_Child(home[-1], home, files))
        sets = {f"{home[-1]} ({sex})": own for (_, sex), own in born.items()}
    return [c for name, own in sets.items() for c in _agreeing(_Child(name, home, own, True))]


def _agreeing(child: _Child) -> list[_Child]:
    """If most of her files agree, only the others are in doubt."""
    if not (disputed := [what for what in _HEADERS if len(_votes(child.files, what)) > 1]):
        return [_in_doubt(child, _clash(child.files))]
    reason = _difference(child.files, disputed[0])
    sets = _grouped(child.files, lambda file: tuple(_key(getattr(file, w)) for w in disputed))
    usual = max(sets.values(), key=len)
    others = [file for own in sets.values() if own is not usual for file in own]
    _in_doubt(child, reason)
    if len(usual) <= len(others):
        return [child]
    odd = replace(child, name=f"{child.name} (other files)", files=others)
    return [_in_doubt(replace(child, files=usual, doubt=""), _clash(usual)), odd]


def _question_subfolders(children: list[_Child], folders: Container[tuple[str, ...]]) -> None:
    """Folders whose headers name nobody may be parts of one child, unless a study holds them."""
    above = children[0].home[:-1]
    if len(above) < 2 or any(_differ(*pair) for pair in combinations(children, 2)):
        return
    for child in children:
        shorter, longer = sorted([child.says("study"), _key(above[-1])], key=len)
        in_study = len(shorter) > 2 and shorter in longer
        if not child.says("name") and (above in folders or len(children) > 1 and not in_study):
            _in_doubt(child, f"{child.name} may be a child, or only some recordings of {above[-1]}")


def _joined(namesakes: list[_Child]) -> Iterator[_Child]:
    """Namesakes who never disagree are one, given one study and one birth or folder's name."""
    left = dict.fromkeys(namesakes)
    while left:
        linked = [next(iter(left))]
        for child in linked:
            left.pop(child, None)
            linked += [c for c in left if c not in linked and not _differ(child, c)]
        first, files = linked[0], [file for child in linked for file in child.files]
        if len(linked) == 1:
            yield first
            continue
        home = tuple(commonprefix([child.home for child in linked]))
        name = next((file.name for file in files if _key(file.name)), first.name)
        whole = _Child(name, home, files, True)
        sure = all(child.says("name") and child.says("study") for child in linked)
        sure &= all(c.says("birth") for c in linked) or len({_key(c.name) for c in linked}) == 1
        if not sure or any(_differ(*pair) for pair in combinations(linked, 2)):
            pair = f"{first.files[0].source} and {linked[1].files[0].source}"
            _in_doubt(whole, f"{pair} may be of one child, or of two who are called {name}")
        yield _in_doubt(whole, _clash(files))


def _settle(told: _Child, children: list[_Child]) -> None:
    """Files that the user has named join any child of that name in their folder."""
    for child in children:
        if child.home == told.home and _key(told.name) in {_key(child.name), child.says("name")}:
            child.files += told.files
            return
    children.append(told)


def _in_doubt(child: _Child, reason: str) -> _Child:
    if reason and not child.doubt:
        folder = commonpath([dirname(file.source) for file in child.files]) or "."
        example = f'who={{"{folder}": "{child.name}"}}'
        child.doubt = f"{reason}. Say whose each file or folder is, as in {example}"
    return child


def _difference(files: Sequence[Recording], what: str) -> str:
    """It quotes no header, since a date of birth is private."""
    sets = _grouped(files, lambda file: _key(getattr(file, what)))
    first, second, *_ = sorted(sets, key=lambda said: (not said, -len(sets[said])))
    pair = f"{sets[second][0].source} and {sets[first][0].source}"
    return f"{pair} differ in the child's {_WORDS.get(what, what)}"


def _clash(files: Iterable[Recording]) -> str:
    seen: dict[tuple[str, float], Recording] = {}
    for file in files:
        other = seen.setdefault((basename(file.source), file.age), file)
        if other.checksum != file.checksum:
            return f"{other.source} and {file.source} are two recordings with one name and age"
    return ""


def _same(a: _Child, b: _Child) -> bool:
    """Whether two readings are of one child."""
    ours, theirs = ({file.checksum for file in child.files} for child in [a, b])
    if _key(a.name) != _key(b.name) and not (a.says("name") and ours & theirs):
        return False
    new = [file for file in b.files if file.checksum not in ours]
    taken = {(basename(file.source), file.age) for file in a.files}
    return not new or not (_differ(a, b) or any((basename(f.source), f.age) in taken for f in new))


def _differ(a: _Child, b: _Child) -> bool:
    return any(len({a.says(what), b.says(what)} - {""}) > 1 for what in _HEADERS)


def _votes(files: Iterable[Recording], what: str) -> Counter[str]:
    return Counter(filter(None, (_key(getattr(file, what)) for file in files)))


@lru_cache(maxsize=2**12)
def _key(name: str) -> str:
    """Without case, accents, punctuation, or the words that stand in for a name."""
    words = _NO_NAME.sub("", name.casefold().replace("_", " "))
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", words)))


def _alike(a: str, b: str) -> bool:
    """Whether one may be a misspelling of the other. Numbered children are never alike."""
    close = a in b or b in a or SequenceMatcher(None, a, b).ratio() >= 0.75
    return close and re.findall(r"\d+", a) == re.findall(r"\d+", b)


def _is_occasion(folder: str) -> bool:
    return bool(_OCCASION.fullmatch(folder.casefold()))


def _unused(child: _Child, taken: Container[str]) -> str:
    label = child.name.replace("/", " ")
    if label in taken:
        said = child.files[0]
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
