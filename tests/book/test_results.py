import errno
import io
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import corpus_of

import rlmlib as rlm
from rlmlib import plot
from rlmlib.book import outputs

WORDS = ["$5", "$\\bad{$", "_x", "=1+1", "-a", "@b", "'s", "NA", "007", "<b>"]


def test_words_stay_text_in_a_table_and_come_back(tmp_path):
    table = pd.DataFrame({"word": WORDS, "=n": -np.arange(10)})
    rlm.write_table(table, tmp_path / "t.csv", {"seed": 3})
    lines = (tmp_path / "t.csv").read_text().splitlines()
    assert lines[0] == "word,'=n" and not any(line[0] in "=+-@" for line in lines)
    again = rlm.read_table(tmp_path / "t.csv")
    assert again.to_dict("list") == table.to_dict("list")
    assert (
        again.attrs["parameters"] == {"seed": 3}
        and again.attrs["versions"]["numpy"] == np.__version__
    )


def test_the_first_stored_format_still_opens():
    table = rlm.read_table(Path(__file__).parents[1] / "formats/table_1.csv")
    assert table.to_dict("list") == {"word": ["=1+1", "007"], "H": [-0.5, 2.0]}
    assert table.attrs["parameters"] == {"seed": 1, "sizes": [10, 20]}


def test_a_table_of_arrays_or_from_the_future_is_refused(tmp_path, write):
    with pytest.raises(ValueError, match="explode"):
        rlm.write_table(pd.DataFrame({"a": [np.arange(3)]}), tmp_path / "t.csv", {})
    write("t.json", '{"format": 99}')
    with pytest.raises(ValueError, match="upgrade"):
        rlm.read_table(write("t.csv", "a\n1"))


def test_results_record_parameters_but_no_places(tmp_path):
    results = rlm.Results(
        "x", {"out": str(tmp_path), "scheduler": "tcp://here", "seed": 4, "np": np, "_i": ""}
    )
    results.finding("answer", 1.5, 0.1)
    table = rlm.read_table(tmp_path / "tables/findings_x.csv")
    assert table.attrs["parameters"] == {"seed": 4}
    assert table[["finding", "value", "error"]].values.tolist() == [["answer", 1.5, 0.1]]


def test_tuples_arrays_and_dicts_are_recorded(tmp_path):
    given = {"window": (2, 5), "eps": np.array([0.5, 1]), "n": np.int64(3), "Out": {1: "a"}}
    given |= {"sizes": {10: (1, 2), (1, 2): np.arange(2)}, "data": np.zeros((200, 200))}
    rlm.Results("x", {"out": str(tmp_path), **given}).table("t", pd.DataFrame({"a": [1]}))
    recorded = rlm.read_table(tmp_path / "tables/t.csv").attrs["parameters"]
    assert recorded.pop("data").startswith("array of shape (200, 200)")
    sizes = {"10": [1, 2], "[1, 2]": [0, 1]}
    assert recorded == {"window": [2, 5], "eps": [0.5, 1], "n": 3, "sizes": sizes}


def test_a_table_made_in_jupyter_is_loaded_with_what_sets_it_apart(tmp_path):
    results = rlm.Results("x", {"out": str(tmp_path), "seed": -1})
    assert results.load("fig2").attrs["source"] == "committed"
    with pytest.raises(FileNotFoundError, match="no table 'mine'"):
        results.load("mine")
    for name, source in [("mine", "output folder"), ("fig2", "output folder, with seed = -1")]:
        results.table(name, pd.DataFrame({"a": [1]}))
        table = rlm.Results("y", {"out": str(tmp_path)}).load(name)
        assert table.a.tolist() == [1] and table.attrs["source"] == source
    with outputs.run("refresh"):
        assert results.load("fig2").attrs["source"] == "committed"


def test_a_quick_table_is_seen_only_by_its_own_run(tmp_path):
    results = rlm.Results("x", {"out": str(tmp_path)})
    with outputs.run("trial"):
        results.table("fig2", pd.DataFrame({"a": [1]}))
        assert results.load("fig2").attrs["source"] == "this run"
    assert results.load("fig2").attrs["source"] == "committed"
    with outputs.run("full"):
        assert results.load("fig2").attrs["source"] == "committed"
    (tmp_path / "tables/fig2.json").write_text('{"format": 1}')  # It does not say how it was made.
    assert results.load("fig2").attrs["source"] == "committed"


@pytest.mark.parametrize("owner, writer", [(pd.DataFrame, "to_csv"), (Path, "write_text")])
def test_a_full_disk_leaves_the_good_table(owner, writer, tmp_path, monkeypatch):
    def fill(first, second, **options):
        (first if owner is Path else second).write_bytes(b"a\n")
        raise OSError(errno.ENOSPC, "No space left on device")

    rlm.write_table(pd.DataFrame({"a": [1, 2]}), tmp_path / "t.csv", {})
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    monkeypatch.setattr(owner, writer, fill)
    with pytest.raises(OSError, match="No space"):
        rlm.write_table(pd.DataFrame({"a": [3]}), tmp_path / "t.csv", {"seed": 2})
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_table_cut_anywhere_is_refused(tmp_path):
    rlm.write_table(pd.DataFrame({"a": [1.25, 2.75], "b": ["x\ny", "z"]}), tmp_path / "t.csv", {})
    path = tmp_path / "t.csv"
    whole = path.read_bytes()
    for end in range(len(whole)):
        path.write_bytes(whole[:end])
        with pytest.raises(ValueError, match="t.csv.*(cut short|EOF inside string)"):
            rlm.read_table(path)


@pytest.mark.parametrize(
    "saved, fault",
    [
        ("child;age\nAda;20,5\nBo;24\n", "line 1 .* '(child|age)'"),
        ("child\tage\nAda\t20.5\nBo\t24\n", "line 1 .* '(child|age)'"),
        ("Report,\nchild,age\nAda,20.5\nBo,24\n", "line 1 .* '(child|age)'"),
        ("child,age\nAda,20,5\nBo,24,0\n", "line 1 .* '(child|age)'"),
        ('child,age\nAda,"20,5"\nBo,24\n', "row 2 has '20,5' for 'age'"),
        ("child,age\nAda,\nBo,#DIV/0!\n", "row 3 has '#DIV/0!' for 'age'"),
        ("child,age\rAda,20.5\rBo,24\r", None),
        ("\ufeffage,note,child\r\n20.5,shy,Ada\r\n24,,Bo\r\n", None),
    ],
)
def test_a_table_that_a_spreadsheet_saved_is_right_or_refused(saved, fault, write, tmp_path):
    rlm.write_table(
        pd.DataFrame({"child": ["Ada", "Bo"], "age": [20.5, 24]}), tmp_path / "t.csv", {}
    )
    path = write("t.csv", saved)
    if fault:
        with pytest.raises(ValueError, match=f"t.csv.*{fault}"):
            rlm.read_table(path)
    else:
        assert rlm.read_table(path).age.tolist() == [20.5, 24]


@pytest.mark.filterwarnings("error")
def test_empty_cells_around_a_table_are_left_out_and_a_total_is_named(write, tmp_path):
    table = pd.DataFrame({"child": ["Ada", "Bo"], "age": [20.5, 24]})
    rlm.write_table(table, tmp_path / "t.csv", {})
    padded = rlm.read_table(write("t.csv", "child,age,\nAda,20.5,\n,,\nBo,24,\n,,\n"))
    assert padded.to_dict() == table.to_dict()
    with pytest.raises(ValueError, match="t.csv: it has 3 rows, and 2 were written"):
        rlm.read_table(write("t.csv", "child,age\nAda,20.5\nBo,24\nTotal,44.5\n"))
    assert len(rlm.read_table(tmp_path / "t.csv", edited=True)) == 3
    rlm.write_table(table.reindex([0, 5, 1]), tmp_path / "t.csv", {})
    assert len(rlm.read_table(tmp_path / "t.csv")) == 3  # An empty row that we wrote is kept.


def test_words_stay_text_in_figures_and_html():
    plot.use_style()
    tree, graph, curves = plot.panels(3)
    plot.tree(rlm.Tree(tuple(WORDS[:3]), (True, False, False), tuple(WORDS[:2])), ax=tree)
    plot.graph(rlm.to_networkx(corpus_of(" ".join(WORDS))), ax=graph)
    plot.curves(pd.DataFrame({"x": 1, "y": 1, "word": WORDS}), "x", "y", "word", ax=curves)
    plt.savefig(io.BytesIO())  # A formula like the second word's would raise here.
    assert {text.get_text() for text in graph.texts} == set(WORDS)
    assert len(curves.get_legend().texts) == len(WORDS)
    plt.close()
    html = pd.DataFrame({"word": WORDS})._repr_html_()
    assert "mathjax_ignore" in html and "<b>" not in html


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("averaged", [False, True])
def test_a_forgotten_grid_axis_gets_its_own_curves(averaged):
    grid = {"N": [1, 2], "h": [0, 1], "T": [5], "x": [1, 2]}
    runs = rlm.sweep(lambda rng, **point: {"y": rng.random()}, grid, 3, progress=False)
    table = rlm.scaling.average(runs, list(grid)) if averaged else runs
    ax = plot.curves(table, "x", "y", "N")
    assert [text.get_text() for text in ax.get_legend().texts] == ["1, 0", "1, 1", "2, 0", "2, 1"]
    assert ax.lines[0].get_ydata() == pytest.approx(runs.y[:6].to_numpy().reshape(2, 3).mean(1))
    assert len(plot.curves(table[table.h == 0], "x", "y", "N").get_legend().texts) == 2
    plt.close("all")


def test_a_notebooks_sweep_takes_its_parameters_as_they_are_now(tmp_path):
    def measure(x, rng):
        return {"y": rng.random()}

    namespace = {"out": str(tmp_path), "n_grammars": 2, "seed": 5}
    results = rlm.Results("x", namespace)
    namespace["n_grammars"] = 3
    assert results.sweep(measure, {"x": [0.1]}).equals(rlm.sweep(measure, {"x": [0.1]}, 3, seed=5))
    assert len(results.sweep(measure, {"x": [0.1]}, n_grammars=1)) == 1


CHAPTER = """
# %% tags=["parameters"]
N = 1
T = 100  # quick: 4
out = "out"

# %%
import pandas as pd
import rlmlib as rlm

results = rlm.Results("chapter", globals())
sizes = {"N": N}
sizes |= {"T": T}
print("shown")
results.table("sizes", pd.DataFrame([sizes]))
table = results.load("sizes")
results.figure("empty")
"""


@pytest.mark.parametrize("quick, T", [({}, 100), ({"_quick": {}}, 4)])
def test_an_audit_runs_its_chapter_whole_under_its_own_parameters(
    quick, T, write, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("RLMLIB_DATA", str(write("data/examples/toy.pcfg", "").parents[1]))
    write("notebooks/beyond/chapter.py", CHAPTER)
    results = rlm.Results("audit", {"N": 9, "out": str(tmp_path / "out"), **quick})
    assert results.follow("chapter").table.to_dict("records") == [{"N": 9, "T": T}]
    assert not capsys.readouterr().out and not (tmp_path / "out").exists()
    with pytest.raises(ValueError, match="chapter must be .*'absent'"):
        results.follow("absent")


def test_the_books_folders_share_one_output_folder_and_one_data_folder(
    write, tmp_path, monkeypatch
):
    write("data/examples/toy.pcfg", "")
    monkeypatch.chdir(write("notebooks/beyond/x.py", "").parent)
    rlm.Results("x", {"out": None}).table("mine", pd.DataFrame({"n": [1]}))
    assert rlm.data_path().resolve() == tmp_path / "data"
    monkeypatch.chdir("..")
    assert rlm.Results("y", {"out": "out"}).load("mine").attrs["source"] == "output folder"


def test_the_set_up_cell_can_run_again(tmp_path):
    def saved():
        table = rlm.read_table(tmp_path / "tables/findings_x.csv")
        return table.finding.tolist(), table.attrs["parameters"]

    namespace = {"__name__": "__main__", "out": str(tmp_path), "seed": 1}
    rlm.Results("x", namespace).finding("a", 1)
    namespace["sentences"] = ["private words"]
    rlm.Results("x", namespace).finding("b", 2)
    assert saved() == (["a", "b"], {"seed": 1})
    namespace["seed"] = 2
    rlm.Results("x", namespace).finding("b", 2)
    assert saved() == (["b"], {"seed": 2})


@pytest.mark.parametrize("cache, on", [("false", False), (False, False), ("true", True), (1, True)])
def test_the_cache_can_be_turned_on_and_off_with_papermills_text(cache, on):
    assert (rlm.Results("x", {"cache": cache}).cache is not None) == on


def test_a_figures_pdf_has_no_type_3_font(tmp_path):
    with plt.rc_context({"pdf.fonttype": 3}):
        plt.subplots()[1].set_xlabel(r"heat $\epsilon$")
        rlm.Results("x", {"out": tmp_path}).figure("f")
    pdf = (tmp_path / "figures" / "f.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
