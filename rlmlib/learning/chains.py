"""A hidden Markov chain of N states: its forward-backward pass, and the grammar that it is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..corpus import Corpus
from ..numbering import lengths_with_breaks, numbered, places
from ..sparse import SparseGrammar
from ..unknown import naming_cost
from .first_guess import SPREAD, word_shares
from .tables import Tables

_SENTENCES = 256  # Scored at a time.


class Chain(NamedTuple):
    """Sentences come as numbered `words`, with their `starts` and `lengths`. Word T is any word."""

    first: np.ndarray  # [s]: the chance that a sentence begins in state s.
    moves: np.ndarray  # [s, t]: that state t follows state s. The last column is the end.
    says: np.ndarray  # [B, s]: that state s says word B.

    def log_likelihood(self, words: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> float:
        heard, sizes = _by_place(words, starts, lengths)
        forward, _, scales = self._forward(heard, sizes)
        ends = forward[_last(sizes)] @ self.moves[:, -1]
        return float(np.log(scales).sum() + np.log(ends).sum())

    def counts(self, words: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> Tables:
        """The expected uses of each entry of the three tables, given the words."""
        heard, sizes = _by_place(words, starts, lengths)
        forward, fits, scales = self._forward(heard, sizes)
        moves, ends, last = self.moves[:, :-1], self.moves[:, -1], _last(sizes)
        backward, bounds = np.empty_like(forward), np.append(0, sizes.cumsum())
        backward[last] = ends / (forward[last] @ ends)[:, None]
        for k in range(len(sizes) - 1, 0, -1):
            now = slice(bounds[k], bounds[k + 1])
            fits[now] *= backward[now] / scales[now, None]
            backward[bounds[k - 1] :][: sizes[k]] = fits[now] @ moves.T
        pairs = moves * (forward[~last].T @ fits[sizes[0] :])
        states, T, n = forward * backward, len(self.says), len(heard)
        said = csr_array((np.ones(n), (heard, np.arange(n))), (T + 1, n)) @ states
        ended = states[last].sum(axis=0)
        return [states[: sizes[0]].sum(axis=0), np.column_stack([pairs, ended]), said[:T]]

    def _forward(self, heard: np.ndarray, sizes: np.ndarray) -> Tables:
        """For each place: the law of its state so far, each state's chance to say its word, and
        the chance of that word given those before.
        """
        fits = self.says.take(heard, axis=0, mode="clip")
        fits[heard == len(self.says)] = 1
        forward, scales, bounds = fits.copy(), np.empty(len(heard)), np.append(0, sizes.cumsum())
        moves = self.moves[:, :-1]
        for k, size in enumerate(sizes):
            now = slice(bounds[k], bounds[k + 1])
            forward[now] *= forward[bounds[k - 1] :][:size] @ moves if k else self.first
            scales[now] = forward[now].sum(axis=1)
            forward[now] /= scales[now, None]
        return [forward, fits, scales]

    def to_grammar(self, vocabulary: Sequence[str]) -> SparseGrammar:
        """Symbol s + 1 is state s, and N + s + 1 is the two or more words from there to the end."""
        N, moves, ends = len(self.first), self.moves[:, :-1], self.moves[:, -1]
        goes_on, states = moves.sum(axis=1), 1 + np.arange(N)
        onward = np.hstack([moves * ends, moves * goes_on])  # To one last word, or to several.
        lefts, rights = 1 + np.indices(onward.shape).reshape(2, -1)
        deep = [np.column_stack([parents, lefts, rights]) for parents in [0 * lefts, N + lefts]]
        chances = np.vstack([onward * self.first[:, None], onward / goes_on[:, None]])
        surface = np.vstack([self.says @ (self.first * ends), self.says.T])
        return SparseGrammar(
            np.vstack(deep),
            chances.ravel(),
            np.indices(surface.shape).reshape(2, -1).T,
            surface.ravel(),
            vocabulary,
            ["S", *(f"C{s}" for s in states), *(f"R{s}" for s in states)],
        )


class ChainStudent:
    """What `fit` needs to learn a chain. It starts with random weights."""

    def __init__(
        self, words: np.ndarray, vocabulary: Sequence[str], N: int, rng: np.random.Generator
    ) -> None:
        T = len(vocabulary)
        shares = word_shares(words, T)[:, None]
        # One more move and one more word for each state.
        self.vocabulary, self.prior = vocabulary, [np.full(N, 1 / N), 1 / (N + 1), shares]
        first, moves, says = (rng.lognormal(0, SPREAD, n) for n in [(N,), (N, N + 1), (T, N)])
        self.guess = _in_proportion(first, moves, says * shares)
        self.first_tallies = [len(words) / N * table for table in self.guess]

    def tallies(
        self, chain: Chain, words: np.ndarray, starts: np.ndarray, lengths: np.ndarray, scale: float
    ) -> Tables:
        return [scale * counts for counts in chain.counts(words, starts, lengths)]

    def smoothed(self, tallies: Tables) -> Chain:
        return _in_proportion(*(t + p for t, p in zip(tallies, self.prior)))

    def perplexity(self, chain: Chain, text: Corpus) -> float:
        """That of its grammar, which takes longer to build than this does to compute."""
        words = numbered(text, self.vocabulary, None, len(self.vocabulary))
        lengths = lengths_with_breaks(text)
        starts, total = lengths.cumsum() - lengths, -naming_cost(text, self.vocabulary)
        for i in range(0, len(text), _SENTENCES):
            part = slice(i, i + _SENTENCES)
            total += chain.log_likelihood(words, starts[part], lengths[part])
        return float(np.exp(-total / (lengths + 1).sum()))

    def grammar(self, chain: Chain) -> SparseGrammar:
        return chain.to_grammar(self.vocabulary)


def _in_proportion(first: np.ndarray, moves: np.ndarray, says: np.ndarray) -> Chain:
    return Chain(first / first.sum(), moves / moves.sum(axis=1)[:, None], says / says.sum(axis=0))


def _by_place(words: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> Tables:
    """All first words, then all second words, and so on; and how many there are of each.

    Longer sentences come first, so those that go on are the first rows of the place before.
    """
    order = np.argsort(-lengths, kind="stable")
    place, sentence = np.nonzero(np.arange(lengths.max())[:, None] < lengths[order])
    return [words[starts[order][sentence] + place], np.bincount(place)]


def _last(sizes: np.ndarray) -> np.ndarray:
    """Whether each of those words ends its sentence."""
    return places(sizes) >= np.repeat(np.append(sizes[1:], 0), sizes)
