"""The files of a .zip archive, read without unpacking it."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MAX_TOTAL_BYTES = 10**9
_FAULTS = BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError


@dataclass
class Member:
    archive: ZipFile
    info: ZipInfo
    path: Path  # Such as Lyon.zip/Lyon/Anais/a.cha, for messages.

    def read_bytes(self) -> bytes:
        if self.info.flag_bits & 1:
            raise ValueError(f"{self.path} is encrypted: unpack the archive with its password")
        # zipfile cannot stop bzip2 or LZMA at the declared size.
        if self.info.compress_type not in [ZIP_STORED, ZIP_DEFLATED]:
            raise ValueError(f"{self.path} has a compression other than deflate: unpack it first")
        try:
            with self.archive.open(self.info) as file:
                return file.read(self.info.file_size + 1)  # A bare read() inflates all there is.
        except _FAULTS as error:
            message = f"{self.path} is damaged, or larger than the archive declares ({error})"
            raise ValueError(message) from None


def open_archive(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise ValueError(f"{path} is damaged, or is not a zip archive ({error})") from None


def is_hidden(name: PurePosixPath | Path) -> bool:
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in name.parts)


def _name(info: ZipInfo, encoding: str | None) -> str:
    """A name that is not marked as Unicode is in DOS's code page, by the format, but seldom is."""
    legacy = encoding if encoding and not encoding.startswith("utf") else "cp437"
    for tried in [] if info.flag_bits & 0x800 else ["utf-8", legacy]:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode(tried)
    return info.filename


def members(archive: ZipFile, path: Path, encoding: str | None) -> list[tuple[str, Member]]:
    """The files that are not hidden, in order of their names. A name may come twice."""
    named = [(_name(info, encoding).replace("\\", "/"), info) for info in archive.infolist()]
    files = [(PurePosixPath(name.lstrip("/")), i) for name, i in named if name[-1:] not in "/"]
    return [
        (name.as_posix(), Member(archive, info, path / name))
        for name, info in sorted(files, key=lambda file: file[0])
        if name.parts and not is_hidden(name)
    ]
