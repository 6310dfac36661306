"""Find a data set on this machine, and decide between it and its stand-in."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ._catalogue import Entry, entry_of


class DamagedData(ValueError):
    """A file of a data set is there, but cannot be read as that set."""

    def __init__(self, path: Path, reason: object) -> None:
        super().__init__(path, str(reason))

    def __str__(self) -> str:
        path, reason = self.args
        return f"{path} is damaged ({reason}). Remove this copy of the data set, and get it again."


@dataclass(frozen=True)
class Location:
    """Where a data set lies.

    Attributes:
        place: ``"PROOFBOOK_DATA"``, ``"cache"`` or ``"system"``.
        paths: The path of each of its files and folders.
        missing: Those that should be there and are not.
    """

    place: str
    paths: Mapping[str, Path]
    missing: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return next(iter(self.paths.values())).parent


def cache_folder() -> Path:
    chosen = os.environ.get("PROOFBOOK_CACHE")
    return _absolute(chosen) if chosen else platformdirs.user_cache_path("executable-proofs", False)


def locate(name: str) -> Location | None:
    """Look for a data set in ``PROOFBOOK_DATA``, the download cache and the system's folders.

    Returns:
        None if it is in none of them. Otherwise a record with its ``place``, ``folder`` and
        ``paths``, and any parts that are ``missing``.

    Raises:
        ValueError: The name is not a key of ``CATALOGUE``.
        FileNotFoundError: ``PROOFBOOK_DATA`` names a folder that does not exist.
    """
    entry = entry_of(name)
    for place, folders in _places(entry):
        paths = {
            part: folder / part
            for part in entry.parts
            for folder in folders
            if (folder / part).exists()
        }
        missing = tuple(part for part in entry.parts if part not in paths)
        # Slim systems drop the documentation of packages, and with it part of a set. That is no
        # fault of the user's, whereas half a set in a folder of theirs is worth an error.
        if paths and not (missing and place == "system"):
            return Location(place, paths, missing)
    return None


def stand_ins_forced() -> bool:
    return os.environ.get("PROOFBOOK_STAND_INS", "") not in ("", "0")


def required() -> list[str]:
    """The sets for which falling back on a stand-in is an error."""
    names = os.environ.get("PROOFBOOK_REQUIRE_DATA", "").replace(",", " ").split()
    try:
        return [entry_of(name).name for name in names]
    except ValueError as error:
        raise ValueError(f"PROOFBOOK_REQUIRE_DATA is wrong. {error}") from None


def choose(name: str, stand_in: bool | None) -> Mapping[str, Path] | None:
    """Return the paths of the real set, or None if its stand-in is to be used."""
    if stand_in:
        return None
    optional = stand_in is None and name not in required()
    if optional and stand_ins_forced():
        return None
    location, entry = locate(name), entry_of(name)
    if location is None:
        if optional:
            return None
        raise FileNotFoundError(
            f"The real data set '{name}' is needed and was not found. `{entry.command}` gets it."
        )
    if location.missing:
        raise DamagedData(location.folder, f"it lacks {', '.join(location.missing)}")
    return location.paths


def _places(entry: Entry) -> Iterator[tuple[str, list[Path]]]:
    for text in filter(None, os.environ.get("PROOFBOOK_DATA", "").split(os.pathsep)):
        if not (root := _absolute(text)).is_dir():
            raise FileNotFoundError(
                f"PROOFBOOK_DATA names {root}, which is not a folder. Give it an absolute path."
            )
        yield "PROOFBOOK_DATA", [root / entry.folder]
    yield "cache", [cache_folder() / entry.folder]
    yield "system", [Path(folder) for folder in entry.system]


def _absolute(text: str) -> Path:
    return Path(text).expanduser().absolute()
