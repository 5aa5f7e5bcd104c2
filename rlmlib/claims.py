"""The claims of `data/claims.toml`, judged on the notebooks' findings."""

import tomllib
from typing import Any

import numpy as np
import pandas as pd

from .book import display, findings, layout, wording
from .book.display import Text, joined, link, number, text
from .book.judging import WORDS, judge
from .book.results import Results
from .book.tables import changed_parameters, data_path, read_table

__all__ = ["headlines", "judge", "show", "verdicts"]

_N_ERRORS = 2.0


def verdicts(
    results: Results, n_errors: float = _N_ERRORS, *, committed_only: bool = False
) -> pd.DataFrame:
    """A row for each claim, with its verdict on the findings that `results.load` gives.

    `book` is the verdict on the committed findings. Where the findings come from a run with other
    parameters or other numbers than those, `changed` says so, and `reason` has the book's values
    too. With `committed_only`, no run of yours is judged. Findings about people are always the
    committed ones, since their notebooks also take a user's own data.
    """
    stated, rows = _stated(), []
    book = {
        name: read_table(path)
        for path in sorted(data_path().rglob("findings_*.csv"))
        for name in [path.stem.removeprefix("findings_")]
    }
    names = {notebook: set(table.get("name", [])) for notebook, table in book.items()}
    kept = book if committed_only else stated["always_committed"]
    loaded = {n: results.load(f"findings_{n}") for n in book if n not in kept}
    runs = {n: table for n, table in loaded.items() if table.attrs["source"] != "committed"}
    for claim in stated["claim"]:
        homes = [notebook for notebook in book if claim["finding"] in names[notebook]]
        if len(homes) != 1 or (usual := _evidence(book[homes[0]], claim)).empty:
            raise ValueError(
                f"{data_path('claims.toml')}: the finding {claim['finding']!r} must be in one "
                f"notebook's committed table, with any choices of `only`, and is in {homes}"
            )
        [notebook] = homes
        row = _verdict(claim, notebook, usual, _N_ERRORS)
        word, changed = row["verdict"], ""
        if n_errors != _N_ERRORS:
            row = _verdict(claim, notebook, usual, n_errors)
            changed = f"It uses n_errors = {n_errors:g}. To get back, set that to {_N_ERRORS:g}."
        if notebook in runs and len(found := _evidence(runs[notebook], claim)):
            yours = _verdict(claim, notebook, found, n_errors, f" (the book has {row['values']})")
            settings = _settings(runs[notebook], book[notebook])
            if settings or yours["verdict"] != row["verdict"] or findings.moved(found, usual):
                row, changed = yours, f"{changed} {_note(notebook, settings, results)}".strip()
            else:
                row = _verdict(claim, notebook, found, n_errors)
        rows.append(row | {"book": word, "changed": changed})
    return pd.DataFrame(rows).set_index("claim")


def headlines(table: pd.DataFrame, group: str) -> pd.DataFrame:
    """The headlines of one group. Each takes the weakest of the `verdicts` that it rests on."""
    rows = []
    for line in (line for line in _stated()["headline"] if line["group"] == group):
        cases = line["claims"] if isinstance(line["claims"], dict) else {"": line["claims"]}
        parts = {label: table.loc[names] for label, names in cases.items()}
        row = {
            column: "; ".join(f"{_weakest(p[column])} {k}".strip() for k, p in parts.items())
            for column in ["verdict", "book"]
        }
        used = pd.concat(parts.values())
        measured = used.reason[used.changed != ""].tolist() or map(_weakest_tally, parts.values())
        story = line["reason"] if row["verdict"] == row["book"] else ""
        row["reason"] = " ".join(filter(None, [story, *measured]))
        row["changed"] = " ".join(used.changed[used.changed != ""].unique())
        notebook, _, heading = line["see"].partition("#")
        rows.append({"claim": line["text"], **row, "notebook": notebook, "heading": heading})
    if not rows:
        raise ValueError(f"group {group!r} has no headline in {data_path('claims.toml')}")
    return pd.DataFrame(rows).set_index("claim")


def show(table: pd.DataFrame) -> None:
    """Rows of `verdicts` or `headlines`, each with its reason and a link to its evidence."""
    lines = [[text(claim), *_cells(row)] for claim, row in table.iterrows()]
    display.show(display.table(["Claim", "Verdict", "Why"], lines))


def _cells(row: pd.Series) -> list[Text]:
    anchor = f"#{row.heading.replace(' ', '-')}" if row.heading else ""
    evidence = link("Evidence", layout.address(row.notebook) + anchor)
    verdict = text(row.verdict, "strong")
    if not row.changed:
        return [verdict, joined([text(row.reason), evidence])]
    usual = "the same" if row.verdict == row.book else f"“{row.book}”"
    book = text(f"The book's verdict is {usual}.", "strong")
    why = [book, text(row.reason), evidence, text(row.changed, "p")]
    return [joined([verdict, text("(on your run)")]), joined(why)]


def _stated() -> dict[str, Any]:
    path = data_path("claims.toml")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _evidence(table: pd.DataFrame, claim: dict[str, Any]) -> pd.DataFrame:
    found = table[table.name == claim["finding"]] if len(table) else table[:0]
    found.attrs = {}  # pandas would copy them in every operation.
    for choice, values in claim.get("only", {}).items() if len(found) else []:
        found = found[found[findings.CHOICE + choice].isin(values)]
    return found


def _verdict(
    claim: dict[str, Any], notebook: str, found: pd.DataFrame, n_errors: float, beside: str = ""
) -> dict[str, Any]:
    low, high = claim.get("above", -np.inf), claim.get("below", np.inf)
    aside = claim.get("set_aside")
    word, tally = (aside, "") if aside else judge(found, low, high, n_errors)
    middle = found.loc[(found.value - found.value.median()).abs().fillna(np.inf).idxmin()]
    ends = dict.fromkeys(map(number, [found.value.min(), found.value.max()]))
    values = " to ".join(ends) if len(found) > 1 else number(middle.value, middle.error)
    bounds = [f"{side} {number(claim[side])}" for side in ["above", "below"] if side in claim]
    criterion, caveat = " and ".join(bounds), claim.get("caveat", "")
    words = wording.load(notebook)
    only = "; ".join(words.phrase(*choice) for choice in claim.get("only", {}).items())
    measure = words.finding(claim["finding"]) + (f" ({only})" if only else "")
    needed = f"The claim needs a value {criterion}, and we found {values}{beside}."
    return {
        "claim": claim["text"],
        "measure": claim["finding"],
        "value": middle.value,
        "error": middle.error,
        "criterion": criterion,
        "verdict": word,
        "caveat": caveat,
        "notebook": notebook,
        "heading": claim["see"],
        "values": values,
        "section": claim["section"],
        "whose": "ours" if claim.get("ours") else "the paper's",
        "tally": tally,
        "reason": " ".join(filter(None, [f"Measure: {measure}.", needed, tally, caveat])),
    }


def _settings(run: pd.DataFrame, book: pd.DataFrame) -> str:
    """Each parameter that differs, beside the book's."""
    return ", ".join(
        f"{name} = {value} (the book has {book.attrs['parameters'][name]})"
        for name, value in changed_parameters(run.attrs, book.attrs).items()
    )


def _note(notebook: str, settings: str, results: Results) -> str:
    how = f"with {settings}" if settings else "that gave other numbers than the book's"
    file = results.folder / "tables" / f"findings_{notebook}.csv"
    return (
        f"It rests on {file}, from your run of {notebook} {how}. For the book's own findings, "
        "set committed_only = True and run this notebook again. Your results stay as they are."
    )


def _weakest_tally(part: pd.DataFrame) -> str:
    """The tally of the weakest claim, if its ways of measuring disagree."""
    word = _weakest(part.verdict)
    if word not in ["mostly holds", "holds in part", "mostly fails"]:
        return ""
    claim, tally = next(part.tally[part.verdict == word].items())
    return tally if len(part) == 1 else f"The weakest of these claims is “{claim}”. {tally}"


def _weakest(words: pd.Series) -> str:
    """A claim that was set aside counts as undecided."""
    return max(words, key=lambda word: WORDS.index(word if word in WORDS else "undecided"))
