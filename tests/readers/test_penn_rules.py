"""Rules that were counted from a real treebank, and written weight first."""

import zipfile
from collections import Counter

import nltk
import numpy as np
import pytest

import rlmlib as rlm


def test_they_read_back_whole(corpora, write):
    sample = corpora / "treebanks/penn-sample"
    zipped = sample.with_suffix(".zip")
    folder = (zipfile.Path(zipped) if zipped.exists() else sample) / "combined"
    files = sorted((file for file in folder.iterdir() if file.name.endswith(".mrg")), key=str)
    text = " ".join(file.read_text("utf-8") for file in files[:40])
    trees = [nltk.Tree("ROOT", list(tree)) for tree in nltk.Tree.fromstring(f"(FILE {text})")]
    rules = [rule for tree in trees for rule in tree.productions()]
    lines = (f"{n} {r.lhs()} -> {' '.join(map(str, r.rhs()))}" for r, n in Counter(rules).items())
    grammar = rlm.read_grammar(write("penn.gr", "\n".join(lines)), sparse=True)
    assert set(grammar.vocabulary) == {word for tree in trees for word in tree.leaves()}
    twin = rlm.from_nltk(nltk.induce_pcfg(nltk.Nonterminal("ROOT"), rules))
    short = rlm.Corpus.from_sentences([t.leaves() for t in trees if len(t.leaves()) < 10])
    logs = rlm.log_probability(grammar, short)
    assert np.isfinite(logs).all() and logs == pytest.approx(rlm.log_probability(twin, short))
