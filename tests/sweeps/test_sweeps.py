import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import metadata

import numpy as np
import pandas as pd
import processes
import pytest
import scipy.io

import rlmlib as rlm
from rlmlib.sweeps import trust

GRID = {"N": [2, 3], "eps": [1, 0.1]}


def measure(N, eps, rng):
    text = rlm.sample(rlm.Ensemble(N, 9, eps, eps).draw(rng), 20, rng=rng)
    return {"H": rlm.surface_entropy(text), "lengths": text.lengths}


@pytest.fixture
def calls(monkeypatch):
    """The rows that sweeps compute. They are counted outside `measure`, which the cache reads."""
    rows, run = [], rlm.sweeps._run
    monkeypatch.setattr(rlm.sweeps, "_run", lambda *given: rows.append(given[-1]) or run(*given))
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
    def probe(rng):
        return {"y": rlm.bias.power_law(2)[1]}

    run = partial(rlm.sweep, probe, {}, 3, cache=tmp_path)
    run()
    with monkeypatch.context() as patch:
        patch.setattr(
            sys.modules["rlmlib.sweeps.fingerprint"], "_environment", lambda: b"another version"
        )
        run()
        assert len(calls) == 3 + 3
    monkeypatch.setattr(rlm.bias, "power_law", lambda T: [0, 5])
    assert run().y[0] == 5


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


READERS = {
    "scipy.io.loadmat(name + '.mat')['a'].item()": lambda p, v: scipy.io.savemat(
        f"{p}.mat", {"a": v}
    ),
    "scipy.io.mmread(name + '.mtx').item()": lambda p, v: scipy.io.mmwrite(f"{p}.mtx", [[v]]),
    "np.load(name + '.npy').item()": lambda p, v: np.save(p, v),
    "np.fromfile(name).item()": lambda p, v: np.array(v, float).tofile(p),
    "pd.read_csv(name).a[0]": lambda p, v: p.write_text(f"a\n{v}"),
    "int(open(name).read())": lambda p, v: p.write_text(str(v)),
    "os.path.getsize(name)": lambda p, v: p.write_text("x" * v),
    "len(rlm.read_corpus(name + '.txt'))": lambda p, v: p.with_suffix(".txt").write_text("a\n" * v),
    "remembered(name)": lambda p, v: np.save(p, v),
}
READING = """
import functools, os, scipy, numpy as np, pandas as pd, rlmlib as rlm
remembered = functools.cache(lambda name: np.load(name + ".npy").item())
def measure(x, rng):
    name = f"{{folder}}/{{x}}"
    return {{"y": {} if x < 3 else 0}}
"""


@pytest.mark.parametrize("reader", READERS)
def test_a_file_that_changes_gives_new_rows_however_it_is_read(reader, tmp_path):
    """The last point reads nothing, so recomputing one row would not show the change."""
    for values in [[1, 2, 3], [1, 7, 3]]:
        exec(READING.format(reader), cells := {"__name__": "__main__", "folder": str(tmp_path)})
        for x, value in enumerate(values):
            READERS[reader](tmp_path / str(x), value)
            cells["measure"](x, None)
        with pytest.warns(UserWarning, match="Not using the cache"):
            table = rlm.sweep(cells["measure"], {"x": range(4)}, 2, cache=tmp_path / "cache")
        assert table.y.tolist()[::2] == [*values, 0]
    assert not list(tmp_path.glob("cache/*/*"))


@pytest.mark.parametrize("factor, computed", [(1 + 1e-14, 1), (1.001, 6)])
@pytest.mark.filterwarnings("ignore:Discarding")
def test_another_processors_rounding_keeps_the_cache(factor, computed, tmp_path, monkeypatch):
    def rounded(*given):
        row, records, opened = run(*given)
        rows.append(row)
        return (
            row,
            [each | {k: each[k] * factor for k in ["y", "strided"]} for each in records],
            opened,
        )

    rows, run = [], rlm.sweeps._run
    rlm.sweep(noise, {"x": [1, 2]}, 3, cache=tmp_path)
    monkeypatch.setattr(rlm.sweeps, "_run", rounded)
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
        return sum(file.stat().st_size for file in tmp_path.glob("cache/*/*"))

    for blow in [signal.SIGINT, signal.SIGKILL]:
        enough = saved() + 800
        victim = processes.start(f"{SCRIPT}run('cache')", tmp_path)
        while saved() < enough and victim.is_alive():
            time.sleep(0.01)
        os.kill(victim.pid, blow)
        assert processes.exit_status(victim) != 0

    def resume(_):
        exec(SCRIPT, here := {"__name__": "__main__"})
        return here["run"](tmp_path / "cache", 8), measures.count(here["slow"])

    measures, run = [], rlm.sweeps._run
    monkeypatch.setattr(rlm.sweeps, "_run", lambda *given: measures.append(given[0]) or run(*given))
    with ThreadPoolExecutor(2) as threads:
        (first, second), computed = zip(*threads.map(resume, range(2)))
    assert first.y.equals(second.y) and first.y.nunique() == 80
    assert 1 < max(computed) <= 65  # Each interrupted run has spared them about ten rows.


def test_with_digits_the_last_bit_of_a_grid_value_does_not_change_the_seed():
    def draws(x, **options):
        return rlm.sweep(lambda x, rng: {"u": rng.random()}, {"x": [x]}, 1, **options).u[0]

    x, neighbour = 10**-1.25, np.nextafter(10**-1.25, 1)
    assert draws(x) != draws(neighbour)
    assert draws(x, digits=12) == draws(neighbour, digits=12) != draws(1.001 * x, digits=12)


def test_looking_for_a_package_is_not_reading_a_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "python.zip")  # Python's own path lists such a file.
    (data := tmp_path / "data").touch()
    with trust.watching() as opened:
        metadata.version("numpy")
        data.read_bytes()
    assert opened == [str(data)]
