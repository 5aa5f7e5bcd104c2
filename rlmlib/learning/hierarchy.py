"""A step of expectation-maximisation that keeps a hierarchy's classes and levels."""

import numpy as np
from scipy.special import xlogy

from ..corpus import Corpus
from ..hierarchy import Hierarchy, from_listings
from ..layers import Layer, Listing, distinct
from ..numbering import longest
from ..parsing.batches import batches
from ..parsing.hierarchy.parser import HierarchyParser


def em_step(tree: Hierarchy, corpus: Corpus, pseudocount: float) -> tuple[float, Hierarchy]:
    """The objective of `em` for this hierarchy, and the next one. No rule or class is gained."""
    HierarchyParser.check_memory("Learning", tree, longest(corpus), 4)
    parser = HierarchyParser(tree)
    likelihood, roots, uses = parser.level_counts(batches(tree, corpus))
    if likelihood == -np.inf:
        return likelihood, tree
    layers, live = parser.layers.each, tree.classes > 0
    laws = [tree.classes[live], *(layer.chances for layer in layers)]
    prior = sum(xlogy(pseudocount, law).sum() for law in laws)
    classes = (roots + pseudocount) * live
    listings = [_in_proportion(layer, n + pseudocount) for layer, n in zip(layers, uses)]
    following = from_listings(listings, classes / classes.sum(), tree.vocabulary, tree.symbols)
    return likelihood + prior, following


def _in_proportion(layer: Layer, tallies: np.ndarray) -> Listing:
    """A parent that was never used stays as it was. The repeats of a rule keep their shares."""
    parents = layer.rules[:, 0]
    totals = np.bincount(parents, tallies)[parents]
    chances = np.divide(tallies, totals, out=layer.chances.copy(), where=totals > 0)
    rows, old = layer.listing
    live, which, new = old > 0, distinct(rows, old)[2], np.zeros(len(old))
    new[live] = chances[which] * (old[live] / np.bincount(which, old[live])[which])
    return rows, new
