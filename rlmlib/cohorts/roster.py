"""Read a cohort, and account for everyone in it."""

import hashlib
import pickle
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from .._helpers.files import replacing
from ..corpus import Corpus
from ..readers import read_corpus
from ..readers.files import folder_of, transcripts
from ..readers.source import ReadWarning
from ..sweeps.fingerprint import LIBRARY

Voices = tuple[str, bool, tuple[Corpus, Corpus]]
_NOBODY = Corpus.from_sentences([], sources=[], folders=[], speakers=[], child_ages=[])


@dataclass(frozen=True)
class Child:
    """Her `speech` and her `adult`'s, in order of her age, and the adults of her whole `corpus`."""

    corpus: str
    name: str
    speech: Corpus
    adult: Corpus
    adults: Corpus

    @cached_property
    def reference(self) -> Corpus:
        """The `adults` outside her own recordings, by whom she and her adult may be judged."""
        if (folders := self.adults.folders) is None:
            return self.adults
        own = _checksums(self.speech) | _checksums(self.adult)
        others = {folder: folder.partition("/")[2] not in own for folder in set(folders)}
        bare = Corpus(
            self.adults.words,
            self.adults.offsets,
            self.adults.vocabulary,
            breaks=self.adults.breaks,
        )
        return bare.select(np.array([others[folder] for folder in folders], bool))


def read(
    path: str | Path,
    adult: str | Iterable[str] = "Mother",
    reference: Corpus | None = None,
    cache: Path | None = None,
    *,
    child: str | Iterable[str] | None = None,
    progress: bool = True,
) -> tuple[list[Child], pd.DataFrame]:
    """The children who can be measured, and a row for everyone, with the reason if she is left out.

    `path` is a folder or a zip archive, with a folder of transcripts for each child. An archive
    that lies in that folder is read too: as a child, or if it has folders as another corpus.
    `adult` is as `speaker` in `read_corpus`. `reference` takes the place of the corpus's adults.

    With a `cache` folder, the words of each archive are kept there. They are used again, without
    the warnings, until the archive or this library changes.
    """
    path = Path(path).expanduser().resolve()
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}")
    corpora: dict[str, dict[str, tuple[Corpus, Corpus]]] = {}
    for part in [path, *(sorted(path.glob("*.[zZ][iI][pP]")) if path.is_dir() else [])]:
        for name, own_corpus, voices in _cached_voices(part, adult, cache):
            found = corpora.setdefault(part.stem if own_corpus else path.stem, {})
            found[f"{name} ({part.name})" if name in found else name] = voices
    if not corpora:
        raise ValueError(f"{path} holds no transcripts that can be read")
    children, rows, seen = [], [], dict[frozenset[str], str]()
    for corpus, found in corpora.items():
        reasons = {name: _reason(speech, name, seen) for name, (speech, _) in found.items()}
        everyone = [found[name][1] for name in found if not reasons[name]]
        adults = Corpus.concatenate([_NOBODY, *everyone]) if reference is None else reference
        for name, (speech, grown) in found.items():
            rows.append({"corpus": corpus, "child": name, **_facts(speech, grown)})
            rows[-1]["left out"] = reasons[name]
            if not reasons[name]:
                children.append(Child(corpus, name, _by_age(speech), _by_age(grown), adults))
    return children, pd.DataFrame(rows)


def _cached_voices(path: Path, adult: str | Iterable[str], cache: Path | None) -> list[Voices]:
    adult = adult if isinstance(adult, str) else list(adult)
    if cache is None or path.is_dir():
        return list(_voices(path, adult))
    with path.open("rb") as archive:
        content = hashlib.file_digest(archive, "sha256").hexdigest()
    kept = Path(cache, joblib.hash([LIBRARY, content, path.name, adult]) + ".voices")
    if not kept.exists():
        with replacing(kept) as draft:
            draft.write_bytes(pickle.dumps(list(_voices(path, adult))))
    return list(pickle.loads(kept.read_bytes()))


def _voices(path: Path, adult: str | Iterable[str]) -> Iterator[Voices]:
    """Each child's name, whether she has a folder in `path`, and her speech with her adult's."""
    try:
        with ExitStack() as opened, warnings.catch_warnings(action="ignore"):
            files = transcripts(path, None, Counter(), opened)
    except ValueError as error:
        if not path.is_dir():  # A folder may hold nothing but archives.
            warnings.warn(str(error), ReadWarning, stacklevel=3)
        return
    voices = [_by_child(path, speaker) for speaker in [None, adult]]
    keys = {name.partition("/")[0] if "/" in name else ".": folder_of(name, path) for name in files}
    for key, name in keys.items():
        yield name, key != ".", (voices[0].get(key, _NOBODY), voices[1].get(key, _NOBODY))


def _by_child(path: Path, speaker: str | Iterable[str] | None) -> dict[str, Corpus]:
    try:
        text = read_corpus(path, speaker=speaker, analyses=False)
        return replace(text, parts_of_speech=None).by_child()
    except ValueError as error:
        warnings.warn(f"{error} (for {speaker or 'the child'})", ReadWarning, stacklevel=4)
        return {}


def _checksums(text: Corpus) -> frozenset[str]:
    folders = [] if text.folders is None else set(text.folders)
    return frozenset(folder.partition("/")[2] for folder in folders)


def _ages(text: Corpus) -> np.ndarray:
    return np.full(len(text), np.nan) if text.child_ages is None else text.child_ages


def _reason(speech: Corpus, name: str, seen: dict[frozenset[str], str]) -> str:
    if not len(speech):
        return "no speech of a target child could be read"
    if np.isnan(_ages(speech)).all():
        return "no file gives the child's age"
    if (files := _checksums(speech)) in seen:
        return f"the same recordings as {seen[files]}"
    seen[files] = name
    return ""


def _facts(speech: Corpus, adult: Corpus) -> dict[str, object]:
    ages = pd.Series(_ages(speech))
    codes = (set() if text.speakers is None else set(text.speakers) for text in [speech, adult])
    return {
        "speakers": ", ".join("/".join(sorted(each)) or "none" for each in codes),
        "first month": ages.min() // 1,
        "last month": ages.max() // 1,
        "months": (ages // 1).nunique(),
        "words": len(speech.words),
        "words with no age": int(speech.lengths[ages.isna()].sum()),
        "adult's words": len(adult.words),
    }


def _by_age(text: Corpus) -> Corpus:
    """Without what has no age."""
    ages = _ages(text)
    return text.select(np.argsort(ages, kind="stable")[: np.isfinite(ages).sum()])
