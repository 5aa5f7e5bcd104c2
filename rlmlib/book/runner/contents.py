"""Where a notebook stands in the book. It says so itself, under `rlm` in its metadata."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from .. import findings, outputs
from ..tables import read_table, write_table
from . import notebooks

# Each part, and the heading that it stands under.
PARTS = {
    "paper": "The paper",
    "beyond": "Beyond the paper",
    "own": "Your own work",
    "audit": "Checks",
    "speed": "Checks",
}


def entry(path: Path) -> dict[str, Any]:
    """A notebook's `part`, what it runs `after`, what it was `split_from`, and so on.

    A copy from before there were entries gets that of the shipped notebook of its name.
    """
    shipped = notebooks.SHIPPED / "notebooks" / f"{path.stem}.py"
    for source in filter(Path.is_file, [path, shipped]):
        if found := notebooks.metadata(source).get("rlm"):
            return dict(found)
    return {}


def find(names: list[str], alone: bool = False) -> list[Path]:
    """Notebooks by part, name, number or path, in reading order; the numbered ones by default.

    Unless `alone`, a chapter that is named brings along the notebooks that were split from it.
    """
    book = {path.stem: path for path in sorted((notebooks.book() / "notebooks").glob("*.py"))}
    if not names:
        return [path for stem, path in book.items() if stem[0].isdigit()]
    known = {stem.partition("_")[0]: path for stem, path in book.items()} | book
    paths, named = [], []
    for name in names:
        if Path(name).is_file():
            named.append(Path(name).resolve())
        elif name in PARTS:
            paths += [path for path in book.values() if entry(path).get("part") == name]
        elif Path(name).parent == Path() and Path(name).stem in known:
            named.append(known[Path(name).stem])
        else:
            nearest = notebooks.nearest(Path(name).stem, [*book, *PARTS])
            raise ValueError(f"There is no notebook {name}.{nearest}")
    if not alone and (origins := {path.stem for path in named if notebooks.is_chapter(path)}):
        paths += [path for path in book.values() if entry(path).get("split_from") in origins]
    by_stem = {path.stem: path for path in paths + named}
    if len(by_stem) < len({path.resolve() for path in paths + named}):
        raise ValueError("Two of these notebooks have the same name, and so the same output file")
    return [by_stem[stem] for stem in sorted(by_stem)]


def hand_over(paths: list[Path], given: Container[str]) -> tuple[list[Path], list[Path]]:
    """The notebooks to run, and those among them that stand in for a chapter and its audits.

    A chapter names such a notebook under `hands_over`, for a parameter that brings a user's data.
    """
    moved = {
        path.stem: path.with_name(f"{heir}.py")
        for path in paths
        for name, heir in entry(path).get("hands_over", {}).items()
        if name in given and "hands_over" in notebooks.metadata(path).get("rlm", {})
    }
    kept = [path for path in paths if not {path.stem, entry(path).get("split_from")} & {*moved}]
    return list(dict.fromkeys([*kept, *moved.values()])), list(moved.values())


def rejoin_findings(paths: Iterable[Path], out: Path) -> None:
    """Add to a chapter's findings those that moved out of it: programs look for them there."""
    made = outputs.own(out / "tables")
    families: dict[str, list[Path]] = {}
    for path in paths:
        if (file := made / f"findings_{path.stem}.csv").exists():
            families.setdefault(entry(path).get("split_from", path.stem), []).append(file)
    for origin, files in families.items():
        if len(files) > 1 and (first := made / f"findings_{origin}.csv") in files:
            chapter = read_table(first)
            parts = [findings.own(chapter, origin), *(read_table(f) for f in files if f != first)]
            whole = pd.concat(parts, ignore_index=True)
            write_table(whole, out / "tables" / first.name, chapter.attrs["parameters"])
