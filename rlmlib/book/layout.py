"""Where the book's notebooks lie: in `notebooks`, or in one of two folders inside it."""

from pathlib import Path

FOLDERS = ["beyond", "audits"]
PACKAGE = Path(__file__).parents[1]
# A wheel has the notebooks inside the package, and a checkout has them beside it.
SHIPPED = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent


def book() -> Path:
    """The folder that holds `notebooks` and `data`: the user's copy if we stand in one."""
    candidates = [Path.cwd(), top(Path.cwd()).parent]
    return next((c for c in candidates if (c / "notebooks/0_introduction.py").is_file()), SHIPPED)


def top(folder: Path) -> Path:
    """The `notebooks` that holds this folder, if it is one of the two; or else the folder."""
    inside = folder.name in FOLDERS and folder.parent.name == "notebooks"
    return folder.parent if inside else folder


def up() -> str:
    """The way from the running notebook's folder to `notebooks`."""
    return "../" * (top(Path.cwd()) != Path.cwd())


def listed(root: Path, suffix: str = ".py") -> dict[str, Path]:
    """The notebooks of the book in `root`, by name, in reading order."""
    folders = [root / "notebooks" / name for name in ["", *FOLDERS]]
    paths = sorted(path for folder in folders for path in folder.glob(f"[!.]*{suffix}"))
    by_name = {path.stem: path for path in paths}
    if twice := [path for path in paths if by_name[path.stem] != path]:
        raise ValueError(f"{twice[0]} and {by_name[twice[0].stem]} have one name: keep one of them")
    return dict(sorted(by_name.items()))


def address(name: str) -> str:
    """A link from the running notebook to the book's notebook of this name."""
    path = listed(book()).get(name, Path(name))
    folder = f"{path.parent.name}/" if path.parent.name in FOLDERS else ""
    return f"{up()}{folder}{name}.ipynb"
