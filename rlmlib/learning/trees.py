"""What `fit` needs to learn a stored grammar, whose trees may have any shape."""

import numpy as np

from ..corpus import Corpus
from ..grammar import Grammar
from ..parsing.batches import grouped
from ..parsing.inside import perplexity
from ..parsing.parser import parser_for
from .first_guess import word_shares
from .tables import Layout, Tables


class TreeStudent:
    """It starts at `guess`, and never learns a rule which that lacks."""

    def __init__(self, words: np.ndarray, guess: Grammar) -> None:
        self.guess, self.layout = guess, Layout(guess)
        deep, surface, stops = self.layout.tables
        shares = word_shares(words, guess.T)
        # One more branching and one more word for each symbol.
        self.prior = [(deep > 0) / guess.N**2, (surface > 0) * shares, (stops > 0) * 0.01]
        uses = (len(words) / guess.N * chances for chances in guess.rule_probabilities())
        self.first_tallies = self.layout.tallies(*uses)

    def tallies(
        self,
        grammar: Grammar,
        words: np.ndarray,
        starts: np.ndarray,
        lengths: np.ndarray,
        scale: float,
    ) -> Tables:
        parser = parser_for(grammar, lengths.max(), 4, "Fitting")
        _, deep, surface = parser.posterior_counts(grouped(grammar, words, starts, lengths))
        return self.layout.tallies(scale * deep, scale * surface)

    def smoothed(self, tallies: Tables) -> Grammar:
        tables = self.layout.in_proportion([t + p for t, p in zip(tallies, self.prior)])
        grammar: Grammar = self.layout.build(tables)
        return grammar

    def perplexity(self, grammar: Grammar, text: Corpus) -> float:
        return perplexity(grammar, text)

    def grammar(self, grammar: Grammar) -> Grammar:
        return grammar
