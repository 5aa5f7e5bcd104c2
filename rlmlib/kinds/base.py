"""What the library asks of a kind of grammar, and the answers for a sparse one."""

from functools import singledispatch
from typing import Any, Literal

import numpy as np

from .._helpers import checks
from ..forest import Forest
from ..grammar import log
from ..sparse import AnyGrammar, SparseGrammar

MaxLength = int | Literal["auto"]
# How often a sentence branches at each symbol, the law of (b, c) there, and its words there.
Usage = tuple[np.ndarray, Any, np.ndarray]
MAX_WORDS = 2000  # In a sentence that a chart parses.


@singledispatch
def kind_of(grammar: Any) -> "Kind":
    """The `Kind` that is registered for this grammar's class."""
    raise ValueError(f"grammar must be a grammar, such as ensemble.draw(), not {grammar!r}")


@kind_of.register(SparseGrammar)
class Kind:
    """Every method works on the grammar's `to_sparse()`. A kind overrides what it does better.

    The grammar itself has `N`, `T`, `vocabulary`, `symbols`, `p_by_symbol` and `O`.
    """

    auto_length = 1000
    max_words: float = MAX_WORDS
    keeps_parser = True  # Setting a parser up can cost as much as a sentence.
    listens_at_once = False  # Charts are far larger than what a posterior keeps of them.

    def __init__(self, grammar: Any) -> None:
        self.grammar = grammar

    @property
    def rules(self) -> Any:
        """The grammar on which the methods work."""
        return self.grammar.to_sparse()

    def cut_off(self, max_length: MaxLength, high: int) -> int:
        """A user's `max_length`, as a number up to `high`, or `auto_length`."""
        if max_length == "auto":
            return self.auto_length
        return checks.count("max_length", max_length, high=high)

    @property
    def n_deep_rules(self) -> int:
        return len(self.rules.deep_rules)

    def deep_rules(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows (a, b, c), and weights in proportion to their chances given a."""
        return self.rules.deep_rules, self.rules.deep_probabilities

    def log_words(self, tags: np.ndarray) -> np.ndarray:
        """[i, B]: the log-weight of word B under `tags[i]`."""
        return log(self.rules.O[tags].toarray())

    def cut(self, nodes: np.ndarray) -> np.ndarray | None:
        """The `Forest.cut` of trees with these symbols."""
        return None

    # Sampling

    def sample(self, n: int, max_length: int, rng: np.random.Generator) -> Forest:
        """n sentences of up to `max_length` words."""
        from ..sampling import growing

        return growing.sparse(self.rules, n, max_length, rng)

    def sample_of_length(self, n: int, length: int, rng: np.random.Generator) -> Forest:
        from ..sampling import one_length

        return one_length.sparse(self.rules, n, length, rng)

    # Parsing

    def parser_class(self) -> Any:
        """A `Parser` that is made from `rules`, and has a static `check_memory`."""
        from ..parsing.sparse.chain import ChainParser, is_chain
        from ..parsing.sparse.parser import SparseParser

        return ChainParser if is_chain(self.rules) else SparseParser

    def numbers_a_word(self, length: int, to_score: bool) -> int:
        """What the parser holds for each word of a sentence, which sets the size of a batch."""
        return int((length + 1) * (self.grammar.N + 2))

    def posterior_size(self, lengths: np.ndarray) -> int:
        """The numbers that a posterior keeps of such sentences."""
        return int(2 * lengths.sum() * np.count_nonzero(self.grammar.p_by_symbol))

    def offspring(self) -> Any:
        """A sparse array [a, b]: the mean number of children b of symbol a."""
        from ..parsing.branching import slopes

        return slopes(self.rules, np.ones(self.grammar.N))

    def conditioned_on_ending(self) -> AnyGrammar | None:
        """The grammar of those trees that end, or None if they all do."""
        from ..parsing.branching import conditioned

        return conditioned(self.grammar)

    # Counting

    def inside_by_length(self, max_length: int) -> np.ndarray:
        """Z[l, a]: the chance that symbol a yields exactly l words."""
        from ..exact import sparse

        return sparse.by_length(self.rules, max_length).T

    def length_probabilities(self, max_length: int) -> np.ndarray:
        return self.inside_by_length(max_length)[:, 0].copy()

    def usage(self, max_length: int | None) -> Usage:
        from ..exact import sparse

        return sparse.usage(self.rules, max_length)

    def word_pairs(self, distance: int) -> np.ndarray:
        """[B, C]: how often a sentence has word B, and word C `distance` places later."""
        from ..exact import pairs

        return pairs.word_pairs(self.rules, distance, pairs.sparse_sides)
