"""The probability of a sentence (Eqs. 14-16), and the rules that it uses on average.

A break in a sentence counts as one unknown word, summed over the vocabulary.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import _checks
from ..corpus import Corpus, require_corpus
from ..forest import Tree
from ..grammar import Grammar, require_stored
from ..sparse import AnyGrammar, SparseGrammar, require_rules
from .batches import MAX_WORDS, batches, check_memory, lengths_with_breaks
from .chart import Chart
from .logchart import LogChart
from .prefix import prefixes
from .rules import Rules
from .sparse_chart import SparseParser


class Counts(NamedTuple):
    """A log-likelihood, and the expected uses of each rule a -> b c (`M`) and a -> B (`O`).

    A count is the derivative of the log-likelihood with respect to the rule's log-weight.
    """

    log_likelihood: float
    M: np.ndarray
    O: np.ndarray


def log_probability(grammar: AnyGrammar, corpus: Corpus, *, unknown: str = "error") -> np.ndarray:
    """One value a sentence, summed over its trees, and not conditioned on a cut-off.

    An impossible sentence gives -inf. The time grows as the cube of a sentence's length, and one
    of more than 2,000 words is refused. So is a word that the grammar lacks, unless `unknown` is
    "any": it is then scored as any word, like a break.

    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> np.exp(rlm.log_probability(toy, rlm.Corpus.from_sentences([["teddy", "sleeps"]])))
    array([0.03])
    """
    rules, result = prepared(grammar, corpus), np.empty(len(corpus))
    for which, words, lengths in batches(grammar, corpus, unknown):
        result[which] = rules.log_probabilities(words, lengths)
    return result


def expected_counts(grammar: Grammar, corpus: Corpus) -> Counts:
    """Inside-outside, summed over the corpus. An impossible sentence adds no counts."""
    require_stored(grammar, "expected_counts")
    rules = prepared(grammar, corpus)
    check_memory("Counting rules", grammar, corpus.lengths.max(initial=0), 68)
    total, deep, surface = 0.0, np.zeros(grammar.M.shape), np.zeros((grammar.T + 1, grammar.N))
    for _, words, lengths in batches(grammar, corpus):
        chart = Chart(rules, words, lengths)
        total += chart.log_probability.sum()
        np.add.at(surface, words, chart.tags_and_add_rules(deep))
    return Counts(float(total), deep, surface[:-1].T + surface[-1][:, None] * grammar.O)


def best_parse(grammar: AnyGrammar, sentence: list[str]) -> Tree:
    """The most probable derivation of a list of words. `None` stands for an unknown word.

    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> rlm.best_parse(toy, ["teddy", "sleeps"])
    (S (NP teddy) (VP sleeps))
    """
    corpus = Corpus.from_sentences([sentence])
    rules, [(_, words, _)] = prepared(grammar, corpus), batches(grammar, corpus)
    labels, branches = rules.derivation(words)
    text = tuple(word or "[?]" for word in corpus.sentences(breaks=True)[0])
    return Tree(tuple(grammar.symbols[a] for a in labels), tuple(branches), text)


def prepared(grammar: AnyGrammar, corpus: Corpus, cut: int = MAX_WORDS) -> Any:
    """The parser for this kind of grammar, if there is room for this corpus."""
    require_rules(grammar, "Parsing")
    require_corpus(corpus)
    longest = min(lengths_with_breaks(corpus).max(initial=0), cut)
    if isinstance(grammar, SparseGrammar):
        what = f"Parsing {longest} words with N={grammar.N}"
        _checks.fits_in_memory(what, 18 * longest**2 * grammar.N, "Select shorter sentences.")
        return _kept(SparseParser, grammar)
    check_memory("Parsing", grammar, longest, 56)
    small = grammar.M.size + grammar.O.size < 10**5
    return _kept(StoredParser, grammar) if small else StoredParser(grammar)


@lru_cache(maxsize=4)
def _kept(parser: Any, grammar: AnyGrammar) -> Any:
    """Setting a parser up can cost as much as a sentence."""
    return parser(grammar)


class StoredParser(Rules):
    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return Chart(self, words, lengths).log_probability

    def derivation(self, words: np.ndarray) -> tuple[list[int], list[bool]]:
        return LogChart(self.log_deep, self.log_lexicon[words], best=True).derivation()

    prefixes = prefixes
