"""What a listener heard at each place, as a likelihood for each word that may have been said."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from .._helpers import checks
from ..grammar import log
from ..kinds import kind_of
from ..names import by_name
from ..sparse import AnyGrammar, draw_words


class Evidence(NamedTuple):
    """`table[place, B]` is the chance of what was heard there, if the word was B.

    The commonest case needs no table: `words` were heard, each of them a uniform one with chance
    `noise`, and word T stands for a row of ones.
    """

    words: np.ndarray
    noise: float = 0
    table: np.ndarray | None = None

    def at(self, places: np.ndarray | slice) -> "Evidence":
        table = None if self.table is None else self.table[places]
        return Evidence(self.words[places], self.noise, table)

    @property
    def plain(self) -> bool:
        """Whether each word is either certain or hidden."""
        return self.table is None and not self.noise

    def written_out(self, T: int) -> np.ndarray:
        """The table, as a new array."""
        if self.table is not None:
            return self.table.copy()
        known = self.words < T
        table = np.where(known, self.noise / T, 1.0)[:, None].repeat(T, axis=1)
        table[np.arange(len(table)), self.words % T] += known * (1 - self.noise)
        return table

    def misheard(self, said: np.ndarray, grammar: AnyGrammar) -> np.ndarray:
        """[place, a]: the log-chance of hearing its word under a, from that of saying it."""
        by_chance = log(self.noise / grammar.T * grammar.p_by_symbol)
        heard = np.logaddexp(log(1 - self.noise) + said, by_chance)
        return np.where(self.words[:, None] < grammar.T, heard, said)

    def draw_said(
        self, grammar: AnyGrammar, tags: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """The word at each place, drawn given the symbol above it."""
        if self.table is not None:
            parts = np.array_split(np.arange(len(tags)), 1 + self.table.size // 2**20)
            return np.concatenate([_draw(grammar, tags[i], self.table[i], rng) for i in parts])
        words, anew = self.words.copy(), self.words == grammar.T
        if self.noise and len(words):
            said = (1 - self.noise) * csr_array(grammar.O)[tags, words % grammar.T]
            anew |= rng.random(len(words)) * (said + self.noise / grammar.T) >= said
        words[anew] = draw_words(grammar, tags[anew], rng)
        return words


def _draw(
    grammar: AnyGrammar, tags: np.ndarray, table: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    sums = softmax(kind_of(grammar).log_words(tags) + log(table), axis=1).cumsum(axis=1)
    return np.asarray((sums < (1 - rng.random((len(tags), 1))) * sums[:, -1:]).sum(axis=1))


def checked_table(
    evidence: Any, lengths: np.ndarray, vocabulary: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """A user's table with each row divided by its largest entry, and the logarithms of those."""
    table = checks.array("evidence", by_name("evidence", evidence, None, vocabulary))
    T, offsets = len(vocabulary), np.append(0, lengths.cumsum())
    in_rows = table.ndim == 3 and len(table) == len(lengths) and (lengths == table.shape[1]).all()
    if not (in_rows and table.shape[2] == T) and table.shape != (offsets[-1], T):
        raise ValueError(
            f"evidence must have shape ({offsets[-1]}, {T}), with a row for each of the corpus's "
            f"words and breaks and a column for each of the grammar's words, not {table.shape}"
        )
    table = table.reshape(-1, T)
    top = table.max(axis=1)
    for bad, fault in [
        (~np.isfinite(table).all(axis=1), "a number that is not finite"),
        (table.min(axis=1) < 0, "a negative number: give likelihoods, not their logarithms"),
        (top == 0, "only zeros, which rules out every word. To hide a word, give a row of ones"),
    ]:
        if bad.any():
            row = bad.argmax()
            i = np.searchsorted(offsets, row, side="right") - 1
            raise ValueError(
                f"Row {row} of evidence (sentence {i}, place {row - offsets[i]}) has {fault}"
            )
    table /= top[:, None]
    return table, np.log(top)
