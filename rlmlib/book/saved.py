"""Saved measurements stand in for what a reader lacks, but only under their own parameters."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from .tables import data_path, plain, read_table

CORPORA = (
    "the transcripts or treebanks: fetch them as data/README.md says under "
    '"Getting the corpora", and set the parameter corpora to their folder'
)


def saved(
    name: str, namespace: Mapping[str, Any], ignore: Collection[str], needs: str
) -> pd.DataFrame:
    """The committed table, unless `namespace` has another value for one of its parameters."""
    table = read_table(data_path(f"{name}.csv"))
    then = table.attrs["parameters"]
    now = {key: plain(namespace[key]) for key in then if key in namespace and key not in ignore}
    # `rlm run --quick` only checks that everything runs, and lists the values that it has set.
    quick = then | plain(namespace.get("_quick", {}))
    if changed := [key for key in now if now[key] not in [then[key], quick[key]]]:
        asked, used = (", ".join(f"{k} = {values[k]!r}" for k in changed) for values in [now, then])
        raise ValueError(
            f"{asked} cannot reach the saved table {name!r}, which was measured with {used}. "
            f"Go back to that, or measure it again. For that you need {needs}."
        )
    table.attrs["source"] = "committed"
    return table
