"""The site owns its folder, marks it with a list of its files, and replaces it whole."""

import os
import shutil
import tempfile
from pathlib import Path

MARK = ".rlm-site"  # Drafts start so too, and one that a killed build left is still ours.
_BROWSERS = {".DS_Store", "Thumbs.db"}  # What merely looking at a folder leaves in it.


def check(folder: Path) -> None:
    """Refuse a folder that holds a file which no build put there."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and the site needs a folder: choose another --out")
    listed = (folder / MARK).read_bytes().splitlines() if (folder / MARK).is_file() else []
    for name in sorted(_files(folder) - set(map(os.fsdecode, listed))):
        if not name.startswith(MARK) and Path(name).name not in _BROWSERS:
            raise ValueError(
                f"{folder / name} is yours or another site's, and would be lost. The site replaces "
                f"all of {folder}: empty that folder, or choose another --out"
            )


def replace(folder: Path, site: Path) -> None:
    """Nothing in `folder` changes until all of `site` is on its disk."""
    check(folder)
    (site / MARK).write_bytes(os.fsencode("\n".join(sorted(_files(site))) + "\n"))
    folder.mkdir(parents=True, exist_ok=True)
    old = list(folder.iterdir())
    # The folder itself stays, with its permissions, and with any shell or server that is in it.
    with tempfile.TemporaryDirectory(prefix=MARK, dir=folder) as draft:
        try:
            new = shutil.copytree(site, Path(draft, "new"))
        except shutil.Error as error:  # It lists every file.
            raise OSError(f"The site was not written: {error.args[0][0][2]}") from error
        for entry in old:
            entry.rename(Path(draft, f"old-{entry.name}"))
        for entry in sorted(new.iterdir()):
            entry.rename(folder / entry.name)


def _files(folder: Path) -> set[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return {path.relative_to(folder).as_posix() for path in found}
