"""Read transcripts, treebanks and plain text into a corpus."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from .._helpers import checks
from .._helpers.progress import progress_bar
from ..children import Recording, identify
from ..corpus import Corpus
from . import chat, text, treebank
from .files import File, root_of, suffix, transcripts
from .source import ReadWarning, Source, codec
from .words import Heard, Policy, Sentence, Utterance, chat_age

Reader = Callable[[Source, set[str] | None], Iterator[Utterance]]
_READERS: dict[str, Reader] = {
    ".cha": chat.read,
    ".conllu": treebank.read,
    ".conllup": treebank.read,
    ".txt": text.read,
}


def read_corpus(
    path: str | Path,
    *,
    speaker: str | Iterable[str] | None = None,
    child: str | Iterable[str] | None = None,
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
    ages
        For sentences whose file gives no age: months, or "2;03.10"; or those by file name.
        It fills the gaps in both `corpus.ages` and `corpus.child_ages`.
    lowercase, split_clitics
        By default "We'll" is the two words "we" and "'ll" in every format, as treebanks have it.
        A file that says that it is in another language than English keeps such words whole.
    encoding
        Needed only for a file that is not UTF-8, Windows-1252, or marked as UTF-16 or UTF-32.
        Without it, a file that is taken as Windows-1252 gives a `ReadWarning`.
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
    sentences: list[Sentence] = []
    links: list[int] = []
    parts: list[str] = []
    details, recordings, n_words, has_syntax = [], [], 0, False
    with ExitStack() as opened:
        files = transcripts(path, encoding, dropped, opened)
        supplied = _supplied_ages(ages, files)
        for name, file in progress_bar(files.items(), len(files), "files", progress):
            try:
                source = Source(file, encoding, analyses, target)
                found = read_file(source, speakers, policy)
            except (ValueError, OSError) as error:
                if len(files) == 1:
                    raise
                warnings.warn(f"{error}. The file is skipped.", ReadWarning, stacklevel=2)
                dropped["files with nothing that could be read"] += 1
                continue
            source.warn()
            recordings.append(recording(name, source, found[0][0]))
            dropped += source.dropped
            given = supplied.get(name, math.nan)
            for utterance, (sentence, pairs, categories) in found:
                has_syntax |= any(utterance.heads)
                links += pairs
                sentences.append(sentence)
                age = given if math.isnan(utterance.age) else utterance.age
                child_age = given if math.isnan(utterance.child_age) else utterance.child_age
                details.append((age, child_age, utterance.speaker, name, n_words, len(pairs)))
                n_words += (size := len(sentence) - sentence.count(None))
                parts += categories or [""] * size
    if not sentences:
        raise ValueError(f"No sentence was found in {path}")
    months, child_months, voices, origins, starts, counts = zip(*details)
    owners = identify(recordings, root_of(path))
    folders = {name: f"{o.name}/{o.recording.checksum}" for name, o in owners.items()}
    return Corpus.from_sentences(
        sentences,
        dependencies=np.array(links, int) + np.repeat(starts, counts) if has_syntax else None,
        ages=months,
        child_ages=child_months,
        speakers=voices,
        sources=origins,
        folders=[folders[name] for name in origins],
        owners=owners,
        parts_of_speech=np.array(parts, object),
        dropped=dict(dropped),
    )


def codes(name: str, given: str | Iterable[str] | None) -> set[str] | None:
    """Speakers' codes or roles, as the readers compare them."""
    if given is None:
        return None
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(code, str) for code in listed):
        raise ValueError(f'{name} must be a code or role such as "MOT", or a list, not {given!r}')
    return {code.upper().replace(" ", "_") for code in listed}


def recording(name: str, source: Source, first: Utterance) -> Recording:
    """What a file says of its target child."""
    headers = "\n".join(line for line in source.lines[:200] if line.startswith("@"))
    birth, sex = (
        "".join(re.findall(pattern, headers)[:1])
        for pattern in [r"@Birth of CHI:\s*(\d\S*)", r"\|CHI\|[^|\n]*\|(male|female)\|"]
    )
    if source.child and "CHI" not in source.child:
        birth = sex = ""
    age = -1 if math.isnan(first.child_age) else first.child_age
    return Recording(name, source.checksum, first.child, first.study, birth, sex, age)


def read_file(
    source: Source, speakers: set[str] | None, policy: Policy
) -> list[tuple[Utterance, Heard]]:
    """Each utterance with what the policy makes of it. A file that has none is an error."""
    found = []
    for utterance in _READERS[suffix(source.path)](source, speakers):
        if not source.analyses:
            utterance.heads = utterance.parts = ()
        heard = policy.apply(utterance, source.dropped)
        if any(heard[0]):
            found.append((utterance, heard))
        else:
            source.dropped["utterances with no intelligible word"] += 1
    if not found:
        message, lines = next(reversed(source.problems.items()), ("no sentence was found", [1]))
        raise source.error(lines[0], message)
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
