"""A reader meets words, and not our keys or pandas' own output."""

import json
import re

import pandas as pd
import pytest
from sources import NOTEBOOKS, ROOT

import rlmlib as rlm
from rlmlib.book import findings, wording

# A name from the code, a lone letter, or a word that means nothing away from its heading.
KEY = re.compile(r".*\w_\w.*|[A-Za-z]|none|any")
RAW = re.compile(r"""class=["']dataframe|\bdtype: """)


def without_words(table, words):
    lacking = set()
    for name, found in table.groupby("name"):
        if KEY.fullmatch(name) and name not in words.findings:
            lacking.add(name)
        for choice, column in findings.choices(found).items():
            lacking |= {choice} - words.headings.keys()
            keys = {value for value in column if KEY.fullmatch(value)}
            lacking |= {f"{choice} = {key}" for key in keys - words.values.get(choice, {}).keys()}
    return lacking


def raw_outputs(notebook):
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    forms = [form for output in outputs for form in [output, output.get("data", {})]]
    texts = ["".join(f.get(k, "")) for f in forms for k in ["text", "text/plain", "text/html"]]
    return [text[:200] for text in texts if RAW.search(text)]


def test_every_committed_finding_and_choice_has_words():
    lacking = {
        path.parent.name: without_words(rlm.read_table(path), wording.load(path.parent.name))
        for path in ROOT.glob("data/*/findings_*.csv")
    }
    assert lacking and not {name: keys for name, keys in lacking.items() if keys}


def test_a_key_without_words_is_noticed():
    values = pd.Series({"y_2": 1.0, "plain words": 2.0}).rename_axis("colour")
    table = findings.rows("rise of Z_q", values, 0, "x")
    assert without_words(table, wording.load()) == {"rise of Z_q", "colour", "colour = y_2"}


def test_no_committed_notebook_shows_a_raw_frame_or_series():
    raw = {p.stem: raw_outputs(json.loads(p.with_suffix(".ipynb").read_bytes())) for p in NOTEBOOKS}
    assert raw and not [name for name, outputs in raw.items() if outputs]


def test_a_raw_frame_or_series_is_noticed():
    series = pd.Series([1.0])
    outputs = [{"data": {"text/html": series.to_frame().to_html()}}, {"text": [repr(series)]}]
    assert len(raw_outputs({"cells": [{"outputs": outputs}]})) == 2


@pytest.fixture
def file(tmp_path, monkeypatch):
    """The words of a user's own copy of the book."""
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/toy.pcfg").touch()
    monkeypatch.setenv("RLMLIB_DATA", str(tmp_path))
    return tmp_path / "words.toml"


def test_a_users_words_are_shown_at_once_and_never_stored(file, tmp_path, capsys):
    results = rlm.Results("mine", {"out": str(tmp_path / "out")})

    def shown():
        results.vary("Z_q", lambda k, wet: (k, 0), k=[10**9], wet=["y", "n"])
        return " ".join(capsys.readouterr().out.split())

    assert shown().startswith("Z_q: k wet: y wet: n 1,000,000,000")
    file.write_text(
        'headings.k = "drops"\nfindings.Z_q = "the rain"\nvalues.wet = {y = "wet", n = "dry"}\n'
        'notebook.mine.values.wet.y = "soaked"\nnotebook.other.headings.k = "kings"'
    )
    assert shown().startswith("The rain: drops soaked dry 1,000,000,000")
    stored = rlm.read_table(results.folder / "tables/findings_mine.csv")
    assert stored.finding[0] == "Z_q [k = 1000000000; wet = y]"


@pytest.mark.parametrize(
    "source, cause",
    [
        ("[headings]\nk = drops", "line 2"),
        ("[values.x]\n0.5 = 'half'", "values.x.0 must be words in quotes"),
        ("[heading]\nk = 'drops'", "heading is not headings"),
        ("[values]\nk = 'drops'", "values.k must be a table"),
    ],
)
def test_a_mistake_in_the_words_names_the_file_and_the_place(source, cause, file):
    file.write_text(source)
    with pytest.raises(ValueError, match=f"words.toml: .*{cause}"):
        wording.load()
