"""What a listener who knows the grammar can tell of what lies behind a sentence."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from .._helpers import checks
from .._helpers.checks import Seed, read_only
from .._helpers.frozen import Frozen
from ..corpus import Corpus, require_corpus
from ..forest import Forest
from ..sparse import AnyGrammar, draw_words, require_layers
from .batches import batches, lengths_with_breaks, runs
from .heard import Heard
from .parser import Parser, parser_for


def posterior(
    grammar: AnyGrammar,
    corpus: Corpus,
    hidden: ArrayLike | None = None,
    noise: float = 0.0,
    unknown: str = "error",
) -> "Posterior":
    """What a listener who knows the grammar can tell of the trees behind some sentences.

    A *place* is a word or a break. With N hidden symbols and T words, the `Posterior` that is
    returned gives these, all exactly:

    - `tags`, an array (places, N): the law of the symbol just above each place.
    - `words`, an array (places, T): the law of each place's word, given all the other places.
    - `spans(i)`: the chance that each symbol covers each run of places in sentence i. `plot.spans`
      draws it.
    - `level(d)`, for a hierarchy: the law of each symbol d levels below the root.
    - `sample(rng)`: a `Forest` with one tree for each sentence, drawn from its law.
    - `log_probability`: for each sentence, that of what was heard.
    - `offsets`: where each sentence's places begin in `tags` and `words`.

    A sentence that the grammar cannot produce is an error.

    Parameters
    ----------
    hidden
        True for each place whose word the listener misses: one flat array, or a row for each
        sentence if all have one length. A break is always hidden.
    noise
        The chance that each word was replaced by a uniform one, which may be the same. The corpus
        holds the words as they were heard: no noise is added to it.
    unknown
        With "any", a word that the grammar lacks is hidden, and not an error.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> heard = rlm.posterior(toy, rlm.Corpus.from_sentences([[None, "sleeps"]]))
    >>> [toy.symbols[a] for a in heard.tags.argmax(axis=1)]
    ['NP', 'VP']
    >>> heard.spans(0).sum(axis=2).round(2)  # The chance of a phrase from [start, end].
    array([[0., 1., 1.],
           [0., 0., 1.]])
    """
    return Posterior(grammar, corpus, hidden, noise, unknown)


class Posterior(Frozen):
    """The law of the hidden symbols, words and trees behind some sentences.

    Make one with `posterior`. A *place* is a word or a break, and the grammar has N hidden symbols
    and T words. The large arrays are made when they are asked for.

    Attributes
    ----------
    log_probability
        For each sentence, the natural logarithm of the probability of what was heard of it.
    offsets
        Sentence i has the rows `offsets[i]:offsets[i + 1]` of `tags` and `words`.
    """

    def __init__(
        self, grammar: AnyGrammar, corpus: Corpus, hidden: Any, noise: float, unknown: str
    ) -> None:
        require_corpus(corpus)
        lengths = lengths_with_breaks(corpus)
        self._grammar, self._noise = grammar, checks.number("noise", noise, 0, 1)
        self._batches = list(batches(grammar, corpus, unknown, hidden=_mask(hidden, lengths)))
        self.offsets = read_only(np.append(0, lengths.cumsum()))
        self._speaking = np.flatnonzero(grammar.p_by_symbol)
        self._heard = np.empty(self.offsets[-1], np.int64)
        for which, words, sizes in self._batches:
            self._heard[runs(self.offsets[which], sizes)] = words
        if layers := getattr(grammar, "_layers", None):
            _refuse(lengths != layers.length, f"all of its sentences have {layers.length} places")
            _check_room(
                "This posterior", len(corpus) * (6 * layers.length * layers.v + layers.n_classes)
            )
        found = (
            self._parser().listen(self._heard, lengths)
            if layers and len(corpus)
            else self._listen()
        )
        _refuse(found.log_probability == -np.inf)
        self.log_probability, self._tags, self._around = map(read_only, found[:3])
        self._levels = tuple(map(read_only, found.levels))

    def _listen(self) -> Heard:
        """A batch at a time, since charts are far larger than what we keep of them."""
        shape = len(self._heard), len(self._speaking)
        _check_room("This posterior", 2 * shape[0] * shape[1])
        parser, totals = self._parser(), np.zeros(len(self.offsets) - 1)
        tags, around = np.empty(shape), np.empty(shape)
        for which, words, sizes in self._batches:
            rows = runs(self.offsets[which], sizes)
            totals[which], tags[rows], around[rows], _ = parser.listen(words, sizes)
            if totals[which].min() == -np.inf:
                break
        return Heard(totals, tags, around)

    @cached_property
    def tags(self) -> np.ndarray:
        """The law of the symbol just above each place, as an array (places, N)."""
        if len(self._speaking) == self._grammar.N:
            return self._tags
        _check_room("tags", len(self._tags) * self._grammar.N)
        # By columns, so that the memory of the symbols that never speak is not touched.
        tags = np.zeros((len(self._tags), self._grammar.N), order="F")
        for first in range(0, len(tags), 512):
            tags[first : first + 512, self._speaking] = self._tags[first : first + 512]
        return read_only(tags)

    @cached_property
    def words(self) -> np.ndarray:
        """The law of each place's word, given what was heard at all the others: (places, T)."""
        if getattr(self._grammar, "_layers", None):
            return self._around
        _check_room("words", len(self._around) * self._grammar.T)
        return read_only(self._around @ self._grammar.O[self._speaking])

    def spans(self, i: int) -> np.ndarray:
        """The chance that each symbol covers each run of places in sentence i.

        For n places it is an array (n, n + 1, N). Entry [j, k, a] is the chance that symbol a grew
        into exactly the places j to k - 1. Its sum over a is the chance that they are a phrase,
        which `plot.spans` draws.
        """
        n = len(self.log_probability)
        i = checks.count("i", i, -n, n - 1) % n
        words = self._heard[self.offsets[i] : self.offsets[i + 1]]
        size = 4 * len(words) ** 2 * self._grammar.N
        checks.fits_in_memory(f"The spans of sentence {i}", 8 * size, "Use a shorter one.")
        return self._parser().spans(words)[:-1]

    def level(self, d: int) -> np.ndarray:
        """For a hierarchy, the law of each symbol that lies d levels below the root.

        It is an array (sentences, `branching**d`, v), where v is the number of symbols in a level.
        Level 0 is the class, and has `n_classes` columns. The last level is the words as they were
        said, given all that was heard.
        """
        layers = require_layers(self._grammar, "level")
        d = checks.count("d", d, 0, layers.depth)
        shape = 0, layers.branching**d, layers.v if d else layers.n_classes
        return self._levels[d] if self._levels else np.empty(shape)

    def sample(self, rng: Seed = None) -> Forest:
        """Draw a tree for each sentence, with the words said at its hidden or noisy places."""
        grammar, parser, rng = self._grammar, self._parser(), checks.generator(rng)
        starts = 2 * self.offsets - np.arange(len(self.offsets))
        nodes, shapes = np.empty(starts[-1], np.int32), np.empty(starts[-1], bool)
        for which, words, sizes in self._batches:
            rows = runs(starts[which], 2 * sizes - 1)
            nodes[rows], shapes[rows] = parser.draws(words, sizes, rng)
        tags, words = nodes[~shapes], self._heard.copy()
        anew = words == grammar.T
        if self._noise and len(words):
            said = (1 - self._noise) * csr_array(grammar.O)[tags, words % grammar.T]
            anew |= rng.random(len(words)) * (said + self._noise / grammar.T) >= said
        words[anew] = draw_words(grammar, tags[anew], rng)
        return Forest(words, self.offsets, grammar.vocabulary, nodes, shapes, grammar.symbols)

    def __repr__(self) -> str:
        n_hidden = np.count_nonzero(self._heard == self._grammar.T)
        return (
            f"Posterior of {len(self.log_probability):,} sentences: {len(self._heard):,} places, "
            f"{n_hidden:,} of them hidden, and noise {self._noise:g}"
        )

    def _parser(self) -> Parser:
        longest = int(np.diff(self.offsets).max(initial=0))
        return parser_for(self._grammar, longest, 5, "A posterior", self._noise)


def words_heard(heard: Posterior, i: int) -> list[str]:
    """The word at each place of sentence i, or [?] if it is hidden."""
    grammar, i = heard._grammar, int(i) % len(heard.log_probability)
    words = heard._heard[heard.offsets[i] : heard.offsets[i + 1]].tolist()
    return [grammar.vocabulary[B] if B < grammar.T else "[?]" for B in words]


def _mask(hidden: Any, lengths: np.ndarray) -> np.ndarray | None:
    if hidden is None:
        return None
    mask = checks.array("hidden", hidden)
    in_rows = mask.ndim == 2 and len(mask) == len(lengths) and (lengths == mask.shape[1]).all()
    if not in_rows and mask.shape != (lengths.sum(),):
        raise ValueError(
            f"hidden must have one entry for each of the corpus's {lengths.sum():,} words and "
            f"breaks, but has shape {mask.shape}"
        )
    if not ((mask == 0) | (mask == 1)).all():
        raise ValueError("hidden must hold True or False for each place")
    return mask.ravel() == 1


def _refuse(
    impossible: np.ndarray, advice: str = "hide some words, allow noise, or leave it out"
) -> None:
    if impossible.any():
        raise ValueError(
            f"The grammar cannot produce sentence {impossible.argmax()} of the corpus: {advice}"
        )


def _check_room(what: str, n_numbers: int) -> None:
    checks.fits_in_memory(what, 8 * n_numbers, "Take fewer sentences at a time, with select.")
