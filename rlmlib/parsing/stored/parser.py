"""The parser of a stored grammar."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ..._helpers import checks
from ...grammar import Grammar
from ..batches import Batch
from ..evidence import Evidence
from ..heard import Heard, Nodes, from_logs, joined, span_laws
from .chart import Chart
from .logchart import LogChart, derive
from .outside import Outside
from .prefix import Prefixes, prefixes
from .rules import Rules
from .split_chart import WORDS_A_CHART, SplitChart, SplitRules


class StoredParser(Rules):
    @staticmethod
    def check_memory(purpose: str, grammar: Grammar, longest: int, charts: int) -> None:
        N, T = grammar.N, grammar.T
        checks.fits_in_memory(
            f"{purpose} with N={N}, T={T} and sentences of up to {longest} words",
            (44 + 6 * charts) * (N**3 + N * T) + 9 * charts * longest**2 * (N + 2),
            "Use a smaller grammar, or shorter sentences.",
        )

    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return np.concatenate([chart.log_probability for chart, _ in self._charts(words, lengths)])

    def derivation(self, words: np.ndarray) -> Nodes:
        chart = LogChart(self.log_deep, self.log_lexicon[words], best=True)
        if chart.log_probability == -np.inf:
            raise ValueError("The grammar cannot produce this sentence")
        return derive(self.log_deep, chart.inside, np.full(2 * len(words) - 1, np.inf))

    def draws(self, evidence: Evidence, lengths: np.ndarray, rng: np.random.Generator) -> Nodes:
        chart = Chart(*self.hearing(evidence), lengths)
        return joined(
            derive(self.log_deep, chart.logs(s), rng.random(2 * n - 1))
            for s, n in enumerate(lengths)
        )

    def listen(self, evidence: Evidence, lengths: np.ndarray) -> Heard:
        rules, words = self.hearing(evidence)
        chart = Chart(rules, words, lengths)
        outside, leaves = Outside(chart).of_places(), rules.log_lexicon[words]
        return from_logs(chart.log_probability, outside, leaves, self.grammar.p_by_symbol)

    def spans(self, evidence: Evidence) -> np.ndarray:
        chart = Chart(*self.hearing(evidence), np.array([len(evidence.words)]))
        return span_laws(chart.logs(0), Outside(chart).of_spans(0))

    def prefixes(self, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
        return prefixes(self, words, lengths, to_end)

    def posterior_counts(self, batches: Iterable[Batch]) -> tuple[float, np.ndarray, np.ndarray]:
        total, deep, surface = 0.0, np.zeros(self.deep.shape), np.zeros(self.lexicon.shape)
        split = self._split
        slopes = [np.zeros(block.shape) for block in [split.wide, split.beside]] if split else []
        for _, *batch in batches:
            for chart, words in self._charts(*batch):
                total += chart.log_probability.sum()
                if isinstance(chart, Chart):
                    np.add.at(surface, words, chart.tags_and_add_rules(deep))
                else:
                    chart.add_slopes(slopes[0], slopes[1], surface)
        if split:
            split.add_uses(slopes[0], slopes[1], deep)
        return float(total), deep, surface[:-1].T + surface[-1][:, None] * self.grammar.O

    @cached_property
    def _split(self) -> SplitRules | None:
        p = self.grammar.p_by_symbol
        pays = self.N >= 10 and p[0] < 1 and np.mean(p == 1) >= 1 / 3
        return SplitRules(self.grammar, self.deep) if pays else None

    def _charts(
        self, words: np.ndarray, lengths: np.ndarray
    ) -> Iterator[tuple[Chart | SplitChart, np.ndarray]]:
        """Charts that cover these sentences in turn, each with its words."""
        if not self._split or lengths.max() > WORDS_A_CHART:
            yield Chart(self, words, lengths), words
            return
        starts = lengths.cumsum() - lengths
        cuts = 1 + np.flatnonzero(np.diff(starts // WORDS_A_CHART))
        for some, sizes in zip(np.split(words, starts[cuts]), np.split(lengths, cuts)):
            chart = SplitChart(self._split, some, sizes)
            yield chart if chart.sound else Chart(self, some, sizes), some
