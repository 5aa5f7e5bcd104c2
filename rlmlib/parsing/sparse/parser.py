"""The parser of a sparse grammar."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

import numpy as np
from scipy.sparse import coo_array, csc_array, csr_array

from ..._helpers import checks
from ...grammar import log
from ...sparse import SparseGrammar
from ..batches import Batch
from ..branching import Series
from ..evidence import Evidence
from ..heard import Heard, Nodes, from_logs, joined, span_laws
from ..stored.prefix import Prefixes
from . import chart
from .chart import Pool


class SparseParser:
    """The rules sorted by left child, and the lexicon by word. Word T is any word."""

    def __init__(self, grammar: SparseGrammar) -> None:
        self.N, (a, b, c) = grammar.N, grammar.deep_rules.T
        self.grammar = grammar
        self.order = order = np.argsort(b, kind="stable")
        starts = np.searchsorted(b[order], np.arange(self.N + 1))
        self.rules = starts, a[order], c[order], np.log(grammar.deep_probabilities[order])
        self.left = csr_array((grammar.deep_probabilities, (a, b)), (self.N, self.N))
        self.surface = grammar.rule_probabilities()[1].tocsr()
        tags, words = np.vstack([grammar.surface_rules, grammar.surface_rules]).T
        words[len(words) // 2 :] = grammar.T
        chances = np.tile(grammar.surface_probabilities, 2)
        self.lexicon = csc_array((chances, (tags, words)), (self.N, grammar.T + 1))
        self.leaves = self.lexicon.indptr, self.lexicon.indices, np.log(self.lexicon.data)

    @staticmethod
    def check_memory(purpose: str, grammar: SparseGrammar, longest: int, charts: int) -> None:
        """Only a symbol that can yield w words has entries for spans of that width."""
        fixed, entries = 16 * longest**2 + 64 * longest * grammar.N, longest**2 * grammar.N / 2
        size = 36 + 8 * (charts > 2)  # A symbol and a value, with room to double.
        size += 36 * (charts > 4)  # And the same outside.
        if fixed + size * entries > checks.memory_allowed():
            least, most = _yields(grammar, longest)
            widths = (most - least + 1).clip(0)
            entries = widths @ (longest + 1 - (least + most) / 2)
        what = f"{purpose} with N={grammar.N} and sentences of up to {longest} words"
        checks.fits_in_memory(what, fixed + size * entries, "Use shorter sentences.")

    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        sentences = _sentences(words, lengths)
        return np.array([chart.start_value(self._chart(each), len(each)) for each in sentences])

    def derivation(self, words: np.ndarray) -> Nodes:
        pool = self._chart(words, best=True)
        if chart.start_value(pool, len(words)) == -np.inf:
            raise ValueError("The grammar cannot produce this sentence")
        return self._derive(pool, np.full(2 * len(words) - 1, np.inf))

    def draws(self, evidence: Evidence, lengths: np.ndarray, rng: np.random.Generator) -> Nodes:
        pools = map(self._heard_chart, _each(evidence, lengths))
        return joined(self._derive(pool, rng.random(2 * n - 1)) for pool, n in zip(pools, lengths))

    def listen(self, evidence: Evidence, lengths: np.ndarray) -> Heard:
        totals, leaves, outsides = [], [], []
        for sentence, n in zip(_each(evidence, lengths), lengths):
            pool, i = self._heard_chart(sentence), np.arange(n)
            totals.append(chart.start_value(pool, n))
            leaves.append(chart.written_out(pool, i, i + 1, self.N))
            outsides.append(chart.written_out(self._outside(pool), i, i + 1, self.N))
        logs = np.vstack(outsides), np.vstack(leaves)
        return from_logs(np.array(totals), *logs, self.grammar.p_by_symbol)

    def spans(self, evidence: Evidence) -> np.ndarray:
        pool, n = self._heard_chart(evidence), len(evidence.words) + 1
        i, j = np.divmod(np.arange(n * n), n)
        logs = [chart.written_out(each, i, j, self.N) for each in [pool, self._outside(pool)]]
        return span_laws(*(each.reshape(n, n, -1) for each in logs))

    def prefixes(self, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
        each = [self._prefixes(part, to_end) for part in _sentences(words, lengths)]
        return Prefixes(*map(np.concatenate, zip(*each)))

    def posterior_counts(self, batches: Iterable[Batch]) -> tuple[float, coo_array, coo_array]:
        deep, T = self.grammar.rule_probabilities()[0], self.grammar.T
        total, uses, tags = 0.0, np.zeros(deep.nnz), np.zeros(self.lexicon.nnz)
        for _, words, lengths in batches:
            for sentence in _sentences(words, lengths):
                pool, n = self._chart(sentence), len(sentence)
                total += chart.start_value(pool, n)
                bounds, symbols, _ = pool
                present, root = np.zeros(bounds[0, n, 1]), slice(*bounds[0, n])
                present[root] = symbols[root] == 0
                for width in range(n, 1, -1):
                    chart.pass_down(self.rules, pool, width, present, uses)
                for i, word in enumerate(sentence):
                    tags[slice(*self.lexicon.indptr[word:][:2])] += present[
                        slice(*bounds[i, i + 1])
                    ]
        tally = csc_array((tags, self.lexicon.indices, self.lexicon.indptr), self.lexicon.shape)
        words_used = tally[:, :T] + self.grammar.O.multiply(tally[:, [T]].toarray())
        deep_used = coo_array((uses[self.order.argsort()], deep.coords), deep.shape)
        return float(total), deep_used, coo_array(words_used)

    @cached_property
    def _corner(self) -> Series:
        return Series(self.left.T)

    def _expected(self, due: np.ndarray) -> np.ndarray:
        """The log-weight of each symbol on the left edge under those that are due."""
        top = due.max().clip(-1e300)
        f = self._corner(np.exp(due - top))
        least = f.min(where=f > 0, initial=1) * self.left.data.min(initial=1)
        if least > 1e-290 and (f[due > -np.inf] > 0).all():
            return log(f) + top
        # Something may have underflowed, so we add up the same series in logarithms.
        steps, log_f = self.left.tocoo(), due
        apart, stay = steps.row != steps.col, 1 + 1e-15 - self.left.diagonal()
        while True:
            before, log_f = log_f, due.copy()
            np.logaddexp.at(log_f, steps.col[apart], (before[steps.row] + log(steps.data))[apart])
            if np.allclose(log_f := log_f - np.log(stay), before, rtol=1e-15, atol=1e-14):
                return log_f

    def _prefixes(self, words: np.ndarray, to_end: bool) -> Prefixes:
        pool, n = self._chart(words), len(words)
        f, scale = np.zeros((n + 1, self.N)), np.zeros(n + 1)
        log_f, due = np.empty_like(f), np.where(np.arange(self.N), -np.inf, 0)
        for k in range(n + to_end):
            if k:
                due = chart.due(self.rules, pool, log_f, k)
            log_f[k] = self._expected(due)
            scale[k] = log_f[k].max().clip(-1e300)
            f[k] = np.exp(log_f[k] - scale[k])
        begins = np.append(0, chart.next_chances(self.leaves, log_f, words))
        return Prefixes(
            begins, np.array([chart.start_value(pool, k) for k in range(n + 1)]), f, scale
        )

    def _heard_chart(self, evidence: Evidence) -> Pool:
        """Unless the evidence is plain, each place is a word of its own."""
        if evidence.plain:
            return self._chart(evidence.words)
        logs = self._log_leaves(evidence)
        live = csr_array(logs > -np.inf)
        starts, tags = (x.astype(self.lexicon.indptr.dtype) for x in [live.indptr, live.indices])
        return self._chart(np.arange(len(logs)), leaves=(starts, tags, logs[logs > -np.inf]))

    def _log_leaves(self, evidence: Evidence) -> np.ndarray:
        """[place, a]: the log-chance that symbol a yields what was heard there."""
        if (table := evidence.table) is None:
            return evidence.misheard(log(self.lexicon[:, evidence.words].toarray().T), self.grammar)
        (tags, words), chances = self.grammar.surface_rules.T, self.grammar.surface_probabilities
        speaking, starts = np.unique(tags, return_index=True)
        logs, of_rules = np.full((len(table), self.N), -np.inf), np.log(chances)
        for place, row in enumerate(log(table)):
            logs[place, speaking] = np.logaddexp.reduceat(row[words] + of_rules, starts)
        return logs

    def _chart(self, words: np.ndarray, best: bool = False, leaves: Pool | None = None) -> Pool:
        """Span (i, j) has the symbols and values from `bounds[i, j, 0]` to `bounds[i, j, 1]`."""

        def fill(pool: Pool, width: int, used: int) -> int:
            if width == 1:
                return int(chart.fill_words(leaves or self.leaves, pool, words))
            return int(chart.fill_width(self.rules, pool, width, used, best))

        return self._filled(fill, range(1, len(words) + 1))

    def _outside(self, inside: Pool) -> Pool:
        starts, parents, rights, logs = self.rules
        rules = self._by_right_child, (starts, rights, parents, logs)
        fill = partial(chart.fill_outside, *rules, inside)
        return self._filled(fill, range(len(inside[0]) - 1, 0, -1))

    @cached_property
    def _by_right_child(self) -> chart.Arrays:
        order = np.argsort(self.grammar.deep_rules[:, 2], kind="stable")
        a, b, c = self.grammar.deep_rules[order].T.copy()
        logs = np.log(self.grammar.deep_probabilities[order])
        return np.searchsorted(c, np.arange(self.N + 1)), b, a, logs

    def _filled(self, fill: Callable[[Pool, int, int], int], widths: range) -> Pool:
        n, used = len(widths), 0
        bounds = np.zeros((n + 1, n + 1, 2), np.int64)
        symbols, values = np.empty(4 * n * self.N, np.int32), np.empty(4 * n * self.N)
        for width in widths:
            if used + n * self.N > len(values):
                old, size = (symbols, values), 2 * len(values)
                symbols, values = np.empty(size, np.int32), np.empty(size)
                symbols[:used], values[:used] = old[0][:used], old[1][:used]
            used = fill((bounds, symbols, values), width, used)
        return bounds, symbols, values

    def _derive(self, pool: Pool, luck: np.ndarray) -> Nodes:
        nodes, shapes = np.empty(len(luck), np.int32), np.empty(len(luck), bool)
        chart.derive(self.rules, pool, luck, nodes, shapes)
        return nodes, shapes


def _sentences(words: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
    return np.split(words, lengths.cumsum()[:-1])


def _each(evidence: Evidence, lengths: np.ndarray) -> Iterator[Evidence]:
    return (evidence.at(slice(end - n, end)) for n, end in zip(lengths, lengths.cumsum()))


def _yields(grammar: SparseGrammar, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The fewest and the most words under each symbol, up to `longest`."""
    (a, b, c), speaks = grammar.deep_rules.T, grammar.p_by_symbol > 0
    least, most = np.where(speaks, 1, longest + 1), 1 * speaks
    while True:
        before = least.sum(), most.sum()
        np.minimum.at(least, a, least[b] + least[c])
        np.maximum.at(most, a, np.minimum(most[b] + most[c], longest))
        if before == (least.sum(), most.sum()):
            return least, most
