"""Exact values for one stored or sparse grammar: what an endless sample of it would give.

`max_length` is the sampler's, here at most 5,000. Its default, "auto", is 1,000, or the length of a
hierarchy if that is more. It may be None, for no cut-off, except in the two functions that give one
entry for each length. Entropies are in nats.
"""

from .usage import MAX_LENGTH as _MAX_LENGTH
from .values import (
    deep_order,
    length_distribution,
    length_probabilities,
    mean_length,
    mutual_information,
    pair_distribution,
    rule_counts,
    rule_entropy,
    surface_entropy,
    surface_order,
    symbol_distribution,
    symbols_from_children,
    tag_distribution,
    tag_given_word_entropy,
    word_distribution,
    word_given_tag_entropy,
)

__all__ = [
    "MAX_LENGTH",
    "deep_order",
    "length_distribution",
    "length_probabilities",
    "mean_length",
    "mutual_information",
    "pair_distribution",
    "rule_counts",
    "rule_entropy",
    "surface_entropy",
    "surface_order",
    "symbol_distribution",
    "symbols_from_children",
    "tag_distribution",
    "tag_given_word_entropy",
    "word_distribution",
    "word_given_tag_entropy",
]

MAX_LENGTH = _MAX_LENGTH  # Sphinx reads a constant's docstring only where it is assigned.
"""The greatest `max_length` that the functions of `exact` take is 5,000 words."""
