"""What every parser offers, and the one place where a grammar gets its own."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from ..kinds import kind_of
from ..sparse import AnyGrammar, require_rules
from .batches import Batch
from .evidence import Evidence
from .heard import Heard, Nodes
from .stored.prefix import Prefixes


class Parser(Protocol):
    """Sentences come end to end, longest first, as `batches` gives them. Word T is any word."""

    @property
    def surface(self) -> Any:
        """[a, B]: the probability of the rule a -> B, for the symbols of `prefixes`."""

    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """One for each sentence, summed over its trees."""

    def derivation(self, words: np.ndarray) -> Nodes:
        """One sentence's best tree."""

    def draws(self, evidence: Evidence, lengths: np.ndarray, rng: np.random.Generator) -> Nodes:
        """A tree for each possible sentence, drawn from its posterior."""

    def listen(self, evidence: Evidence, lengths: np.ndarray) -> Heard:
        """The posterior of the symbol above each place."""

    def spans(self, evidence: Evidence) -> np.ndarray:
        """[i, j, a]: the chance that a covers places i to j - 1 of one possible sentence."""

    def prefixes(self, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
        """What may follow each start of each sentence; with `to_end`, the whole of it too."""

    def posterior_counts(self, batches: Iterable[Batch]) -> tuple[float, Any, Any]:
        """The log-likelihood, and the uses of the deep and the surface rules, given the words."""


def parser_for(grammar: AnyGrammar, longest: int, charts: int, purpose: str = "Parsing") -> Parser:
    """The parser of this kind of grammar, if there is room for the work.

    That is `charts` charts of a sentence of `longest` words, and the parser's copies of the rules.
    """
    require_rules(grammar, purpose)
    kind = kind_of(grammar)
    make, rules = kind.parser_class(), kind.rules
    make.check_memory(purpose, rules, longest, charts)
    parser: Parser = _kept(make, rules) if kind.keeps_parser else make(rules)
    return parser


@lru_cache(maxsize=4)
def _kept(make: Any, grammar: AnyGrammar) -> Any:
    return make(grammar)
