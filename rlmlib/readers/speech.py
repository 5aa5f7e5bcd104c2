"""From the files of a folder to the speech of those who are asked for."""

import math
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from .._helpers import checks
from .._helpers.progress import progress_bar
from ..children import Recording, identify, is_several
from ..corpus import Corpus
from . import chat, conllu, text
from .files import File, find_files, root_of, suffix
from .source import ReadWarning, Source, codec
from .words import Heard, Policy, Sentence, Utterance, chat_age

Reader = Callable[[Source, set[str] | None], Iterator[Utterance]]
READERS: dict[str, Reader] = {
    ".cha": chat.read,
    ".conllu": conllu.read,
    ".conllup": conllu.read,
    ".txt": text.read,
}


class Said(NamedTuple):
    """What is kept of an utterance."""

    heard: Heard
    age: float
    child_age: float
    speaker: str
    has_syntax: bool


def read_corpus(
    path: str | Path,
    *,
    speaker: str | Iterable[str] | None = None,
    child: str | Iterable[str] | None = None,
    who: Mapping[str, str] | None = None,
    ages: float | str | Mapping[str, float | str] | None = None,
    lowercase: bool = True,
    split_clitics: bool = True,
    encoding: str | None = None,
    analyses: bool = True,
    progress: bool = True,
) -> Corpus:
    """Read a CHAT (.cha), CoNLL-U (.conllu) or text (.txt) file, or all of those below a folder.

    A .zip archive reads like the folder inside it, and is not unpacked.

    Retracings, fillers, unspoken words and punctuation are left out, and `xxx` becomes a break.
    `corpus.dropped` counts them. A broken utterance is skipped, with a `ReadWarning`.

    Parameters
    ----------
    speaker
        A code such as "MOT" or a role such as "Mother", several of them, or "*" for all. CHAT
        defaults to the target child.
    child
        The target child's code or role, or several, where the headers do not say who she is.
    who
        Whose a file or folder is, whatever its headers say, as in `{"Snow": "Nathaniel"}`. Each is
        given by its path within `path`. `corpus.by_child()` goes by this.
    ages
        For sentences whose file gives no age: months, or "2;03.10"; or those by file name.
        It fills the gaps in both `corpus.ages` and `corpus.child_ages`.
    lowercase, split_clitics
        By default "We'll" is the two words "we" and "'ll" in every format, as treebanks have it.
        A file that says that it is in another language than English keeps such words whole.
    encoding
        Needed only for a file that is not UTF-8, Windows-1252, or marked as UTF-16 or UTF-32.
        Without it, a file that is taken as Windows-1252 gives a `ReadWarning`.
        It changes no file that says `@UTF8` and is so.
    analyses
        If false, dependency links and parts of speech are left out, which is quicker.
    progress
        Show a bar if reading takes more than a second.

    Examples
    --------
    >>> child = rlm.read_corpus(rlm.data_path("examples/child/010800.cha"))
    >>> child.age, child.sentences()[:2]
    (20.0, [['more', 'milk'], ['milk']])
    """
    encoding = codec(encoding) if encoding else None
    path = Path(path).expanduser()
    dropped: Counter[str] = Counter()
    speakers, target = codes("speaker", speaker), codes("child", child)
    policy = Policy(lowercase, split_clitics)
    said, recordings = {}, []
    with ExitStack() as opened:
        files = find_files(path, READERS, encoding, dropped, opened)
        supplied, named = _supplied_ages(ages, files), children_named(who, files)
        for name, file in progress_bar(files.items(), len(files), "files", progress):
            try:
                source = Source(file, encoding, analyses, target, named.get(name, ""))
                found = read_file(source, speakers, policy, supplied.get(name, math.nan))
                for line, message in source.absent:
                    source.report(line, message)
                if not found:
                    raise source.nothing_found()
            except (ValueError, OSError) as error:
                if len(files) == 1:
                    raise
                warnings.warn(f"{error}. The file is skipped.", ReadWarning, stacklevel=2)
                dropped["files with nothing that could be read"] += 1
                continue
            source.warn()
            said[name] = found
            recordings.append(recording(name, source, found))
            dropped += source.dropped
    if not said:
        raise ValueError(f"No sentence was found in {path}")
    return assemble(said, owners=identify(recordings, root_of(path), named), dropped=dict(dropped))


def assemble(said: Mapping[str, list[Said]], **details: Any) -> Corpus:
    """The corpus of what was said in each file. `details` are its further attributes."""
    rows = [row for own in said.values() for row in own]
    sentences: list[Sentence] = []
    links: list[int] = []
    parts: list[str] = []
    for (sentence, pairs, categories), *_ in rows:
        sentences.append(sentence)
        links += [len(parts) + word for word in pairs]
        parts += categories or [""] * (len(sentence) - sentence.count(None))
    return Corpus.from_sentences(
        sentences,
        dependencies=np.array(links, int) if any(row.has_syntax for row in rows) else None,
        ages=[row.age for row in rows],
        child_ages=[row.child_age for row in rows],
        speakers=np.array([row.speaker for row in rows], object),
        sources=np.array([name for name, own in said.items() for _ in own], object),
        parts_of_speech=np.array(parts, object),
        **details,
    )


def children_named(who: Mapping[str, str] | None, files: Mapping[str, File]) -> dict[str, str]:
    """The child of each file that `who` covers. A file's entry overrides its folder's."""
    if not isinstance(who, Mapping | None):
        raise ValueError(f'who must be like {{"folder or file": "child"}}, not {who!r}')
    keyed = {
        PurePosixPath(unicodedata.normalize("NFC", str(key)).replace("\\", "/")): child
        for key, child in (who or {}).items()
    }
    named: dict[str, str] = {}
    for place, child in sorted(keyed.items(), key=lambda entry: len(entry[0].parts)):
        if not (isinstance(child, str) and child.strip()):
            raise ValueError(f"who must give a child's name for {place}, not {child!r}")
        if not (own := [name for name in files if PurePosixPath(name).is_relative_to(place)]):
            example = next(iter(files), "")
            raise ValueError(f"who names {place}, which has no transcript. One file is {example}")
        named |= dict.fromkeys(own, child.strip())
    return named


def codes(name: str, given: str | Iterable[str] | None) -> set[str] | None:
    """Speakers' codes or roles, as the readers compare them."""
    if given is None:
        return None
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(code, str) for code in listed):
        raise ValueError(f'{name} must be a code or role such as "MOT", or a list, not {given!r}')
    return {code.upper().replace(" ", "_") for code in listed}


def recording(name: str, source: Source, said: list[Said]) -> Recording:
    """What a file says of its target child."""
    told = [Recording(name, source.checksum, **child) for child in source.children]
    age = next((row.child_age for row in said if not math.isnan(row.child_age)), -1)
    first = told[0] if told else Recording(name, source.checksum)
    return first._replace(age=age, several=is_several(told))


def read_file(
    source: Source, speakers: set[str] | None, policy: Policy, age: float = math.nan
) -> list[Said]:
    """The utterances that have a word. `age` fills the gaps in their ages."""
    found = []
    for utterance in READERS[suffix(source.path, READERS)](source, speakers):
        if not source.analyses:
            utterance.heads = utterance.parts = ()
        heard = policy.apply(utterance, source.dropped)
        if any(heard[0]):
            own, childs = (
                age if math.isnan(a) else a for a in [utterance.age, utterance.child_age]
            )
            found.append(Said(heard, own, childs, utterance.speaker, any(utterance.heads)))
        else:
            source.dropped["utterances with no intelligible word"] += 1
    return found


def _supplied_ages(
    ages: float | str | Mapping[str, float | str] | None, files: dict[str, File]
) -> dict[str, float]:
    def months(age: float | str) -> float:
        parsed = chat_age(age) if isinstance(age, str) else age
        if parsed is None:
            raise ValueError(f'ages must be months as a number, or like "2;03.10", not {age!r}')
        return checks.number("ages", parsed, low=0)

    if not isinstance(ages, Mapping):
        return {} if ages is None else dict.fromkeys(files, months(ages))
    supplied, called = {}, dict[str, list[str]]()
    for name, file in files.items():
        path = file if isinstance(file, Path) else file.path
        for spelling in {name, path.name, path.stem, str(path)}:
            called.setdefault(spelling, []).append(name)
    for key, age in ages.items():
        if len(found := called.get(str(key), [])) != 1:
            raise ValueError(f"ages names {str(key)!r}, which matches {len(found)} files, not one")
        supplied[found[0]] = months(age)
    return supplied
