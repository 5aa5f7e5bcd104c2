# The public names. Editors and mypy read them here, and so does `__init__.py`.

from . import (
    bias as bias,
    claims as claims,
    cohorts as cohorts,
    exact as exact,
    learning as learning,
    literal as literal,
    plot as plot,
    scaling as scaling,
    tails as tails,
    theory as theory,
)
from .book.results import Results as Results
from .book.tables import (
    data_path as data_path,
    read_table as read_table,
    write_table as write_table,
)
from .corpus import Corpus as Corpus
from .ensemble import Ensemble as Ensemble
from .exact.blocks import block_entropy as block_entropy
from .forest import Forest as Forest, Tree as Tree
from .grammar import Grammar as Grammar
from .hierarchy import Hierarchy as Hierarchy
from .lazy import LazyGrammar as LazyGrammar
from .measures.agreement import (
    order_agreement as order_agreement,
    side_consistency as side_consistency,
)
from .measures.brackets import bracket_f1 as bracket_f1
from .measures.controls import shuffle as shuffle, subsample as subsample
from .measures.graphs import (
    clustering as clustering,
    degrees as degrees,
    to_networkx as to_networkx,
)
from .measures.observables import (
    binder as binder,
    deep_entropy as deep_entropy,
    deep_order as deep_order,
    distinct_rules as distinct_rules,
    moments as moments,
    mutual_information as mutual_information,
    rank_frequency as rank_frequency,
    row_coincidence as row_coincidence,
    rule_entropy as rule_entropy,
    surface_entropy as surface_entropy,
    surface_order as surface_order,
    symbol_moments as symbol_moments,
    tag_given_word_entropy as tag_given_word_entropy,
    word_coincidence as word_coincidence,
    word_given_tag_entropy as word_given_tag_entropy,
    word_moments as word_moments,
)
from .measures.placement import place as place
from .measures.tags import tag_counts as tag_counts
from .parsing.inside import (
    best_parse as best_parse,
    expected_counts as expected_counts,
    log_probability as log_probability,
    perplexity as perplexity,
)
from .parsing.next_word import next_word as next_word, surprisal as surprisal
from .parsing.posterior import Posterior as Posterior, posterior as posterior
from .parsing.saddle import saddle_point as saddle_point
from .random_hierarchies import fixed_depth as fixed_depth, random_hierarchy as random_hierarchy
from .readers import read_corpus as read_corpus
from .readers.nltk_grammar import from_nltk as from_nltk, to_nltk as to_nltk
from .readers.pcfg import read_grammar as read_grammar
from .readers.pcfg_writer import write_grammar as write_grammar
from .readers.source import ReadWarning as ReadWarning
from .readers.trees import read_trees as read_trees
from .sampling import sample as sample
from .sampling.hierarchy import sample_levels as sample_levels
from .sparse import SparseGrammar as SparseGrammar
from .sweeps.cluster import SweepError as SweepError
from .sweeps.sweeping import sweep as sweep
from .tokens import from_tokens as from_tokens, to_tokens as to_tokens

__version__: str
