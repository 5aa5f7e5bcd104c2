"""Sentences as flat arrays, whether sampled or read from a file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from . import children, names
from ._helpers import checks
from ._helpers.frozen import Frozen, private

# What a sentence may carry, and the value that stands for unknown.
_BY_SENTENCE = {"ages": np.nan, "child_ages": np.nan, "speakers": "", "sources": ""}


class _Blank:
    """The default of a field that is None as an argument, and reads as "" for each word."""

    def __get__(self, corpus: Any, _: type) -> Any:
        if corpus is not None:
            return checks.read_only(np.full(len(corpus.words), "", object))


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Frozen):
    """Sentences, whether sampled or read from files, as flat arrays of numbered words.

    Make one with `Corpus.from_sentences`, `read_corpus` or `sample`. `len(corpus)` counts its
    sentences. A *break* is a place where something unintelligible was said. In sampled text,
    the attributes that tell of speakers and files are None.

    Attributes
    ----------
    words
        The words of all sentences in turn, as indices into `vocabulary`.
    offsets
        Sentence i is `words[offsets[i]:offsets[i + 1]]`.
    vocabulary
        The spelling of each different word. It may have words that the sentences do not use.
    breaks
        Rows (i, j): in sentence i a break follows the first j words.
    dependencies
        Rows (dependent, head) of positions in `words`, or None where the source has none.
    ages
        For each sentence, the speaker's age in months, or NaN.
    speakers
        For each sentence, its speaker's code, such as "CHI".
    sources
        For each sentence, its file.
    child_ages
        For each sentence, whoever spoke it: the target child's age that day, in months, or NaN.
    owners
        For each file that was read, whose it is. `by_child` goes by this.
    parts_of_speech
        For each word, its part of speech from %mor or UPOS, or "" where the file gives none.
    dropped
        How much a reader left out, by reason.
    """

    words: np.ndarray
    offsets: np.ndarray
    vocabulary: Sequence[str]
    _: KW_ONLY
    breaks: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int64))
    dependencies: np.ndarray | None = None
    ages: np.ndarray | None = None
    speakers: np.ndarray | None = None
    sources: np.ndarray | None = None
    dropped: Mapping[str, int] = field(default_factory=dict)
    child_ages: np.ndarray | None = None
    owners: Mapping[str, children.Owner] | None = None
    parts_of_speech: Any = _Blank()

    def __post_init__(self) -> None:
        # Kernels index with these arrays unchecked.
        vocabulary = names.checked("vocabulary", self.vocabulary, len(self.vocabulary), "w")
        words = _indices("words", self.words, len(vocabulary))
        offsets = _indices("offsets", self.offsets, len(words) + 1)
        ends = offsets[:1].tolist() + offsets[-1:].tolist()
        if ends != [0, len(words)] or (offsets[1:] <= offsets[:-1]).any():
            raise ValueError("offsets must rise strictly from 0 to the number of words")
        breaks = _indices("breaks", np.ravel(self.breaks), len(words) + 1).reshape(-1, 2)
        if breaks.size and (
            breaks[:, 0].max() >= len(offsets) - 1
            or (breaks[:, 1] > np.diff(offsets)[breaks[:, 0]]).any()
        ):
            raise ValueError("breaks must be rows (sentence, number of words before the break)")
        self.__dict__.update(words=words, offsets=offsets, vocabulary=vocabulary, breaks=breaks)
        if self.dependencies is not None:
            links = _indices("dependencies", np.ravel(self.dependencies), len(words))
            self.__dict__.update(dependencies=links.reshape(-1, 2))
        self.__dict__.update(parts_of_speech=_checked_parts(self.parts_of_speech, len(words)))
        if self.parts_of_speech is None:
            del self.__dict__["parts_of_speech"]  # From now on `_Blank` answers.
        for name in _BY_SENTENCE:
            if (values := getattr(self, name)) is not None:
                if np.shape(values) != (len(self),):
                    raise ValueError(f"{name} must have one entry for each sentence")
                self.__dict__[name] = private(values, float if "ages" in name else object)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Early pickles have no owners, but "child/checksum" for each sentence.
        folders = state.pop("folders", None)
        if folders is not None and state.get("sources") is not None and not state.get("owners"):
            labels, state["owners"] = children.labels_of(state["sources"], {}), {}
            for source, folder in dict(zip(state["sources"], folders)).items():
                name, _, checksum = folder.partition("/")
                file, said = source.split("/", 1)[-1], children.Recording(source, checksum)
                state["owners"][source] = children.Owner(labels[source], name, "", file, said)
        super().__setstate__(state)

    @property
    def folders(self) -> np.ndarray | None:
        """For each sentence, the name of its child, a slash, and the checksum of its file."""
        if self.sources is None or not self.owners:
            return None
        marks = {file: f"{o.name}/{o.recording.checksum}" for file, o in self.owners.items()}
        return np.array([marks.get(file, "") for file in self.sources], object)

    @staticmethod
    def from_sentences(sentences: Iterable[Iterable[str | None]], **details: Any) -> "Corpus":
        """Make a corpus from lists of words, kept exactly as given. `None` marks a break.

        `details` are further attributes, such as `dependencies` or `ages`.

        Examples
        --------
        >>> rlm.Corpus.from_sentences([["more", "milk"], ["no", None, "ball"]])
        Corpus: 2 sentences, 4 words
          more milk
          no [?] ball
        """
        index: dict[str, int] = {}
        words: list[int] = []
        offsets, breaks = [0], []
        for i, sentence in enumerate(sentences):
            if isinstance(sentence, str) or not isinstance(sentence, Iterable):
                raise ValueError(f"sentences[{i}] must be a list of words, such as text.split()")
            for word in sentence:
                if word is None:
                    breaks.append((i, len(words) - offsets[-1]))
                elif isinstance(word, str) and word:
                    words.append(index.setdefault(word, len(index)))
                else:
                    raise ValueError(f"sentences[{i}] holds {word!r}, which is not a word")
            if len(words) == offsets[-1]:
                raise ValueError(f"sentences[{i}] has no words")
            offsets.append(len(words))
        return Corpus(
            np.array(words), np.array(offsets), tuple(index), breaks=np.array(breaks), **details
        )

    @staticmethod
    def concatenate(corpora: Iterable["Corpus"]) -> "Corpus":
        """The sentences of several corpora in turn, with words matched by string, and no trees.

        Corpora with one vocabulary keep it, and their words' numbers. Children of one name are one
        child, unless their headers disagree, or they have different recordings of one name and age.

        Examples
        --------
        >>> parts = [rlm.Corpus.from_sentences([words]) for words in [["a", "b"], ["b", "c"]]]
        >>> rlm.Corpus.concatenate(parts).words
        array([0, 1, 1, 2])
        """
        parts: list[Any] = [corpora] if isinstance(corpora, Corpus) else list(corpora)
        if not parts:
            raise ValueError("corpora must be a list of at least one Corpus")
        for part in parts:
            require_corpus(part, "each of corpora")
        vocabulary = parts[0].vocabulary
        shared = all(names.same(part.vocabulary, vocabulary) for part in parts)
        index: dict[str, int] = {}
        words, breaks, links, n_sentences, n_words = [], [], [], 0, 0
        for part in parts:
            words.append(part.words if shared else _words_by_index(part, index))
            breaks.append(part.breaks + [n_sentences, 0])
            links += [] if part.dependencies is None else [part.dependencies + n_words]
            n_sentences, n_words = n_sentences + len(part), n_words + len(part.words)
        details: dict[str, Any] = {"dependencies": np.concatenate(links)} if links else {}
        for name, unknown in _BY_SENTENCE.items():
            columns = [getattr(part, name) for part in parts]
            if name == "child_ages" and any(map(_known, columns)):  # As `by_age` takes each part.
                columns = [c if _known(c) else p.ages for p, c in zip(parts, columns)]
            if any(column is not None for column in columns):
                details[name] = np.concatenate(
                    [
                        np.full(len(p), unknown, object) if c is None else c
                        for p, c in zip(parts, columns)
                    ]
                )
        if any("parts_of_speech" in vars(part) for part in parts):
            details["parts_of_speech"] = np.concatenate([part.parts_of_speech for part in parts])
        if any(part.owners for part in parts):
            details |= children.join(parts)
        details["dropped"] = dict(sum((Counter(part.dropped) for part in parts), Counter()))
        offsets = np.concatenate([[0], *(part.lengths for part in parts)]).cumsum()
        details["breaks"] = np.concatenate(breaks)
        return Corpus(
            np.concatenate(words), offsets, vocabulary if shared else tuple(index), **details
        )

    def sentences(self, breaks: bool = False) -> list[list[Any]]:
        """Lists of words. With `breaks`, a `None` stands at each break."""
        used, inverse = np.unique(self.words, return_inverse=True)
        text = np.array([self.vocabulary[i] for i in used.tolist()], dtype=object)[inverse].tolist()
        bounds = self.offsets.tolist()
        result = [text[start:stop] for start, stop in zip(bounds, bounds[1:])]
        if breaks:
            for i, j in sorted(self.breaks.tolist(), reverse=True):
                result[i].insert(j, None)
        return result

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        """The number of words in each sentence."""
        return np.diff(self.offsets)

    @property
    def age(self) -> float:
        """The age in months that all sentences share, or NaN."""
        ages = np.unique([] if self.ages is None else self.ages)
        return float(ages[0]) if len(ages) == 1 else np.nan

    def stretches(self) -> np.ndarray:
        """For each word, the number of its stretch: a run with no break or sentence's end in it."""
        starts = np.zeros(len(self.words) + 1, dtype=np.int64)
        starts[self.offsets] = 1
        starts[self.offsets[self.breaks[:, 0]] + self.breaks[:, 1]] = 1
        return starts[:-1].cumsum()

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The first and the second word of every adjacent pair, as indices into `vocabulary`.

        No pair spans two sentences or a break.

        Examples
        --------
        >>> rlm.Corpus.from_sentences([["a", "b", "c"], ["b", None, "a"]]).pairs()
        (array([0, 1]), array([1, 2]))
        """
        joined = np.diff(self.stretches()) == 0
        return self.words[:-1][joined], self.words[1:][joined]

    def select(self, which: Any) -> "Corpus":
        """The sentences picked by a slice, a mask or a list of indices."""
        chosen = np.atleast_1d(np.arange(len(self))[which])
        lengths = self.lengths[chosen]
        offsets = np.concatenate([[0], lengths.cumsum()])
        shifts = offsets[:-1] - self.offsets[chosen]
        rows, new_sentence = _rows_of(self.breaks[:, 0], chosen)
        details: dict[str, Any] = {"breaks": np.column_stack([new_sentence, self.breaks[rows, 1]])}
        if self.dependencies is not None:
            sentences = np.searchsorted(self.offsets, self.dependencies[:, 0], side="right") - 1
            rows, new_sentence = _rows_of(sentences, chosen)
            details["dependencies"] = self.dependencies[rows] + shifts[new_sentence, None]
        for name in _BY_SENTENCE:
            if (values := getattr(self, name)) is not None:
                details[name] = values[chosen]
        kept = np.arange(offsets[-1]) - np.repeat(shifts, lengths)
        if "parts_of_speech" in vars(self):
            details["parts_of_speech"] = self.parts_of_speech[kept]
        return Corpus(self.words[kept], offsets, self.vocabulary, owners=self.owners, **details)

    def by_source(self) -> dict[str, "Corpus"]:
        """One corpus for each file that was read, under the file's name."""
        if self.sources is None:
            raise ValueError("by_source needs a corpus that was read from files")
        return self._split(self.sources)

    def by_child(self) -> dict[str, "Corpus"]:
        """One corpus for each child, under the name of her folder, however deep it lies.

        Children who share a folder go by the names in their headers. If the folder that was read
        is itself a child's, she is called ".". Where the headers leave it open who is one child,
        the error lists every doubt, and `who=` of `read_corpus` settles them.
        """
        if self.sources is None:
            raise ValueError("by_child needs a corpus that was read from files")
        child = children.labels_of(dict.fromkeys(self.sources), self.owners or {})
        return self._split(np.array([child[file] for file in self.sources], dtype=object))

    def by_age(self, months: float = 1) -> dict[float, "Corpus"]:
        """One corpus for each span of `months`, youngest first, under the age at which it starts.

        It goes by `child_ages`, or if there are none by `ages`. Sentences with no age are left out.
        """
        ages = self.child_ages if _known(self.child_ages) else self.ages
        if ages is None or not _known(ages):
            raise ValueError("by_age needs a corpus with ages: see ages= of read_corpus")
        months, known = checks.number("months", months, low=1e-3), ~np.isnan(ages)
        starts = (np.floor((ages[known] / months).round(9)) * months).round(9)
        return dict(sorted(self.select(known)._split(starts).items()))

    def _split(self, labels: np.ndarray) -> dict[Any, "Corpus"]:
        distinct = list(dict.fromkeys(labels.tolist()))
        if len(distinct) < 2:
            return {label: self.select(slice(None)) for label in distinct}
        # By halves, since `select` goes through the whole corpus however little it picks.
        early = set(distinct[: len(distinct) // 2])
        first = np.array([label in early for label in labels.tolist()])
        return self.select(first)._split(labels[first]) | self.select(~first)._split(labels[~first])

    def __repr__(self) -> str:
        age = "" if np.isnan(self.age) else f", at {self.age:.1f} months"
        lines = [f"{type(self).__name__}: {len(self):,} sentences, {len(self.words):,} words{age}"]
        for sentence in self.select(slice(5)).sentences(breaks=True):
            shown = " ".join(word or "[?]" for word in sentence[:14])
            lines.append(f"  {shown}{' ...' if len(sentence) > 14 else ''}")
        lines += [f"Left out: {reason} ({n:,})" for reason, n in self.dropped.items()]
        return "\n".join(lines)


def require_corpus(corpus: Any, name: str = "corpus") -> None:
    if not isinstance(corpus, Corpus):
        raise ValueError(
            f"{name} must be a Corpus, not {type(corpus).__name__}: see Corpus.from_sentences"
        )


def _known(ages: np.ndarray | None) -> bool:
    return ages is not None and bool(np.isfinite(ages).any())


def _checked_parts(given: Any, n_words: int) -> np.ndarray | None:
    """None if every one is blank."""
    if given is None or not any(given):
        return None
    if np.shape(given) != (n_words,):
        raise ValueError("parts_of_speech must have one entry for each word, or be None")
    return private(given, object)


def _words_by_index(corpus: Corpus, index: dict[str, int]) -> np.ndarray:
    """The words by their numbers in `index`, which gains those that it lacks."""
    used, inverse = np.unique(corpus.words, return_inverse=True)
    numbers = [index.setdefault(corpus.vocabulary[i], len(index)) for i in used.tolist()]
    return np.array(numbers, np.int64)[inverse]


def _indices(name: str, values: Any, stop: int) -> np.ndarray:
    values = np.asarray(values)
    valid = values.ndim == 1 and (
        not values.size or (values.dtype.kind in "iu" and values.min() >= 0 and values.max() < stop)
    )
    if not valid:
        raise ValueError(f"{name} must be a flat array of whole numbers from 0 to {stop - 1}")
    return private(values, np.int64)


def _rows_of(sentences: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each chosen sentence in turn, and that sentence's place in `chosen`."""
    order = np.argsort(sentences, kind="stable")
    first, stop = (np.searchsorted(sentences[order], chosen + step) for step in (0, 1))
    place = np.repeat(np.arange(len(chosen)), stop - first)
    return order[np.arange(len(place)) + (stop - np.cumsum(stop - first))[place]], place
