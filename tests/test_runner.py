import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import nbformat
import psutil
import pytest

import rlmlib as rlm
from rlmlib.runner import cli, parameters

NOTEBOOK = """
# %% [markdown]
# # A <i>test</i>
#
# Inline $a<b$, for `$5` and [the next](b.ipynb).
#
# $$ x^2 \\tag{7} $$

# %% tags=["parameters"]
eps = 0.1
sizes = [1, 2]  # quick: [7]
n_grammars = 60  # at each point; quick: 2
flag = True
name = None
out = "out"

# %%
print(repr([eps, sizes, n_grammars, flag, name]))

# %%
assert eps < 100, "too hot"
"""


@pytest.fixture
def run(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    write("a.py", NOTEBOOK)
    return lambda *arguments: cli.main(["run", *arguments])


def printed(path):
    return "".join(
        o.get("text", "") for c in nbformat.read(path, 4).cells for o in c.get("outputs", [])
    )


def test_values_are_typed_like_their_defaults_and_beat_quick(run, tmp_path):
    given = [
        "-p",
        "eps",
        "-1e-3",
        "-p",
        "n_grammars",
        "1e3",
        "-p",
        "flag",
        "false",
        "-p",
        "name",
        "007",
    ]
    assert run("--quick", *given, "a.py") == 0
    assert printed(tmp_path / "out/a.ipynb") == "[-0.001, [7], 1000, False, '007']\n"


@pytest.mark.parametrize(
    "text, default, value",
    [
        ("[10, 20]", [1], [10, 20]),
        ("[1,1e-3]", [0.5], [1.0, 0.001]),
        ("inf", 1.0, float("inf")),
        ("3", 0.5, 3.0),
        ("none", None, None),
        ("2024", None, "2024"),
        ("{1: (2,)}", None, {1: (2,)}),
        ("(3, 4)", (1, 2), (3, 4)),
        ("[]", [1], []),
        ("[[1, 2], [3]]", [[0]], [[1, 2], [3]]),
        ("('a', 2)", ("b", 1), ("a", 2)),
        ("['a, b', 'c']", ["x"], ["a, b", "c"]),
        ("[MOT, FAT]", ["x"], ["MOT", "FAT"]),
        ("some/file", ..., "some/file"),
    ],
)
def test_typed_values(text, default, value):
    assert repr(parameters.typed("x", text, default)) == repr(value)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["a.py", "-p", "n_gramars", "3"], "nearest is n_grammars"),
        (["a.py", "-p", "n_grammars", "2.5"], "n_grammars must be a whole number"),
        (["a.py", "-p", "sizes", "[1,x]"], "sizes must be a list"),
        (["a.py", "-p", "flag", "maybe"], "flag must be true or false"),
        (["a.py", "3_bais"], "nearest is 3_bias"),
        (["a.py", "--quick", "--refresh"], "--refresh"),
        (["a.py", "--out", "."], "--out"),
    ],
)
def test_a_bad_request_stops_before_any_work(arguments, message, run, capsys, tmp_path):
    assert run(*arguments) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.rglob("*.ipynb"))


def test_a_failed_cell_keeps_the_partial_notebook(run, capsys, tmp_path):
    assert run("a.py", "-p", "eps", "200") == 1
    assert "too hot" in capsys.readouterr().err and "[200.0," in printed(tmp_path / "out/a.ipynb")


def test_a_users_own_kernel_is_not_picked_up(write, tmp_path):
    write("a.py", NOTEBOOK)
    write(
        "jupyter/kernels/python3/kernel.json",
        json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}),
    )
    command = [
        sys.executable,
        "-c",
        "from rlmlib.runner.cli import main; exit(main(['run', 'a.py']))",
    ]
    environment = os.environ | {"JUPYTER_PATH": str(tmp_path / "jupyter")}
    assert subprocess.run(command, cwd=tmp_path, env=environment).returncode == 0


def test_pages_are_linked_and_need_no_network(run, write, tmp_path):
    write("b.py", NOTEBOOK)
    assert run("a.py", "b.py", "--html") == 0
    page = (tmp_path / "out/html/a.html").read_text(encoding="utf-8")
    assert page.count("<math") == 2 and "(7)" in page and "<code>$5</code>" in page
    assert page.count('href="b.html"') == 2 and "<script" not in page
    assert 'href="a.html"' in (tmp_path / "out/html/index.html").read_text()


def test_refresh_writes_a_clean_twin(run, write, tmp_path):
    write("book/notebooks/c.py", NOTEBOOK)
    (tmp_path / "book/data").mkdir()
    assert run("book/notebooks/c.py", "--refresh") == 0
    twin = tmp_path / "book/notebooks/c.ipynb"
    assert "[0.1, [1, 2]" in printed(twin) and "papermill" not in twin.read_text()


TABLES = """
# %%
import os, pandas as pd, rlmlib as rlm
rlm.Results("c", {}).table("mine", pd.DataFrame({"a": ["full"]}))
del os.environ["RLMLIB_RUN_KIND"]  # From here on, as another run that shares the folder.
for name in ["mine", "theirs"]:
    rlm.Results("d", {}).table(name, pd.DataFrame({"a": ["quick"]}))
"""


def test_refresh_takes_only_its_own_tables_and_all_or_none(run, write, tmp_path, monkeypatch):
    def fill(file, target):
        if target.suffix == ".ipynb":
            target.write_text("{")
            raise OSError("No space left on device")
        target.write_bytes(file.read_bytes())

    write("book/notebooks/c.py", TABLES)
    old = [write("book/data/mine.csv", "old"), write("book/notebooks/c.ipynb", "old")]
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", fill)
        assert run("book/notebooks/c.py", "--refresh") == 2
    assert [file.read_text() for file in old] == ["old", "old"]
    assert run("book/notebooks/c.py", "--refresh") == 0
    assert sorted(os.listdir(tmp_path / "book/data")) == ["mine.csv", "mine.json"]
    assert rlm.read_table(old[0]).a.tolist() == ["full"]


def test_a_quick_run_marks_its_tables(run, write, tmp_path):
    write("c.py", TABLES.partition("del ")[0])
    assert run("c.py", "--quick") == 0
    assert rlm.read_table(tmp_path / "out/tables/mine.csv").attrs["trial"]


LITERALS = """
# %% tags=["parameters"]
# %time pass
window = (2, 50)  # quick: (2, 5)
sizes = {10: 200}  # quick: {10: 2, (1, 2): {b"x"}}
low, high = 0, 1  # not quick: it takes a while
limit: int | None = None
top = [1.0]
out = "out"

# %%
print(repr([window, sizes, low, high, limit, top, out]))
"""


def test_any_literal_and_any_folder_reach_the_notebook(run, write, tmp_path):
    write("b.py", LITERALS)
    out = "it's {x} [1] é"
    given = "-p low 2j -p limit 5 -p top [inf]".split()
    assert run("b.py", "--quick", *given, "--out", out) == 0
    expected = [(2, 5), {10: 2, (1, 2): {b"x"}}, 2j, 1, 5, [float("inf")], out]
    assert printed(tmp_path / out / "b.ipynb").splitlines()[-1] == repr(expected)


def test_an_early_exit_is_a_success_and_a_dead_kernel_keeps_what_ran(run, write, tmp_path):
    cells = "# %%\nimport os, sys; print('ran')\n\n# %%\n{}\n\n# %%\nprint('too far')"
    write("0.py", cells.format("sys.exit(0)"))
    write("1.py", cells.format("os._exit(1)"))
    assert run("0.py", "a.py") == 0 and printed(tmp_path / "out/a.ipynb")
    assert run("1.py") == 1 and printed(tmp_path / "out/1.ipynb") == "ran\n"
    assert "too far" not in printed(tmp_path / "out/0.ipynb")


def test_an_old_format_and_another_language_run(run, write, tmp_path, monkeypatch, capsys):
    sheet = nbformat.v3.new_worksheet(cells=[nbformat.v3.new_code_cell("print(3)")])
    write("old.ipynb", nbformat.writes(nbformat.v3.new_notebook(worksheets=[sheet]), 3))
    spec = {"name": "other", "display_name": "Other", "language": "other"}
    cell = nbformat.v4.new_code_cell("import os; print(os.environ['WHO'])")
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": spec})
    write("other.ipynb", nbformat.writes(notebook))
    assert run("other.ipynb") == 1 and "No such kernel named other" in capsys.readouterr().err
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    write("kernels/other/kernel.json", json.dumps(spec | {"argv": argv, "env": {"WHO": "other"}}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert run("old.ipynb", "other.ipynb") == 0
    assert [printed(tmp_path / f"out/{n}.ipynb") for n in ["old", "other"]] == ["3\n", "other\n"]


def test_a_bad_formula_is_shown_as_its_source(run, write, tmp_path):
    write("b.py", "# %% [markdown]\n# Both $\\left( x$ and $\\text{a<b}$, but not $y$.")
    assert run("b.py", "--html") == 0
    page = (tmp_path / "out/html/b.html").read_text(encoding="utf-8")
    assert "<code>$\\left( x$</code>" in page and "a&lt;b" in page and "<mi>y</mi>" in page


BUSY = """
# %%
import os, pathlib, time, rlmlib as rlm
def wait(rng):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(300)
rlm.sweep(wait, {}, 2, n_jobs=2, processes=True)

# %%
print("finished")
"""


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("blow, status", [("SIGINT", 130), ("SIGTERM", -15), ("SIGKILL", -9)])
def test_a_killed_run_leaves_no_process(blow, status, write, tmp_path):
    def alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    write("a.py", BUSY)
    code = "from rlmlib.runner.cli import main; exit(main(['run', 'a.py']))"
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    victim = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, preexec_fn=hear)
    while len(list(tmp_path.glob("*.pid"))) < 2:
        assert victim.poll() is None
        time.sleep(0.05)
    family = psutil.Process(victim.pid).children(recursive=True)
    victim.send_signal(getattr(signal, blow))
    deadline = time.monotonic() + 30
    while (left := list(filter(alive, family))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for process in left:
        process.kill()
    assert len(family) >= 3 and not left and victim.wait(60) == status


def test_copy_overwrites_nothing(write, tmp_path):
    mine = write("mine/notebooks/3_bias.py", "mine")
    assert cli.main(["copy", str(tmp_path / "mine")]) == 0
    assert mine.read_text() == "mine" and not mine.with_suffix(".ipynb").exists()
    assert (tmp_path / "mine/notebooks/1_model.ipynb").exists()
    assert (tmp_path / "mine/data/examples/toy.pcfg").exists()
