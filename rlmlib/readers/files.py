"""Which files of a folder or an archive are transcripts, and what each is called."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from . import archive
from .source import ReadWarning, check_size

File = Path | archive.Member
SUFFIXES = [".cha", ".conllu", ".conllup", ".txt"]
_BOILERPLATE = ("readme", "license", "licence", "0types", "0metadata")


def suffix(file: Path) -> str:
    name = file.name.lower()
    inner = Path(name.removesuffix(".txt")).suffix  # Notepad saves a.cha as a.cha.txt.
    return inner if inner in SUFFIXES else Path(name).suffix


def transcripts(
    path: Path, encoding: str | None, dropped: Counter[str], opened: ExitStack
) -> dict[str, File]:
    """Each file under its path in the folder or archive."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path.resolve()}")
    found: Iterable[tuple[str, File]]
    if path.is_dir():
        below = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
        found = ((name.as_posix(), path / name) for name in below if not archive.is_hidden(name))
    elif is_zip(path):
        found = archive.members(opened.enter_context(archive.open_archive(path)), path, encoding)
    elif suffix(path) in SUFFIXES:
        return {path.name: path}
    else:
        raise ValueError(f"{path}: the suffix must be one of {', '.join(SUFFIXES)}, .zip")
    files: dict[str, File] = {}
    unpacked = 0
    found = list(found)
    has_chat = any(suffix(Path(name)) == ".cha" for name, _ in found)
    wanted = set(SUFFIXES) - {".txt"} if has_chat else SUFFIXES  # Beside CHAT, plain text is notes.
    for name, file in found:
        if suffix(Path(name)) not in wanted or Path(name).name.lower().startswith(_BOILERPLATE):
            dropped["files that are not transcripts"] += 1
            continue
        files[_unused(unicodedata.normalize("NFC", name), files, path)] = file
        if isinstance(file, archive.Member):
            check_size(file.path, file.info.file_size)
            unpacked += file.info.file_size
    if unpacked > archive.MAX_TOTAL_BYTES:
        limit = f"the limit of {archive.MAX_TOTAL_BYTES // 10**6:,} MB"
        raise ValueError(f"{path} holds more text than {limit}: unpack it, and read it in parts")
    if not files:
        zipped = path.is_dir() and any(map(is_zip, path.rglob("*")))
        advice = ": read each of its archives, or all of them with cohorts.read" if zipped else ""
        raise ValueError(f"{path} holds no file that ends in {', '.join(SUFFIXES)}{advice}")
    return _without_top(
        files, path.resolve().name if path.is_dir() else next(iter(files)).split("/")[0]
    )


def _unused(name: str, files: dict[str, File], path: Path) -> str:
    new, file, number = name, PurePosixPath(name), len(files)
    while new in files:
        ending = "again" if new == name else f"again {(number := number + 1)}"
        new = str(file.with_stem(f"{file.stem} {ending}"))
    if new != name:
        warnings.warn(
            f"{path} has {name} twice: the later is called {new}", ReadWarning, stacklevel=4
        )
    return new


def _without_top(files: dict[str, File], top: str) -> dict[str, File]:
    """Packing and unpacking tend to put a folder inside another of the same name."""
    while all(name.startswith(f"{top}/") for name in files):
        files = {name.removeprefix(f"{top}/"): file for name, file in files.items()}
    return files


def root_of(path: Path) -> tuple[str, ...]:
    """The folders that lead to the files. An archive counts as one."""
    path = path.resolve()
    return (path if path.is_dir() else path.with_suffix("") if is_zip(path) else path.parent).parts


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()
