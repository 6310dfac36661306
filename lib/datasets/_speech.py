"""English and Mandarin speech: the paper's two corpora, and two small sets from Debian."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from . import _voices
from ._audio import Utterance, recording
from ._places import DamagedData, choose
from ._records import Dataset, Source

Speech = Dataset[tuple[Utterance, ...]]

_SYNTHETIC = "tones that a program sounds for each symbol"


def english_prompts(*, stand_in: bool | None = None) -> Speech:
    """Load the telephone prompts of Asterisk: one speaker, at 8 kHz.

    Transcripts hold small letters, apostrophes and spaces. Prompts whose text has digits or stage
    directions are left out, since it does not spell what is said. About one text in seven is held
    out, with every recording of it. ``stand_in`` and the errors are as in :func:`mnist`.

    >>> utterance = english_prompts(stand_in=True).train[0]
    >>> len(utterance.audio(16_000)) / len(utterance.audio(8000))
    2.0
    """
    if not (paths := choose("english-prompts", stand_in)):
        return _split(_voices.english(), Source(replaced=(("english-prompts", _SYNTHETIC),)))
    script, utterances = paths["core-sounds-en.txt.gz"], []
    for line in _lines(script):
        name, _, text = line.partition(":")
        path = paths["en_US_f_Allison"] / f"{name}.wav"
        words = re.findall(r"[a-z']+", text.lower())
        # The script also lists a few prompts that the package leaves out.
        if words and re.fullmatch(r"[A-Za-z' .,!?:;\"-]+", text) and path.is_file():
            utterances.append(recording(name, " ".join(words), path))
    return _checked(_split(utterances, Source(("english-prompts",))), script)


def mandarin_syllables(*, stand_in: bool | None = None) -> Speech:
    """Load the syllables of the input method gcin: two speakers, at 44.1 kHz.

    A transcript is one syllable in Zhuyin, without its tone. About one syllable in seven is held
    out, in all its tones and from both speakers. ``stand_in`` and the errors are as in
    :func:`mnist`.

    >>> data = mandarin_syllables(stand_in=True)
    >>> {said.text for said in data.train} & {said.text for said in data.test}
    set()
    """
    if not (paths := choose("mandarin-syllables", stand_in)):
        return _split(_voices.mandarin(), Source(replaced=(("mandarin-syllables", _SYNTHETIC),)))
    utterances = []
    for path in sorted(paths["ogg"].glob("*/*.ogg")):
        if not re.fullmatch(r"[ㄅ-ㄩ]+[1-4]?", syllable := path.parent.name):
            raise DamagedData(path.parent, "its name is not a syllable in Zhuyin")
        utterances.append(recording(f"{syllable}/{path.stem}", syllable.rstrip("1234"), path))
    return _checked(_split(utterances, Source(("mandarin-syllables",))), paths["ogg"])


def librispeech(hours: int = 100, *, stand_in: bool | None = None) -> Speech:
    """Load LibriSpeech, with ``test-clean`` held out and transcripts in small letters.

    Args:
        hours: 100 for ``train-clean-100``, or 960 for all three training parts.
        stand_in: As in :func:`mnist`. The stand-in is :func:`english_prompts`.

    Raises:
        ValueError: ``hours`` is another number. Also as in :func:`mnist`.

    >>> librispeech(stand_in=True).source.command
    'proofbook data fetch librispeech'
    """
    if hours not in (100, 960):
        raise ValueError(f"LibriSpeech has training sets of 100 and 960 hours, not {hours!r}.")
    names = ("librispeech",) if hours == 100 else ("librispeech", "librispeech-860")
    found = {name: choose(name, stand_in) for name in names}
    if absent := [name for name, paths in found.items() if not paths]:
        return _standing_in(english_prompts, stand_in, absent)
    parts = {part: path for paths in found.values() if paths for part, path in paths.items()}
    test = _read_books(parts.pop("test-clean"))
    train = tuple(utterance for path in parts.values() for utterance in _read_books(path))
    return Dataset(train, test, Source(names))


def aishell(*, stand_in: bool | None = None) -> Speech:
    """Load the ``train`` and ``test`` parts of AISHELL-1. The stand-in is the Mandarin syllables.

    Transcripts are Chinese characters, without spaces. The few recordings that have none are left
    out. ``stand_in`` and the errors are as in :func:`mnist`.

    >>> aishell(stand_in=True).source.label
    'a stand-in for AISHELL-1'
    """
    if not (paths := choose("aishell", stand_in)):
        return _standing_in(mandarin_syllables, stand_in, ["aishell"])
    texts = dict(_transcripts(paths["transcript"] / "aishell_transcript_v0.8.txt"))

    def read(folder: Path) -> tuple[Utterance, ...]:
        files = [path for path in sorted(folder.glob("*/*.wav")) if path.stem in texts]
        if not files:
            raise DamagedData(folder, "no transcribed recordings; are the inner archives unpacked?")
        return tuple(recording(f.stem, texts[f.stem].replace(" ", ""), f) for f in files)

    return Dataset(read(paths["wav"] / "train"), read(paths["wav"] / "test"), Source(("aishell",)))


def _standing_in(load: Callable[..., Speech], stand_in: bool | None, names: list[str]) -> Speech:
    small = load(stand_in=stand_in)
    what = _SYNTHETIC if small.source.stand_in else small.source.label
    source = Source(small.source.real, tuple((name, what) for name in names))
    return Dataset(small.train, small.test, source)


def _read_books(folder: Path) -> tuple[Utterance, ...]:
    utterances = []
    for chapter in sorted(filter(Path.is_dir, folder.glob("*/*"))):
        script = chapter / f"{chapter.parent.name}-{chapter.name}.trans.txt"
        texts = dict(_transcripts(script))
        if odd := texts.keys() ^ {path.stem for path in chapter.glob("*.flac")}:
            raise DamagedData(script, f"{min(odd)} has only one of a recording and a transcript")
        utterances += [recording(n, t.lower(), chapter / f"{n}.flac") for n, t in texts.items()]
    if not utterances:
        raise DamagedData(folder, "it holds no recordings")
    return tuple(utterances)


def _transcripts(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(_lines(path), 1):
        if len(words := line.split()) == 1:
            raise DamagedData(path, f"line {number} has a name and no text")
        if words:
            yield words[0], " ".join(words[1:])


def _lines(path: Path) -> list[str]:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return content.decode("utf-8-sig").splitlines()
    except FileNotFoundError as error:
        raise DamagedData(path, "it is missing") from error
    except (gzip.BadGzipFile, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise DamagedData(path, error) from error


def _split(utterances: Iterable[Utterance], source: Source) -> Speech:
    """Split by a hash of the text, so that no held-out text is ever heard in training."""
    train: list[Utterance] = []
    test: list[Utterance] = []
    for utterance in utterances:
        (train if zlib.crc32(utterance.text.encode()) % 7 else test).append(utterance)
    return Dataset(tuple(train), tuple(test), source)


def _checked(speech: Speech, path: Path) -> Speech:
    if not speech.train or not speech.test:
        raise DamagedData(path, f"it leads to only {len(speech.train + speech.test)} recordings")
    return speech
