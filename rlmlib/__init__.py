"""The Random Language Model: draw grammars, sample text, and measure both. See README.md here."""

from importlib import import_module
from types import ModuleType

from . import bias, exact, learning, literal, scaling, tails, theory
from .corpus import Corpus
from .ensemble import Ensemble
from .forest import Forest, Tree
from .grammar import Grammar
from .lazy import LazyGrammar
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
from .parsing.inside import best_parse, expected_counts, log_probability
from .parsing.saddle import saddle_point, tag_counts
from .readers import read_corpus
from .readers.pcfg import read_grammar, write_grammar
from .readers.source import ReadWarning
from .results import Results, data_path, read_table, write_table
from .sampling import sample
from .sweeps import SweepError, sweep


def __getattr__(name: str) -> ModuleType:
    if name == "plot":  # Matplotlib is slow to import, and workers do not need it.
        return import_module(".plot", __name__)
    raise AttributeError(f"module 'rlmlib' has no attribute {name!r}")
