"""The Random Language Model: draw grammars, sample text, and measure both. See README.md here."""

from importlib import import_module
from types import ModuleType

from . import bias, claims, cohorts, exact, learning, literal, scaling, tails, theory
from .book.results import Results
from .book.tables import data_path, read_table, write_table
from .corpus import Corpus
from .ensemble import Ensemble
from .exact.blocks import block_entropy
from .forest import Forest, Tree
from .grammar import Grammar
from .hierarchy import Hierarchy
from .lazy import LazyGrammar
from .measures.agreement import order_agreement, side_consistency
from .measures.controls import shuffle, subsample
from .measures.graphs import clustering, degrees, to_networkx
from .measures.observables import (
    binder,
    deep_entropy,
    deep_order,
    distinct_rules,
    moments,
    mutual_information,
    rank_frequency,
    row_coincidence,
    rule_entropy,
    surface_entropy,
    surface_order,
    symbol_moments,
    tag_given_word_entropy,
    word_coincidence,
    word_given_tag_entropy,
    word_moments,
)
from .measures.placement import place
from .parsing.inside import best_parse, expected_counts, log_probability, perplexity
from .parsing.next_word import next_word, surprisal
from .parsing.posterior import Posterior, posterior
from .parsing.saddle import saddle_point, tag_counts
from .random_hierarchies import fixed_depth, random_hierarchy
from .readers import read_corpus
from .readers.nltk_grammar import from_nltk, to_nltk
from .readers.pcfg import read_grammar, write_grammar
from .readers.source import ReadWarning
from .sampling import sample
from .sampling.levels import sample_levels
from .sparse import SparseGrammar
from .sweeps import SweepError, sweep
from .tokens import from_tokens, to_tokens

__version__ = "0.5.0"
__all__ = [
    "Corpus",
    "Ensemble",
    "Forest",
    "Grammar",
    "Hierarchy",
    "LazyGrammar",
    "Posterior",
    "ReadWarning",
    "Results",
    "SparseGrammar",
    "SweepError",
    "Tree",
    "best_parse",
    "bias",
    "binder",
    "block_entropy",
    "claims",
    "clustering",
    "cohorts",
    "data_path",
    "deep_entropy",
    "deep_order",
    "degrees",
    "distinct_rules",
    "exact",
    "expected_counts",
    "fixed_depth",
    "from_nltk",
    "from_tokens",
    "learning",
    "literal",
    "log_probability",
    "moments",
    "mutual_information",
    "next_word",
    "order_agreement",
    "perplexity",
    "place",
    "plot",
    "posterior",
    "random_hierarchy",
    "rank_frequency",
    "read_corpus",
    "read_grammar",
    "read_table",
    "row_coincidence",
    "rule_entropy",
    "saddle_point",
    "sample",
    "sample_levels",
    "scaling",
    "shuffle",
    "side_consistency",
    "subsample",
    "surface_entropy",
    "surface_order",
    "surprisal",
    "sweep",
    "symbol_moments",
    "tag_counts",
    "tag_given_word_entropy",
    "tails",
    "theory",
    "to_networkx",
    "to_nltk",
    "to_tokens",
    "word_coincidence",
    "word_given_tag_entropy",
    "word_moments",
    "write_grammar",
    "write_table",
]


def __getattr__(name: str) -> ModuleType:
    if name == "plot":  # Matplotlib is slow to import, and workers do not need it.
        return import_module(".plot", __name__)
    raise AttributeError(f"module 'rlmlib' has no attribute {name!r}")
