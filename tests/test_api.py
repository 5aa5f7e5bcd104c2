"""The public names. Each is kept for good, so add one here only on purpose, and remove none."""

import doctest
import inspect
import re
import tomllib
from functools import cached_property
from importlib import import_module, metadata
from importlib.resources import files

import matplotlib.pyplot as plt
import numpy as np
import pytest

import rlmlib as rlm

PUBLIC = {
    "rlmlib": """
        Corpus Ensemble Forest Grammar LazyGrammar ReadWarning Results SweepError Tree
        best_parse bias binder claims clustering cohorts data_path deep_entropy deep_order degrees
        distinct_rules exact expected_counts learning literal log_probability moments
        mutual_information
        order_agreement place block_entropy next_word surprisal to_tokens
        SparseGrammar Hierarchy fixed_depth random_hierarchy from_nltk to_nltk
        plot rank_frequency read_corpus read_grammar read_table
        row_coincidence rule_entropy saddle_point sample scaling shuffle side_consistency subsample
        surface_entropy surface_order sweep symbol_moments tag_counts tag_given_word_entropy
        tails theory to_networkx word_coincidence word_given_tag_entropy word_moments
        write_grammar write_table
        Posterior from_tokens perplexity posterior sample_levels bracket_f1 read_trees
    """,
    "rlmlib.bias": """
        effective_temperature power_law staggered zipfian
    """,
    "rlmlib.claims": """
        headlines judge show verdicts
    """,
    "rlmlib.cohorts": """
        Child changes measure monthly read speakers beyond_controls childhood compare_sets
        first_and_later group_childhood growth of_the_book pair_sets
    """,
    "rlmlib.exact": """
        MAX_LENGTH deep_order length_distribution length_probabilities mean_length
        mutual_information pair_distribution rule_counts
        rule_entropy surface_entropy surface_order symbol_distribution symbols_from_children
        tag_distribution tag_given_word_entropy word_distribution word_given_tag_entropy
    """,
    "rlmlib.learning": """
        align em fit from_tags from_trees gradient gradient_flow loss
    """,
    "rlmlib.literal": """
        MAX_LENGTH log_partition sample
    """,
    "rlmlib.scaling": """
        Collapse average bootstrap collapse_quality crossing fit_collapse jackknife share time_to
        Critical fit_critical
    """,
    "rlmlib.tails": """
        exponent histogram rivals
    """,
    "rlmlib.theory": """
        heterogeneity limit_coincidence limit_decay limit_entropy matching_temperature
        replica_symmetric_entropy spread
    """,
    "rlmlib.plot": """
        LABELS MARKERS collapse colours curves graph
        heatmap literal panels spans theory tree use_style
    """,
}


def public():
    for module, names in PUBLIC.items():
        for name in names.split():
            value = getattr(import_module(module), name)
            if callable(value) or inspect.ismodule(value):
                yield f"{module}.{name}", value
            for member, part in vars(value).items() if inspect.isclass(value) else []:
                kinds = property | cached_property | classmethod | staticmethod
                if member[0] != "_" and (inspect.isfunction(part) or isinstance(part, kinds)):
                    yield f"{module}.{name}.{member}", getattr(value, member)


@pytest.mark.parametrize("module", PUBLIC)
def test_the_public_names(module):
    assert sorted(import_module(module).__all__) == sorted(PUBLIC[module].split())


def test_the_reference_lists_every_public_name_once():
    jobs = tomllib.loads((files("rlmlib") / "book/site/reference.toml").read_text("utf-8"))["job"]
    listed = [f"rlmlib.{name}" for job in jobs for name in job["names"]]
    names = {f"{module}.{name}" for module in PUBLIC for name in PUBLIC[module].split()}
    assert sorted(listed) == sorted(names - set(PUBLIC))


def test_every_public_name_has_a_docstring():
    assert [name for name, value in public() if not value.__doc__] == []


def test_every_docstring_opens_with_a_summary_of_one_line():
    """The reference's tables show it, up to its first full stop, even that of "Eq."."""
    summaries = {name: inspect.getdoc(value).split("\n\n")[0] for name, value in public()}
    listed = [name for name in summaries if name not in PUBLIC]
    assert [name for name in listed if re.search(r"\n|Eqs?\. ", summaries[name])] == []


@pytest.mark.parametrize("name", [name for name, value in public() if ">>>" in str(value.__doc__)])
def test_the_example_runs(name):
    text = inspect.getdoc(dict(public())[name])
    example = doctest.DocTestParser().get_doctest(text, {"np": np, "rlm": rlm}, name, None, None)
    failed = doctest.DocTestRunner().run(example).failed
    plt.close("all")
    assert not failed


def test_the_version_is_the_installed_one():
    assert rlm.__version__ == metadata.version("rlmlib")
