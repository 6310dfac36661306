"""The three losses, and the measurements of a trained model."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lib import datasets
from lib.datasets import Utterance
from lib.ferero import Preference

from .._task import Task
from ._configuration import SMALL, Configuration
from ._corpus import Corpus, Phrases
from ._features import LogMel
from ._model import CONTEXT, FUTURE, Recogniser
from ._text import BLANK, Vocabulary, error_rate

OBJECTIVES = ("CPC", "Mandarin", "English")

_LANGUAGES = OBJECTIVES[1:]
_SYLLABLES_IN_A_PHRASE = 3
# CPC's loss depends on the number of rival clips, so that number cannot follow the batch size.
_CLIPS = 16
_MEASURED_AT_ONCE, _MEASURED_PHRASES, _MEASURED_CLIP_SETS = 32, 400, 40


def preference(ceiling: float, gap: float) -> Preference:
    """The paper's wishes: CPC's loss is at most `ceiling`, and Mandarin - English = `gap`.

    >>> preference(ceiling=0.9, gap=0).bg.tolist()
    [-0.9]
    """
    return Preference(Bg=[1, 0, 0], bg=-ceiling, Bh=[0, 1, -1], bh=-gap)


class Batch(NamedTuple):
    clips: Tensor
    mandarin: Phrases
    english: Phrases


class _Hearing(NamedTuple):
    """A model's mean loss on some phrases, what was said in them, and what it heard."""

    loss: float
    said: list[str]
    heard: list[str]


class Speech(Task):
    """Speech in two languages. The losses are in the order of `OBJECTIVES`.

    A CTC loss is in nats a token, averaged over the phrases. CPC's is the cross-entropy of picking
    a clip's own future from among those of 16 clips, so guessing scores log 16. A batch of size n
    has n phrases of each language, and one set of clips. The model is on the GPU if there is one
    and the configuration takes the full corpora.

    Args:
        stand_in: as in `lib.datasets.english_prompts`; the full corpora have none here.

    Raises:
        FileNotFoundError: the configuration takes a corpus that was not found.
    """

    def __init__(
        self, configuration: Configuration = SMALL, *, stand_in: bool | None = None
    ) -> None:
        self.configuration = configuration
        if full := configuration.corpora:
            mandarin = datasets.aishell(stand_in=False)
            english = datasets.librispeech(stand_in=False)
            unlabelled = datasets.librispeech(960, stand_in=False)
        else:
            mandarin = datasets.mandarin_syllables(stand_in=stand_in)
            unlabelled = english = datasets.english_prompts(stand_in=stand_in)
        self.source = mandarin.source + unlabelled.source
        spectrum = LogMel(configuration.sample_rate, configuration.mels)

        def corpora(mandarin: Sequence[Utterance], english: Sequence[Utterance]) -> list[Corpus]:
            fewest, most = configuration.lengths
            kept = [utterance for utterance in english if fewest <= len(utterance.text) <= most]
            join = 1 if full else _SYLLABLES_IN_A_PHRASE
            return [
                Corpus(mandarin, spectrum, keep=not full, join=join),
                Corpus(kept, spectrum, keep=not full),
            ]

        self._train = corpora(mandarin.train, english.train)
        self._test = corpora(mandarin.test, english.test)
        self._unlabelled = corpora(mandarin.train, unlabelled.train) if full else self._train
        self._vocabularies = [
            Vocabulary([utterance.text for utterance in corpus.utterances], size)
            for corpus, size in zip(self._train, configuration.outputs, strict=True)
        ]

    def model(self) -> nn.Module:
        model = Recogniser(self.configuration, [words.size for words in self._vocabularies])
        return model.cuda() if self.configuration.corpora and torch.cuda.is_available() else model

    def optimizer(self, model: nn.Module, rate: float, momentum: float) -> torch.optim.Optimizer:
        """Adam, with a rate of their own for the two languages' heads."""
        heads = [p for name, p in model.named_parameters() if name.startswith("heads.")]
        shared = [p for name, p in model.named_parameters() if not name.startswith("heads.")]
        head_rate = rate * self.configuration.head_rate
        groups: list[dict[str, Any]] = [{"params": shared}, {"params": heads, "lr": head_rate}]
        return torch.optim.Adam(groups, lr=rate, betas=(momentum, 0.98), fused=True)

    def batch(self, size: int, generator: np.random.Generator) -> Batch:
        mandarin, english = (corpus.draw(size, generator) for corpus in self._train)
        return Batch(self._clips(self._unlabelled, generator), mandarin, english)

    def losses(self, model: nn.Module, batch: Batch) -> list[Tensor]:
        losses = [_cpc(model, batch.clips)]
        for head, (spectra, texts) in enumerate([batch.mandarin, batch.english]):
            scores, lengths = model(spectra, head)
            losses.append(self._ctc(scores, lengths, texts, head).mean())
        return losses

    @torch.no_grad()
    def evaluate(self, model: nn.Module) -> dict[str, list[float]]:
        """Measure the losses, and the held-out error rates of the most likely token in each frame.

        The keys are `train_loss` (on at most 400 phrases of each language), `test_loss`,
        `test_character_error` (Mandarin, English) and `test_word_error` (English).
        """
        train = [
            self._listen(model, corpus, head, _MEASURED_PHRASES)
            for head, corpus in enumerate(self._train)
        ]
        test = [self._listen(model, corpus, head) for head, corpus in enumerate(self._test)]
        english = test[_head("English")]
        said, heard = ([text.split() for text in texts] for texts in (english.said, english.heard))
        return {
            "train_loss": [self._mean_cpc(model, self._unlabelled), *(part.loss for part in train)],
            "test_loss": [self._mean_cpc(model, self._test), *(part.loss for part in test)],
            "test_character_error": [error_rate(part.said, part.heard) for part in test],
            "test_word_error": [error_rate(said, heard)],
        }

    def held_out(self, language: str) -> Phrases:
        """The held-out phrases of "Mandarin" or "English"."""
        corpus = self._test[_head(language)]
        return next(corpus.sweep(len(corpus.utterances)))

    @torch.no_grad()
    def transcribe(self, model: nn.Module, spectra: Sequence[Tensor], language: str) -> list[str]:
        """Write down what the model hears in some spectra of "Mandarin" or "English"."""
        head = _head(language)
        scores, lengths = model(spectra, head)
        return self._decode(scores, lengths, head)

    def _clips(self, corpora: Sequence[Corpus], generator: np.random.Generator) -> Tensor:
        count, frames = _CLIPS // len(corpora), (CONTEXT + FUTURE) * self.configuration.stride
        return torch.stack([clip for c in corpora for clip in c.clips(count, frames, generator)])

    def _mean_cpc(self, model: nn.Module, corpora: Sequence[Corpus]) -> float:
        generator = np.random.default_rng(0)
        sets = (self._clips(corpora, generator) for _ in range(_MEASURED_CLIP_SETS))
        return float(torch.stack([_cpc(model, clips) for clips in sets]).mean())

    def _ctc(self, scores: Tensor, lengths: list[int], texts: Sequence[str], head: int) -> Tensor:
        """Each phrase's loss a token. It is 0 for one with too few frames to spell its text."""
        targets = [self._vocabularies[head].encode(text) for text in texts]
        sizes = torch.tensor([len(target) for target in targets])
        tokens = torch.tensor([token for target in targets for token in target], dtype=torch.long)
        losses = functional.ctc_loss(
            scores.transpose(0, 1),
            tokens.to(scores.device),
            torch.tensor(lengths),
            sizes,
            blank=BLANK,
            reduction="none",
            zero_infinity=True,
        )
        return losses / sizes.clamp(min=1).to(losses)

    def _decode(self, scores: Tensor, lengths: list[int], head: int) -> list[str]:
        paths = zip(scores.argmax(-1).tolist(), lengths, strict=True)
        return [self._vocabularies[head].decode(path[:length]) for path, length in paths]

    def _listen(
        self, model: nn.Module, corpus: Corpus, head: int, most: int | None = None
    ) -> _Hearing:
        losses, said, heard = [], [], []
        for spectra, texts in corpus.sweep(_MEASURED_AT_ONCE, most):
            scores, lengths = model(spectra, head)
            losses.append(self._ctc(scores, lengths, texts, head))
            said += texts
            heard += self._decode(scores, lengths, head)
        return _Hearing(float(torch.cat(losses).mean()), said, heard)


def _cpc(model: nn.Module, clips: Tensor) -> Tensor:
    scores = cast(Recogniser, model).contrast(clips)
    return -scores.log_softmax(-1).diagonal(dim1=1, dim2=2).mean()


def _head(language: str) -> int:
    if language not in _LANGUAGES:
        raise ValueError(f"language must be one of {_LANGUAGES}, not {language!r}")
    return _LANGUAGES.index(language)
