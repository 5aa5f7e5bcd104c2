"""Read a cohort, and account for everyone in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..corpus import Corpus, require_corpus
from ..readers.speech import codes
from .cache import cached
from .voices import NOBODY, inputs, read_voices


@dataclass(frozen=True)
class Child:
    """One child of a cohort, with the adults that she is compared with, from `cohorts.read`.

    Attributes
    ----------
    corpus
        The name of the corpus that she belongs to.
    name
        Her name.
    speech
        Her utterances, in order of her age. Those with no age are left out.
    adult
        Her adult's utterances in the same recordings, in the same order.
    adults
        The utterances of all her corpus's adults, or the `reference` that `cohorts.read` was given.
    """

    corpus: str
    name: str
    speech: Corpus
    adult: Corpus
    adults: Corpus

    @cached_property
    def reference(self) -> Corpus:
        """The `adults` outside her own recordings, by whom she and her adult may be judged."""
        if self.adults.sources is None or not self.adults.owners:
            return self.adults
        own = _checksums(self.speech) | _checksums(self.adult)
        hers = {file for file, o in self.adults.owners.items() if o.recording.checksum in own}
        return bare(self.adults).select(
            np.array([f not in hers for f in self.adults.sources], bool)
        )


def read(
    path: str | Path,
    adult: str | Iterable[str] = "Mother",
    reference: Corpus | None = None,
    cache: bool = False,
    *,
    child: str | Iterable[str] | None = None,
    who: Mapping[str, str] | None = None,
    progress: bool = True,
) -> tuple[list[Child], pd.DataFrame]:
    """Read the transcripts of many children, and account for everyone in them.

    It returns a list with a `cohorts.Child` for each child who can be measured, and a table with a
    row for everyone. Its columns are `corpus`, `child`, `speakers`, `first month`, `last month`,
    `months`, `words`, `words with no age`, `adult's words` and `left out`. The last gives the
    reason if she is not in the list.

    Parameters
    ----------
    path
        A folder or a zip archive, with one corpus or several. Archives in that folder are read as
        if unpacked. Who is one child is decided as in `Corpus.by_child`, and her corpus is the
        folder that she lies in. A folder in doubt is left out, and the others are read.
    adult
        The adult to compare her with: a code such as "MOT" or a role such as "Mother", or several.
    reference
        Adult speech by which to judge word order and common words, in place of her corpus's adults.
    cache
        If true, the words are kept in `rlmlib/cohorts` in your own cache folder, which no one else
        can read. They are used again, without the warnings, until the files or this library change.
    child
        The target child's code or role, or several, where the headers do not say who she is.
    who
        Whose a file or folder is, whatever its headers say, as in `{"Snow": "Nathaniel"}`. Each is
        given by its path within `path`. In a file with several target children, the one of that
        name or code is taken.

    Examples
    --------
    >>> children, roster = rlm.cohorts.read(rlm.data_path("examples/child"), progress=False)
    >>> roster[["first month", "last month", "words"]]
       first month  last month  words
    0         20.0        30.0    174
    """
    path = Path(path).expanduser().resolve()
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}")
    if reference is not None:
        require_corpus(reference, "reference")
    speakers = codes("adult", adult), codes("child", child)
    voices = partial(read_voices, path, *speakers, who, progress)
    request = [str(path), repr(who), *(sorted(each or []) for each in speakers)]
    corpora = cached(voices, request, inputs(path)) if cache else voices()
    if not corpora:
        raise ValueError(f"{path} holds no transcripts that can be read")
    children, rows, seen = [], [], dict[frozenset[str], str]()
    for corpus, found in corpora.items():
        reasons = {name: own.doubt or _reason(own.child, name, seen) for name, own in found.items()}
        everyone = [found[name].adult for name in found if not reasons[name]]
        adults = Corpus.concatenate([NOBODY, *everyone]) if reference is None else reference
        for name, (speech, grown, _) in found.items():
            rows.append({"corpus": corpus, "child": name, **_facts(speech, grown)})
            rows[-1]["left out"] = reasons[name]
            if not reasons[name]:
                children.append(Child(corpus, name, _by_age(speech), _by_age(grown), adults))
    return children, pd.DataFrame(rows)


def bare(text: Corpus) -> Corpus:
    """Only the words and breaks, which are quicker to sample."""
    return Corpus(text.words, text.offsets, text.vocabulary, breaks=text.breaks)


def _checksums(text: Corpus) -> frozenset[str]:
    owners, files = text.owners or {}, set(() if text.sources is None else text.sources)
    return frozenset(owners[file].recording.checksum for file in files & owners.keys())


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
