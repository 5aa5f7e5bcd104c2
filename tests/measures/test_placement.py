from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import ALPHA, corpus_of, pvalue

import rlmlib as rlm
from rlmlib.measures.simulated import _tree_shapes

SMALL = {"n_words": 400, "n_texts": 2500, "rng": 0}


def ensemble(x_d, x_s, N=20, T=300):
    return rlm.Ensemble(N, T, x_d / np.log(N), x_s / np.log(T), p=0.6)


def covered(found, name, truth):
    return ((found[f"{name}_low"] <= truth) & (truth <= found[f"{name}_high"])).mean()


@pytest.mark.parametrize("x", [0.02, 0.3, 5])
def test_nine_intervals_in_ten_hold_the_temperature_of_a_grammar(x):
    found = pd.DataFrame(rlm.place(ensemble(x, 2 * x, N=12).draw(seed)) for seed in range(200))
    for name, truth in [("x_d", x), ("x_s", 2 * x)]:
        assert 0.78 < covered(found, name, truth) < 0.98
        assert covered(found, name, 4 * truth) < 0.3


def test_the_temperatures_of_model_text_are_recovered():
    def placed(x_d, x_s):
        texts = (rlm.sample(ensemble(x_d, x_s).draw(seed), 400, rng=seed) for seed in range(30))
        return pd.DataFrame(rlm.place(text, **SMALL) for text in texts)

    cold, noise, hot = placed(0.01, 0.05), placed(3, 0.05), placed(0.01, 2)
    assert covered(cold, "x_d", 0.01) > 0.7 > 0.2 > covered(cold, "x_d", 3)
    assert covered(noise, "x_d", 3) > 0.7 > 0.2 > covered(noise, "x_d", 0.01)
    assert covered(cold, "x_s", 0.05) > 0.7 > 0.2 > covered(cold, "x_s", 2)
    assert covered(hot, "x_s", 2) > 0.7 > 0.2 > covered(hot, "x_s", 0.05)
    assert covered(hot, "T", 300) > 0.7 > 0.2 > covered(hot, "T", 50_000)
    assert (cold.fit > 0.01).mean() > 0.8


def test_a_text_that_the_model_could_not_speak_does_not_fit():
    chant = corpus_of(*[f"a{i} b{i} c{i} d{i}" for i in range(50)] * 2)
    assert rlm.place(chant, **SMALL)["fit"] < 0.01
    assert np.isfinite(list(rlm.place(corpus_of(*["a"] * 400), **SMALL).values())).all()


def test_model_texts_take_each_tree_of_a_length_equally_often():
    shapes = _tree_shapes(np.full(5000, 5), np.arange(1, 5, dtype=np.uint64)).reshape(-1, 9)
    trees = list(map(bytes, shapes))
    assert len(Counter(trees)) == 14
    assert pvalue(trees, dict.fromkeys(trees, 1)) > ALPHA


def test_what_cannot_be_placed():
    with pytest.raises(ValueError, match="at least 200 words"):
        rlm.place(corpus_of("a b"))
    with pytest.raises(ValueError, match="stored grammar"):
        rlm.place(ensemble(1, 1).draw_lazy(1))
    assert np.isnan(rlm.place(rlm.Grammar([[[1]]], [[0.5, 0.5]]))["x_d"])


def test_zipfs_law_does_not_make_a_hot_lexicon_cold():
    def placed(x):
        biased = replace(ensemble(x, x), bias=rlm.bias.power_law(300))
        texts = (rlm.sample(biased.draw(seed), 400, rng=seed) for seed in range(15))
        return pd.DataFrame(rlm.place(text, **SMALL) for text in texts).median()

    hot, cold = placed(10), placed(0.05)
    assert min(hot.x_s, 1) > cold.x_s_high and hot.x_s_high > 3
    assert hot.alpha_low < 1 < hot.alpha_high
