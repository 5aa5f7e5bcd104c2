import copy
import os
import pickle
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import processes
import pytest

import rlmlib as rlm
from rlmlib.book import outputs
from rlmlib.sweeps import sweeping

GRID = {"N": [2, 3], "eps": [1, 0.1]}


def measure(N, eps, rng):
    text = rlm.sample(rlm.Ensemble(N, 9, eps, eps).draw(rng), 20, rng=rng)
    return {"H": rlm.surface_entropy(text), "lengths": text.lengths}


@pytest.fixture
def calls(monkeypatch):
    """The rows that sweeps compute. They are counted outside `measure`, which the cache reads."""
    rows, run = [], sweeping._run
    monkeypatch.setattr(sweeping, "_run", lambda *given: rows.append(given[-1]) or run(*given))
    return rows


def noise(x, rng):
    return {"y": rng.random(), "nan": np.nan, "strided": np.ones((4, 4))[::2].T, "set": {"a", "b"}}


def test_rows_depend_on_neither_workers_nor_other_points():
    table = rlm.sweep(measure, GRID, 3, seed=1, n_jobs=1)
    assert list(table) == ["N", "eps", "grammar", "H", "lengths"] and table.H.nunique() == 12
    assert table.lengths[0].shape == (20,)
    for options in [{"n_jobs": 3}, {"n_jobs": 2, "processes": True}]:
        pd.testing.assert_frame_equal(rlm.sweep(measure, GRID, 3, seed=1, **options), table)
    other = rlm.sweep(measure, {"eps": np.array([5, 1.0]), "N": [3]}, 4, seed=1)
    assert other.H[4:7].tolist() == table.H[6:9].tolist()
    assert not set(rlm.sweep(measure, GRID, 3, seed=2).H) & set(table.H)


def test_a_measure_may_return_a_table(tmp_path):
    def arrays(n, rng):
        return {"k": np.arange(n), "y": rng.random(n)}

    def frame(n, rng):
        return pd.DataFrame(arrays(n, rng)).set_index("k")

    grid = {"n": [2, 0, 3]}
    expected = rlm.sweep(arrays, grid, 2).explode(["k", "y"]).dropna().infer_objects()
    for _ in ["computed", "cached"]:
        table = rlm.sweep(frame, grid, 2, cache=tmp_path)
        pd.testing.assert_frame_equal(table, expected.reset_index(drop=True))
    with pytest.raises(rlm.SweepError, match="'k'.*already a column"):
        rlm.sweep(lambda k, rng: frame(k, rng), {"k": [1]}, 1)


def test_an_error_names_the_point():
    with pytest.raises(rlm.SweepError, match=r"N=3, eps=-1 \(grammar 0\).*eps_d"):
        rlm.sweep(measure, [{"N": 2, "eps": 1}, {"N": 3, "eps": -1}], 1)
    with pytest.raises(rlm.SweepError, match="dict"):
        rlm.sweep(lambda rng: 1.0, {}, 1)
    with pytest.raises(rlm.SweepError, match="already a column"):
        rlm.sweep(lambda x, rng: {"x": 1}, {"x": [1]}, 1)


@pytest.mark.parametrize(
    "grid", [{"N": 3}, {"N": []}, {"N": "ab"}, {"N": [1, 1.0]}, {"rng": [1]}, 5]
)
def test_a_bad_grid_is_refused(grid):
    with pytest.raises(ValueError, match="grid"):
        rlm.sweep(measure, grid, 1)


@pytest.mark.filterwarnings("error")
def test_the_cache_reuses_whole_rows_and_recomputes_damaged_ones(tmp_path, calls):
    def run(computed, **options):
        calls.clear()
        table = rlm.sweep(noise, {"x": [1, 2]}, 3, cache=tmp_path, **options)
        assert len(calls) == computed
        return table

    first = run(6)
    pd.testing.assert_frame_equal(run(1), first)
    (file,) = tmp_path.glob("*/*")
    whole = file.read_bytes()
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    for damaged, computed, files in [
        (whole[:-5], 2, 2),
        (flipped, 2, 2),
        (b"", 6, 1),
        (bytes(99), 6, 1),
        (b"\xff" * 99, 6, 1),
    ]:
        for other in tmp_path.glob("*/*"):
            other.unlink()
        file.write_bytes(damaged)
        pd.testing.assert_frame_equal(run(computed), first)
        pd.testing.assert_frame_equal(run(files), first)
    assert not set(run(6, seed=1).y) & set(first.y)


NOTEBOOK = """
import functools, numpy as np, helper_module
T = 10
weights = np.arange(3000.0)
settings = {"depth": [1]}
class Model:
    factor = 1
    def value(self): return self.factor * 3
model = Model()
def helper(k=5): return k + T if k else helper()
@functools.cache
def remembered(): return 7
def make(shift): return lambda: shift
shifted = make(11)
def measure(rng):
    import inner_module
    parts = [helper() for _ in "a"] + [weights[1500], settings["depth"][0]]
    parts += [model.value(), remembered(), shifted()]
    return {"y": sum(parts) + helper_module.value() + inner_module.VALUE}
"""


@pytest.mark.parametrize(
    "old, new",
    [("T = 10", "T = 11"), ("3000.0)", "3000.0); weights[1500] = 0"), ("[1]}", "[2]}")]
    + [("factor = 1", "factor = 2"), ("* 3", "* 4"), ("k=5", "k=6"), ("k + T", "k - T")]
    + [("return 7", "return 8"), ("make(11)", "make(12)"), ("sum(parts)", "max(parts)")]
    + [
        ("T = 10", "T = 10; helper_module.BASE = 2"),
        ("T = 10", "T = 10; import inner_module as m; m.VALUE = 2"),
    ],
)
@pytest.mark.filterwarnings("error")  # Each is seen in the code, before any row is recomputed.
def test_the_cache_sees_every_change_that_a_notebook_can_make(
    old, new, write, tmp_path, monkeypatch, calls
):
    write("helper_module.py", "BASE = 1\ndef value(): return BASE")
    write("inner_module.py", "VALUE = 1")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ["helper_module", "inner_module"]:
        monkeypatch.delitem(sys.modules, name, raising=False)

    def run(source):
        exec(source, namespace := {"__name__": "__main__"})
        return rlm.sweep(namespace["measure"], {}, 3, cache=tmp_path / "cache").iloc[0]

    first = run(NOTEBOOK)
    assert run("\n\nunrelated = 1" + NOTEBOOK).y == first.y and len(calls) == 3 + 1
    assert run(NOTEBOOK.replace(old, new)).y != first.y


def test_the_cache_sees_a_changed_library(tmp_path, monkeypatch, calls):
    rlm.sweep(noise, {"x": [1]}, 3, cache=tmp_path)
    monkeypatch.setattr(sweeping, "versions", lambda: "another version")
    rlm.sweep(noise, {"x": [1]}, 3, cache=tmp_path)
    assert len(calls) == 3 + 3


WRAPPED = """
import functools
def logged(function):
    return functools.wraps(function)(lambda *a, **k: function(*a, **k))
def f(x, rng, eps): return {"y": x * eps}
class Experiment:
    def __init__(self, eps): self.eps = eps
    @logged
    def measure(self, x, rng): return f(x, rng, self.eps)
"""


@pytest.mark.parametrize(
    "make",
    ["Experiment(eps).measure", "functools.update_wrapper(functools.partial(f, eps=eps), f)"],
)
def test_the_cache_sees_the_data_of_a_wrapped_function(make, tmp_path):
    exec(WRAPPED, namespace := {"__name__": "__main__"})
    for eps in [0.1, 0.5]:
        table = rlm.sweep(eval(make, namespace, {"eps": eps}), {"x": [1, 0]}, 1, cache=tmp_path)
        assert table.y.tolist() == [eps, 0]


ANYTHING = """
import os, re, threading, pandas as pd
class Settings: pass
settings = Settings()
settings.lock, settings.itself, settings.pattern = threading.Lock(), settings, re.compile("a")
low, frame = 1, pd.DataFrame({"a": [1, 2, 3]})
def measure(x, rng):
    with settings.lock, open(os.devnull):
        return {"y": x * len(frame.query("a >= @low")) * len(settings.pattern.pattern)}
"""


@pytest.mark.filterwarnings("error")
def test_the_cache_takes_any_measure_and_says_what_it_cannot_see(tmp_path, calls, capsys):
    def run(source):
        exec(source, cells := {"__name__": "__main__"})
        return rlm.sweep(cells["measure"], {"x": [1, 0]}, 2, cache=tmp_path).y[0]

    assert run(ANYTHING) == 3 and "cannot see" not in capsys.readouterr().err
    assert run(ANYTHING) == 3 and len(calls) == 4 + 1
    assert "cannot see a changed file" in capsys.readouterr().err
    assert run(ANYTHING + "low = 2") == 2
    assert run(ANYTHING.replace('compile("a")', 'compile("ab")')) == 6


@pytest.mark.parametrize("in_a_run", [False, True])
def test_by_default_a_notebook_never_shows_old_rows(in_a_run, tmp_path):
    """The last point reads nothing, so recomputing one row would not show the change."""
    file = tmp_path / "input"

    def reading(x, rng):
        return {"y": x and int(file.read_text())}

    with outputs.run("full") if in_a_run else nullcontext():
        for value, name in enumerate(["one", "one", "another"]):
            file.write_text(str(value))
            results = rlm.Results(name, {"out": tmp_path / "out", "n_grammars": 2})
            assert results.sweep(reading, {"x": [1, 0]}).y[0] == value
    assert not (tmp_path / "out").exists()


def test_an_audit_takes_its_chapters_rows_only_within_one_run(tmp_path, calls):
    def computed(follower=None):
        calls.clear()
        results = rlm.Results("1_model", {"out": tmp_path, "n_grammars": 3, "_follower": follower})
        results.sweep(noise, {"x": [1, 2]})
        return len(calls)

    audit = rlm.Results("audit", {})
    with outputs.run("full"):
        assert [computed(), computed(audit), computed()] == [6, 1, 6]
    with outputs.run("full"):
        assert computed(audit) == 6


@pytest.mark.parametrize("factor, computed", [(1 + 1e-14, 1), (1.001, 6)])
@pytest.mark.filterwarnings("ignore:Discarding")
def test_another_processors_rounding_keeps_the_cache(factor, computed, tmp_path, monkeypatch):
    def rounded(*given):
        row, records = run(*given)
        rows.append(row)
        return row, [each | {k: each[k] * factor for k in ["y", "strided"]} for each in records]

    rows, run = [], sweeping._run
    rlm.sweep(noise, {"x": [1, 2]}, 3, cache=tmp_path)
    monkeypatch.setattr(sweeping, "_run", rounded)
    rlm.sweep(noise, {"x": [1, 2]}, 3, cache=tmp_path)
    assert len(rows) == computed


def test_rows_of_a_stale_compiled_helper_do_not_outlive_it(tmp_path):
    define = "import numba\n@numba.njit\ndef helper(): return K\n"
    namespace = {"__name__": "__main__", "K": 1}
    exec(define + "def measure(rng): return {'y': helper()}", namespace)
    run = partial(rlm.sweep, namespace["measure"], {}, 3, cache=tmp_path)
    assert set(run().y) == {1}
    namespace["K"] = 2
    assert set(run().y) == {1}  # Numba froze K.
    exec(define, namespace)
    with pytest.warns(UserWarning, match="Discarding"):
        assert set(run().y) == {2}


def test_moving_a_class_down_the_page_keeps_the_seeds_of_its_objects():
    def draw(blank_lines):
        exec("\n" * blank_lines + "class Law: pass", namespace := {"__name__": "__main__"})
        return rlm.sweep(noise, {"x": [namespace["Law"]()]}, 1).y[0]

    assert draw(0) == draw(3)


SCRIPT = """
import time, rlmlib as rlm
def slow(x, rng):
    time.sleep(0.03)
    return {"y": rng.random(), "set": "a" in {"a", "b", "c"}}
def run(cache, n_jobs=2):
    return rlm.sweep(slow, {"x": range(80)}, 1, cache=cache, n_jobs=n_jobs)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_two_runs_at_once_resume_interrupted_ones(tmp_path, monkeypatch):
    def saved():
        return sum(file.read_bytes().count(b"\n") for file in tmp_path.glob("cache/*/*"))

    for blow in [signal.SIGINT, signal.SIGKILL]:
        enough = saved() + 10
        victim = processes.start(f"{SCRIPT}run('cache')", tmp_path)
        while saved() < enough and victim.is_alive():
            time.sleep(0.01)
        os.kill(victim.pid, blow)
        assert processes.exit_status(victim) != 0

    def resume(_):
        exec(SCRIPT, here := {"__name__": "__main__"})
        return here["run"](tmp_path / "cache", 8), measures.count(here["slow"])

    measures, run = [], sweeping._run
    monkeypatch.setattr(sweeping, "_run", lambda *given: measures.append(given[0]) or run(*given))
    with ThreadPoolExecutor(2) as threads:
        (first, second), computed = zip(*threads.map(resume, range(2)))
    assert first.y.equals(second.y) and first.y.nunique() == 80
    assert 1 < max(computed) <= 65  # Each interrupted run has spared them about ten rows.


def draw(x, **options):
    return rlm.sweep(noise, {"x": [x]}, 1, n_jobs=1, progress=False, **options).y[0]


def test_seeds_follow_twelve_digits():
    x, neighbour = 10**-1.25, np.nextafter(10**-1.25, 1)
    assert draw(x, digits=None) != draw(neighbour, digits=None)
    assert draw(x) == draw(neighbour) != draw(1.001 * x)
    assert draw(x) == 0.8609970530661434  # The book's tables rest on these seeds.


def test_equal_values_give_equal_seeds():
    ensemble = rlm.Ensemble(3, 5, 0.3, 1)
    values = [
        (0.3, 0.1 * 3),
        ({"a": 1, "b": [0.3]}, {"b": (0.1 * 3,), "a": 1.0}),
        ({0, 8}, frozenset([8, 0])),
        (ensemble, rlm.Ensemble(3, 5, 0.1 * 3, 1.0)),
    ]
    for rng in [1, 2]:
        tree = rlm.random_hierarchy(4, 2, 2, rng=rng)
        lazy = ensemble.draw_lazy(rng)
        for each in [tree, tree.to_sparse(), ensemble.draw(rng), lazy, rlm.sample(tree, 3, rng=1)]:
            values.append((each, copy.deepcopy(each), pickle.loads(pickle.dumps(each))))
    seeds = [set(map(draw, equal)) for equal in values]
    assert all(len(each) == 1 for each in seeds) and len(set.union(*seeds)) == len(values)


@pytest.mark.parametrize(
    "values",
    [[10, None], [0, 1], [-1, 5], [1, np.inf], ["a", None], [True, False], [1, "a"], [min, max]]
    + [[[1], [1, 2]], [(1, 2), None], [{"a": 1}, {"a": 2}], [np.ones(2), np.zeros(2)]]
    + [[rlm.Ensemble(2, 3, 1, 1), rlm.Ensemble(3, 3, 1, 1)]],
    ids=str,
)
def test_every_value_of_a_grid_can_be_averaged_and_plotted(values):
    grid = {"x": values, "n": [1, 2]}
    runs = rlm.sweep(lambda x, n, rng: {"y": rng.random()}, grid, 3, n_jobs=1, progress=False)
    expected = pytest.approx(sorted(runs.y.to_numpy().reshape(4, 3).mean(axis=1)))
    means = rlm.scaling.average(runs, list(grid))
    assert sorted(means.y) == expected
    assert sorted(rlm.scaling.bootstrap(runs, list(grid), ["y"], np.mean).y) == expected
    for table, x in [(runs, "x"), (runs, "n"), (means, "x"), (means, "n")]:
        ax = rlm.plot.curves(table, x, "y")
        across, up = np.concatenate([curve[0].get_xydata() for curve in ax.containers]).T
        low, high = ax.get_xlim()
        assert len(ax.containers) == 2 and sorted(up) == expected
        assert ((low <= across) & (across <= high)).all()
    cells = rlm.plot.heatmap(runs, "x", "n", "y", "y").collections[0]
    assert sorted(cells.get_array().ravel()) == expected
    assert np.isfinite(cells.get_coordinates()).all()
    plt.close("all")
