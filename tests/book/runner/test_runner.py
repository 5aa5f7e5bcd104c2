import json
import os
import re
import shutil
import signal
import sys
import time
from contextlib import suppress

import joblib
import nbformat
import processes
import psutil
import pytest

import rlmlib as rlm
from rlmlib.book.runner import cli, contents, parameters, progress
from rlmlib.book.runner.schedule import Schedule

NOTEBOOK = """
# %% [markdown]
# # A test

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


# A kernel takes longer to start than most checks, so several tests look at this one run.
@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    """The output folder of a quick run, for a user whose own "python3" kernel cannot start."""
    folder = tmp_path_factory.mktemp("trial")
    table = 'rlmlib.Results("a", {}).table("mine", pandas.DataFrame({"a": [1]}))'
    files = {
        "a.py": f"{NOTEBOOK}\n# %%\nimport pandas, rlmlib\n{table}",
        "kernels/python3/kernel.json": json.dumps(
            {"argv": ["false"], "display_name": "x", "language": "python"}
        ),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    given = "-p eps -1e-3 -p n_grammars 1e3 -p flag false -p name 007".split()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(os, "environ", os.environ | {"JUPYTER_PATH": str(folder)})
        assert cli.main(["run", "--quick", *given, "a.py"]) == 0
    return folder / "out"


def test_values_are_typed_like_their_defaults_and_beat_quick(trial):
    assert printed(trial / "a.ipynb") == "[-0.001, [7], 1000, False, '007']\n"


def test_a_quick_run_marks_its_tables(trial):
    assert rlm.read_table(trial / "tables/mine.csv").attrs["trial"]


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
        (["a.py", "--out", "a.py/out"], "--out a.py/out cannot be written"),
        (["a.py", "--jobs", "0"], "--jobs must be at least 1"),
    ],
)
def test_a_bad_request_stops_before_any_work(arguments, message, run, capsys, tmp_path):
    assert run(*arguments) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.rglob("*.ipynb"))


def test_each_notebook_fails_alone_and_keeps_what_ran(run, write, capsys, tmp_path):
    write("0.py", "# %%\npass")
    write("out/0.ipynb/in the way", "")
    assert run("0.py", "a.py", "-p", "eps", "200") == 1
    errors = capsys.readouterr().err
    assert "the result of 0 cannot be written" in errors and "failed: 0, a" in errors
    assert "too hot" in errors and "[200.0," in printed(tmp_path / "out/a.ipynb")


def rounds(names, jobs=None):
    """What starts together, if all that start together end together."""
    schedule, found = Schedule(contents.find(names, alone=True), jobs), []
    while schedule.waiting:
        taken = schedule.take([])
        found.append({p.stem.split("_")[0]: v.get("LOKY_MAX_CPU_COUNT") for p, v in taken.items()})
    return found


def test_chapters_share_the_cores_and_wait_for_what_they_load(run, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    assert rounds(["0", "1", "7", "B", "C"]) == [
        {"0": "2", "1": "2"},
        {"B": None},
        {"C": None},
        {"7": None},
    ]
    assert rounds(["0", "1", "5c"], jobs=2) == [{"5c": "2", "1": "2"}, {"0": None}]
    assert rounds(["0", "1"], jobs=1) == [{"0": None}, {"1": None}]
    assert rounds(["A", "C"], jobs=2) == [{"A": None}, {"C": None}]
    schedule = Schedule(contents.find(["0", "1", "7"], alone=True), None)
    first, _ = schedule.take([])
    assert not schedule.take([first])


def numbers(*names, **options):
    return [path.stem.split("_")[0] for path in contents.find(list(names), **options)]


def test_a_part_is_its_chapters_and_a_chapter_brings_what_was_split_from_it():
    assert numbers("paper") == "0 1 1a 2 3 4 5 6 7".split()
    assert numbers("5a") == "5a 5c 5d 5e 8g".split() and numbers("5a", alone=True) == ["5a"]
    assert numbers(*contents.PARTS) == [*numbers(), "A", "B", "C", "D"]


def test_a_users_notebooks_take_turns_unless_jobs_is_given(run, write, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    write("3_bias.py", "")
    assert rounds(["a.py", "3_bias.py"]) == [{"3": None}, {"a": None}]
    assert rounds(["a.py", "3_bias.py"], jobs=3) == [{"3": "1", "a": "1"}]


MEETING = """
# %%
import os, pathlib, time, joblib, pandas as pd, rlmlib as rlm
me = os.environ["RLMLIB_NOTEBOOK"]
rlm.Results(me, {}).table(me, pd.DataFrame({"cores": [joblib.cpu_count()]}))
pathlib.Path(f"{me}.here").touch()
for _ in range(1200):
    if met := len(list(pathlib.Path().glob("*.here"))) == 2:
        break
    time.sleep(0.05)
assert met and me == "1"
"""
CONCLUSION = """# ---
# jupyter:
#   rlm:
#     after: all
# ---
# %%
import rlmlib as rlm
print(rlm.Results("7", {}).load("1").attrs["source"], rlm.data_path().parent.name)
"""


def test_side_by_side_each_refreshes_only_its_own_tables(run, write, tmp_path, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 2)
    write("$HOME/data/examples/toy.pcfg", "")
    sources = {"1": MEETING, "2": MEETING, "7_conclusion": CONCLUSION}
    paths = [str(write(f"$HOME/notebooks/{name}.py", text)) for name, text in sources.items()]
    assert run(*paths, "--jobs", "2", "--refresh") == 1
    assert sorted(os.listdir(tmp_path / "$HOME/data")) == ["1", "examples"]
    assert rlm.read_table(tmp_path / "$HOME/data/1/1.csv").cores.tolist() == [1]
    assert printed(tmp_path / "$HOME/notebooks/7_conclusion.ipynb") == "this run $HOME\n"


@pytest.mark.parametrize("terminal, expected", [(True, "one\r   \rtwo\r   \r"), (False, "")])
def test_progress_stays_in_place_and_does_not_fill_a_log(terminal, expected, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    line = progress.Progress()
    for text in ["one", "one", "two"]:
        line.show(text)
    line.clear()
    assert capsys.readouterr().out == expected


TABLES = """
# %% tags=["parameters"]
eps = 0.1
sizes = [1, 2]  # quick: [7]
out = "out"

# %%
import os, pandas as pd, rlmlib as rlm
rlm.Results("c", {}).table("mine", pd.DataFrame({"a": ["full"]}))
del os.environ["RLMLIB_RUN_KIND"]  # From here on, as another run that shares the folder.
for name in ["mine", "theirs"]:
    rlm.Results("d", {}).table(name, pd.DataFrame({"a": ["quick"]}))
print([eps, sizes])
"""


def test_refresh_takes_only_its_own_tables_and_all_or_none(run, write, tmp_path, monkeypatch):
    def fill(file, target):
        if target.suffix == ".ipynb":
            target.write_text("{")
            raise OSError("No space left on device")
        target.write_bytes(file.read_bytes())

    write("book/notebooks/c.py", TABLES)
    old = [write("book/data/c/mine.csv", "old"), write("book/notebooks/c.ipynb", "old")]

    def on_a_full_disk_and_again(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(shutil, "copyfile", fill)
            assert not succeeded(*arguments)
        assert [file.read_text() for file in old] == ["old", "old"]
        return succeeded(*arguments)

    succeeded = cli._succeeded
    monkeypatch.setattr(cli, "_succeeded", on_a_full_disk_and_again)
    assert run("book/notebooks/c.py", "--refresh") == 0
    assert sorted(os.listdir(tmp_path / "book/data/c")) == ["mine.csv", "mine.json"]
    assert rlm.read_table(old[0]).a.tolist() == ["full"]
    assert printed(old[1]) == "[0.1, [1, 2]]\n" and "papermill" not in old[1].read_text()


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


def test_any_literal_and_folder_reach_a_run_that_says_where_it_is(
    run, write, tmp_path, monkeypatch, capsys
):
    def show(self, line):
        shown(self, line)
        if "cell 5 of 6" in line:
            write("seen", "")

    shown = progress.Progress.show
    monkeypatch.setattr(progress.Progress, "show", show)
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)
    wait = "import os, time\nfor _ in range(600): os.path.exists('seen') or time.sleep(0.05)"
    write("b.py", f"{LITERALS}\n# %%\n{wait}\n\n# %%\npass")
    out = "it's {x} [1] é"
    given = "-p low 2j -p limit 5 -p top [inf]".split()
    assert run("b.py", "--quick", *given, "--out", out) == 0
    expected = [(2, 5), {10: 2, (1, 2): {b"x"}}, 2j, 1, 5, [float("inf")], out]
    assert printed(tmp_path / out / "b.ipynb").splitlines()[-1] == repr(expected)
    log = capsys.readouterr().out
    assert re.search(r"(?s)\[0 of 1 done\] b cell 5 of 6\n.*b \.\.\. \d+ s\n$", log)


BESIDE = """
# %% tags=["parameters"]
given = None
adult = "Mother"

# %%
import pandas as pd, rlmlib as rlm
print(open("beside.txt").read(), open(given).read(), adult)
rlm.Results("mine", {}).table("t", pd.DataFrame({"a": [1]}))
"""


def test_a_notebook_runs_in_its_folder_with_the_shells_paths_and_a_long_tmpdir(
    run, write, tmp_path, monkeypatch
):
    for name, text in {"f/mine.py": BESIDE, "f/beside.txt": "1", "x": "2", "f/x": "3"}.items():
        write(name, text)
    monkeypatch.setattr("tempfile.tempdir", str(write("t" * 100 + "/a", "").parent))
    assert run("f/mine.py", "-p", "given", "x", "-p", "adult", "f", "--out", "there") == 0
    assert printed(tmp_path / "there/mine.ipynb") == "1 2 f\n"
    assert (tmp_path / "there/tables/t.csv").exists()


def test_an_early_exit_is_a_success_and_a_dead_kernel_keeps_what_ran(run, write, tmp_path, capsys):
    cells = "# %%\nimport os, sys; print('ran')\n\n# %%\n{}\n\n# %%\nprint('too far')"
    write("0.py", cells.format("sys.exit(0)"))
    write("1.py", cells.format("os._exit(1)"))
    assert run("0.py", "1.py", "--jobs", "2") == 1
    assert capsys.readouterr().err.endswith("rlm: failed: 1\n")
    assert printed(tmp_path / "out/1.ipynb") == "ran\n"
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
    assert run("old.ipynb", "other.ipynb", "--jobs", "2") == 0
    assert [printed(tmp_path / f"out/{n}.ipynb") for n in ["old", "other"]] == ["3\n", "other\n"]


BUSY = """
# %%
import os, pathlib, time
def wait(rng):
    pathlib.Path(f"{{os.environ['RLMLIB_NOTEBOOK']}}.busy").touch()
    time.sleep(300)
{}

# %%
print("finished")
"""
SWEEP = "import rlmlib as rlm; rlm.sweep(wait, {}, 2, n_jobs=2, processes=True)"
# The same kind of worker, without the time that it takes to import the library.
WORKER = "from joblib.externals import loky; loky.ProcessPoolExecutor(1).submit(wait, 0).result()"


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(
    "blow, status, work",
    [("SIGINT", 130, WORKER), ("SIGTERM", -15, WORKER), ("SIGKILL", -9, SWEEP)],
    ids=["SIGINT", "SIGTERM", "SIGKILL"],
)
def test_a_killed_run_leaves_no_process(blow, status, work, write, tmp_path):
    def alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    names = [write(f"{n}.py", BUSY.format(work if n == "a" else "wait(0)")).name for n in "abc"]
    code = (
        f"from rlmlib.book.runner.cli import main; sys.exit(main(['run', '--jobs', '2', *{names}]))"
    )
    victim = processes.start(code, tmp_path)
    while len(list(tmp_path.glob("*.busy"))) < 2:
        assert victim.is_alive()
        time.sleep(0.05)
    family = psutil.Process(victim.pid).children(recursive=True)
    os.kill(victim.pid, getattr(signal, blow))
    deadline = time.monotonic() + 30
    while (left := list(filter(alive, family))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for process in left:
        process.kill()
    assert len(family) >= 3 and not left and processes.exit_status(victim) == status
    if blow == "SIGINT":
        assert sorted(os.listdir(tmp_path / "out")) == ["a.ipynb", "b.ipynb"]
        assert (
            nbformat.read(tmp_path / "out/a.ipynb", 4).cells[-1].metadata.papermill.status
            == "pending"
        )


def test_copy_overwrites_nothing(write, tmp_path):
    mine = write("mine/notebooks/3_bias.py", "mine")
    assert cli.main(["copy", str(tmp_path / "mine")]) == 0
    assert mine.read_text() == "mine" and not mine.with_suffix(".ipynb").exists()
    assert (tmp_path / "mine/notebooks/1_model.ipynb").exists()
    assert (tmp_path / "mine/data/examples/toy.pcfg").exists()
