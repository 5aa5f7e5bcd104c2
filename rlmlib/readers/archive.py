"""The files of a .zip archive, read without unpacking it."""

import zlib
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


def members(archive: ZipFile, path: Path) -> dict[str, Member]:
    """The files that are not hidden, by name below the top folder if one holds them all."""
    named = {info.filename.replace("\\", "/").lstrip("/"): info for info in archive.infolist()}
    files = {PurePosixPath(name): info for name, info in named.items() if name[-1:] not in "/"}
    names = sorted(name for name in files if name.parts and not is_hidden(name))
    top = len({name.parts[0] for name in names}) == 1 and all(name.parts[1:] for name in names)
    return {"/".join(name.parts[top:]): Member(archive, files[name], path / name) for name in names}
