import re
import tomllib
from copy import deepcopy

import jupytext
import nbformat
import papermill
import pytest
import yaml
from ipykernel.kernelspec import get_kernel_dict
from sources import NOTEBOOKS, PATHS, ROOT, script

import rlmlib as rlm

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@each_notebook
def test_the_pair_agrees(path):
    def cells(notebook):
        return [(c.cell_type, c.source, c.metadata.get("tags", [])) for c in notebook.cells]

    assert cells(script(path)) == cells(nbformat.read(path.with_suffix(".ipynb"), 4))


@each_notebook
def test_saving_in_jupyterlab_leaves_the_script_as_it_is(path):
    notebook = deepcopy(script(path))
    notebook.metadata.kernelspec.display_name = get_kernel_dict()["display_name"]
    assert jupytext.writes(notebook, "py:percent") == path.read_text(encoding="utf-8")
    paired = nbformat.read(path.with_suffix(".ipynb"), 4)
    assert paired.metadata.kernelspec == notebook.metadata.kernelspec


@each_notebook
def test_jupyterlab_opens_the_pair_whichever_is_newer(path):
    # Jupytext refuses a newer .ipynb unless it gives back the script, blank lines included.
    paired = jupytext.read(path.with_suffix(".ipynb"))
    assert jupytext.writes(paired, "py:percent") == path.read_text(encoding="utf-8")


@each_notebook
def test_every_link_leads_to_a_file_that_jupyterlab_can_open(path):
    text = path.with_suffix(".ipynb").read_text(encoding="utf-8")
    for target in re.findall(r"""(?:\]\(|href=\W{1,2})([\w./-]+\.(?:md|ipynb|png))""", text):
        file = (path.parent / target).resolve()
        assert file.exists() and file.is_relative_to(ROOT.resolve() / "notebooks"), target


@each_notebook
def test_the_committed_outputs_are_clean(path):
    notebook = nbformat.read(path.with_suffix(".ipynb"), 4)
    nbformat.validate(notebook)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any({"image/png", "text/html"} & {*output.get("data", {})} for output in outputs)
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert "widgets" not in notebook.metadata and "papermill" not in notebook.metadata


def test_plain_papermill_works_and_a_progress_bar_is_never_a_widget(tmp_path, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.delenv("RLMLIB_CORPORA", raising=False)
    notebook = nbformat.read(ROOT / "notebooks/beyond/4a_children.ipynb", 4)
    # A widget's state is lost with the page, and tqdm.auto makes one only inside a kernel.
    slow = "from rlmlib._helpers.progress import progress_bar\n"
    slow += "import time\n"
    slow += "for _ in progress_bar([1], 1, 'slow', True): time.sleep(1.1)"
    notebook.cells.append(nbformat.v4.new_code_cell(slow))
    nbformat.write(notebook, source := tmp_path / "in.ipynb")
    ran = papermill.execute_notebook(source, tmp_path / "a.ipynb", {"out": "there"}, cwd=tmp_path)
    assert list(tmp_path.glob("there/figures/*.pdf"))
    shown = str(ran.cells[-1].outputs)
    assert "slow: 100%" in shown and "widget" not in shown


@each_notebook
def test_a_notebook_lies_in_the_folder_of_its_part(path):
    folders = {"beyond": "beyond", "audit": "audits", "speed": "audits"}
    assert path.parent.name == folders.get(script(path).metadata.rlm.part, "notebooks")


def test_the_manual_lists_every_notebook_and_table():
    for folder, paths in [("notebooks", NOTEBOOKS), ("data", ROOT.glob("data/*/*.csv"))]:
        manual = (ROOT / folder / "README.md").read_text(encoding="utf-8")
        assert not [p.stem for p in paths if p.stem not in manual and "findings_" not in p.stem]


def test_conda_and_pip_get_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    listed = {entry.replace("matplotlib-base", "matplotlib") for entry in conda + pip["pip"]}
    wanted = {*project["project"]["dependencies"], *project["dependency-groups"]["dev"]}
    wanted.remove("rlmlib[test]")
    wanted.update(project["project"]["optional-dependencies"]["test"])
    assert listed == wanted | {"python=3.11", "pip", "-e ."}


def test_each_link_to_evidence_finds_its_heading():
    claims = rlm.read_table(rlm.data_path("claims.csv"))
    links = {*zip(claims.notebook, claims.heading.str.replace(" ", "-"))}
    headlines = tomllib.loads((ROOT / "data/claims.toml").read_text(encoding="utf-8"))["headline"]
    links |= {tuple(line["see"].replace(" ", "-").split("#")) for line in headlines}
    for page in NOTEBOOKS:
        links |= {*re.findall(r"(\w+)\.ipynb#([^)>{]+)\)", page.read_text(encoding="utf-8"))}
    for notebook, anchor in links:
        source = PATHS[notebook].read_text(encoding="utf-8")
        headings = [text.replace(" ", "-") for text in re.findall("(?m)^# #+ (.*)", source)]
        assert anchor in headings, (notebook, anchor)
