import json
import os
import subprocess
import sys

import nbformat
import pytest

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


def test_copy_overwrites_nothing(write, tmp_path):
    mine = write("mine/notebooks/3_bias.py", "mine")
    assert cli.main(["copy", str(tmp_path / "mine")]) == 0
    assert mine.read_text() == "mine" and not mine.with_suffix(".ipynb").exists()
    assert (tmp_path / "mine/notebooks/1_model.ipynb").exists()
    assert (tmp_path / "mine/data/examples/toy.pcfg").exists()
