"""The book's three cohorts, from wherever the reader has put their transcripts."""

import os
from pathlib import Path

from .roster import Child, read

_FOLDERS = {"first": "cohort", "second": "second-cohort", "third": "third-cohort"}
_CORPORA = {
    "first": ["Lyon", "Manchester", "Providence"],
    "second": ["Cantonese", "Danish", "Estonian", "Spanish"],
}
# A few files of each of these children have a slip in a header, such as another date of birth.
_SLIPS = {
    "Lyon": ["Marilyn", "Nathan"],
    "Providence": ["Lily"],
    "Spanish": ["Nieva"],
    "Estonian": ["Kapanen"],
    "third-cohort": ["Demetras1/Trevor", "Kuczaj/Abe", "Weist/Emma", "Weist/Matty"],
}


def of_the_book(
    cohort: str = "first",
    corpora: str | Path | None = None,
    adult: str = "Mother",
    n_corpora: int | None = None,
) -> list[Child]:
    """The children of the book's "first", "second" or "third" cohort, as `cohorts.read` gives them.

    `corpora` is the folder that data/README.md describes, and by default the variable
    RLMLIB_CORPORA names it. With no such folder the list is empty, and so it is for a second or
    third cohort that the folder lacks. `n_corpora` takes only the first so many corpora. The words
    are kept in your private cache folder.
    """
    if cohort not in _FOLDERS:
        raise ValueError(f'cohort must be "first", "second" or "third", not {cohort!r}')
    if not (root := corpora or os.environ.get("RLMLIB_CORPORA")):
        return []
    folder = Path(root, _FOLDERS[cohort]).expanduser()
    if cohort == "third":
        paths = [path for path in [folder.with_suffix(".zip"), folder] if path.exists()][:1]
    elif cohort == "first" or folder.exists():
        paths = _corpora(folder, _CORPORA[cohort][:n_corpora])[:n_corpora]
    else:
        return []
    children = [child for path in paths for child in _read(path, adult)]
    kept = sorted({child.corpus for child in children})[:n_corpora]
    return [child for child in children if child.corpus in kept]


def _corpora(folder: Path, needed: list[str]) -> list[Path]:
    """An archive sorts after the folder that it was unpacked into, and takes its place."""
    listed = sorted(folder.glob("[!._]*"))
    paths = list({p.stem: p for p in listed if p.is_dir() or p.suffix == ".zip"}.values())
    if len(paths) < len(needed):
        raise FileNotFoundError(
            f"{folder} must hold {', '.join(needed)}, zipped or not, but has "
            f"{[path.name for path in paths]}. See data/README.md, or set n_corpora to use fewer."
        )
    return paths


def _read(path: Path, adult: str) -> list[Child]:
    who = {place: Path(place).name for place in _SLIPS.get(path.stem, [])}
    children = read(path, adult, who=who, cache=True)[0]
    if not children:
        raise ValueError(f"No child can be measured in {path}. See data/README.md.")
    return children
