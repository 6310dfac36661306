"""List the files in a folder or a zip of submissions. Nothing is unpacked or changed."""

import os
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from lib.coursework._errors import CourseworkError
from lib.coursework._files import readable
from lib.coursework._handin import MAX_NOTEBOOK_MEGABYTES, NotMarked

MAX_FILES = 20_000
MAX_ZIP_MEGABYTES = 1000
MAX_UNPACKED_MEGABYTES = 4000


@dataclass(frozen=True)
class Entry:
    """A file, or with no `open` a folder."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None = None

    @property
    def is_notebook(self) -> bool:
        return self.open is not None and self.parts[-1].lower().endswith(".ipynb")

    def read(self) -> bytes:
        assert self.open
        limit = MAX_NOTEBOOK_MEGABYTES * 2**20
        try:
            with self.open() as file:
                raw = file.read(limit + 1)
        except Exception as error:  # Each method of compression has errors of its own.
            reason = getattr(error, "strerror", None) or "it is damaged or encrypted"
            raise NotMarked("unreadable", f"The file cannot be read: {reason}.") from None
        if len(raw) > limit:
            raise NotMarked(
                "too large", f"The file is over the limit of {MAX_NOTEBOOK_MEGABYTES} MB."
            )
        return raw


@contextmanager
def entries_of(source: Path, skip: Path) -> Iterator[list[Entry]]:
    """The entries of a folder, a zip or one notebook, bar hidden files and the folder `skip`."""
    if source.is_dir():
        yield _walk(source, skip.resolve())
    elif not source.is_file():
        raise CourseworkError(f"There is no folder or zip file {source}.")
    elif source.suffix.lower() == ".ipynb":
        yield [Entry((readable(source.name),), partial(_open, source))]
    else:
        with _open_zip(source) as archive:
            entries = [
                Entry(_parts(member), None if member.is_dir() else partial(archive.open, member))
                for member in archive.infolist()
            ]
            yield [x for x in entries if x.parts and not any(map(_hidden, x.parts))]


def _open(path: Path) -> IO[bytes]:
    if not path.is_file():  # Opening a pipe would wait for ever.
        raise OSError(0, "it is not an ordinary file")
    return path.open("rb")


def _hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def _walk(source: Path, skip: Path) -> list[Entry]:
    entries = []
    for folder, folders, files in os.walk(source):
        here = Path(folder)
        parts = tuple(map(readable, here.relative_to(source).parts))
        folders[:] = [x for x in folders if not _hidden(x) and (here / x).resolve() != skip]
        entries += [Entry((*parts, readable(name))) for name in folders]
        entries += [
            Entry((*parts, readable(name)), partial(_open, here / name))
            for name in files
            if not _hidden(name)
        ]
        if len(entries) > MAX_FILES:
            raise CourseworkError(f"{source} is over the limit of {MAX_FILES:,} files.")
    return entries


def _open_zip(source: Path) -> zipfile.ZipFile:
    size = source.stat().st_size
    if size > MAX_ZIP_MEGABYTES * 2**20:
        raise CourseworkError(f"{source} is over the limit of {MAX_ZIP_MEGABYTES} MB for a zip.")
    if _declared_count(source, size) > MAX_FILES:
        raise CourseworkError(f"{source} is over the limit of {MAX_FILES:,} files.")
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise CourseworkError(f"{source} is not a zip file, or is cut short.") from None
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
        archive.close()
        raise CourseworkError(f"{source} unpacks to over the limit of {MAX_UNPACKED_MEGABYTES} MB.")
    return archive


def _declared_count(source: Path, size: int) -> int:
    """The number of files that a zip's end states. Reading it spares listing a million files."""
    with source.open("rb") as file:
        file.seek(max(0, size - 2**17))
        before, found, record = file.read().rpartition(b"PK\x05\x06")
    count = int.from_bytes(record[6:8], "little") if found else 0
    if count == 0xFFFF:  # The count is in the zip64 record, where some tools put even a small one.
        _, found, record = before.rpartition(b"PK\x06\x06")
        return int.from_bytes(record[28:36], "little") if found else count
    return count


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & 0x800:  # Many tools write UTF-8 without this flag to say so.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = member.filename
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    return tuple(part for part in name.split("/") if part not in ("", ".", ".."))
