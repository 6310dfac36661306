"""Download a data set. Nothing else in the book touches the network."""

import shutil
import tarfile
from pathlib import Path

from ._archives import unpack
from ._catalogue import Download, Entry, entry_of
from ._places import cache_folder

_TIMEOUT_SECONDS = 60


class DownloadFailed(OSError):
    """A file did not arrive whole, or is not the file that was expected."""


def fetch(name: str, *, mirror: str | None = None, progress: bool = True) -> Path:
    """Download a data set into the cache, and return its folder.

    Every file is checked against its checksum. The set appears, or replaces an earlier copy, only
    when all of it has arrived. After a failure, the files that did arrive are not fetched again.

    Args:
        name: A key of ``CATALOGUE``.
        mirror: The address of a folder that holds the same files, to use instead of their source.
        progress: Whether to draw a bar on standard error.

    Raises:
        DownloadFailed: The connection failed, a checksum is wrong, or another process is
            fetching the set.
        ValueError: The name is unknown, or the mirror is not an HTTP address.
    """
    from filelock import FileLock, Timeout

    entry, cache = entry_of(name), cache_folder()
    if mirror is not None and not mirror.startswith(("http://", "https://")):
        raise ValueError(f"A mirror's address starts with http:// or https://, unlike {mirror!r}.")
    cache.mkdir(parents=True, exist_ok=True)
    work = cache / f".{name}.partial"
    try:
        with FileLock(cache / f".{name}.lock", blocking=False):
            files = [_download(d, work / "files", mirror, progress) for d in entry.downloads]
            _assemble(entry, files, work / "set")
            _install(entry, work / "set", cache / entry.folder)
            shutil.rmtree(work)
    except Timeout as error:
        raise DownloadFailed(f"Another process is already fetching {name}.") from error
    return cache / entry.folder


def _download(download: Download, folder: Path, mirror: str | None, progress: bool) -> Path:
    import pooch
    import requests
    from tqdm import tqdm

    name = download.url.rpartition("/")[2]
    url = f"{mirror.rstrip('/')}/{name}" if mirror else download.url
    # A killed run cannot remove the temporary file that pooch was writing.
    for stale in folder.glob("tmp*"):
        stale.unlink()
    pooch.get_logger().setLevel("WARNING")
    with tqdm(desc=name, total=1, unit="B", unit_scale=True, disable=not progress) as bar:
        downloader = pooch.HTTPDownloader(
            progressbar=bar if progress else False, chunk_size=1 << 16, timeout=_TIMEOUT_SECONDS
        )
        try:
            return Path(pooch.retrieve(url, download.checksum, name, folder, downloader=downloader))
        except requests.RequestException as error:
            raise DownloadFailed(f"Could not download {url}: {error}") from error
        except ValueError as error:
            raise DownloadFailed(
                f"{url} does not have the checksum {download.checksum}, so it was discarded. "
                "The connection may have been cut, or the file may have changed."
            ) from error


def _assemble(entry: Entry, files: list[Path], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        for download, file in zip(entry.downloads, files, strict=True):
            if download.unpack is None:
                shutil.copyfile(file, folder / file.name)
            else:
                unpack(file, download.unpack, folder)
        for file in sorted(folder.glob(entry.nested)) if entry.nested else []:
            unpack(file, "", file.parent)
            file.unlink()
    except tarfile.TarError as error:
        raise DownloadFailed(f"Could not unpack {file}: {error}") from error
    if missing := [part for part in entry.parts if not (folder / part).exists()]:
        raise DownloadFailed(f"The download of {entry.name} lacks {', '.join(missing)}.")


def _install(entry: Entry, ready: Path, folder: Path) -> None:
    """Move the parts one by one, since two sets may share a folder."""
    folder.mkdir(exist_ok=True)
    for part in entry.parts:
        if (folder / part).exists():
            (folder / part).rename(ready / f"{part}.replaced")
        (ready / part).rename(folder / part)
