"""Computes the encoder's first target: a middle layer of Whisper, less the speaker."""

import logging

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import linalg, ndimage, signal
from torch import Tensor
from torch.nn import functional
from transformers import WhisperFeatureExtractor, WhisperModel

from encoder.corpus import STEP, Samples, Speech
from encoder.network import PHONETIC

MODEL = "openai/whisper-small"
LAYER = 8
WINDOW = 300  # steps that the teacher hears at once
BATCH = 4
FITTING_WINDOWS = 300
SPEAKER_WEIGHT = 3  # of the variance between recordings, beside that between two views of one
SHRINKAGE = 0.2
MARGIN = 3  # steps on each side of speech that keep the teacher's features

log = logging.getLogger(__name__)


class Teacher:
    """The first layers of Whisper's encoder, run on windows that are not padded to 30 s."""

    def __init__(self) -> None:
        self.encoder = WhisperModel.from_pretrained(MODEL).encoder.bfloat16().eval()
        self.filters = torch.tensor(WhisperFeatureExtractor().mel_filters).float().T

    @torch.no_grad()
    def __call__(self, windows: list[Samples]) -> Tensor:
        """Return features for each step of each window."""
        samples = torch.tensor(np.stack(windows)) * 0.07
        spectrum = torch.stft(samples, 400, 160, window=torch.hann_window(400), return_complex=True)
        mel = (self.filters @ spectrum[..., :-1].abs().square()).clamp(min=1e-10).log10()
        mel = (torch.maximum(mel, mel.amax((1, 2), keepdim=True) - 8) + 4) / 4
        hidden = functional.gelu(self.encoder.conv1(mel.bfloat16()))
        hidden = functional.gelu(self.encoder.conv2(hidden)).transpose(1, 2).contiguous()
        hidden = hidden + self.encoder.embed_positions.weight[: hidden.shape[1]]
        for layer in self.encoder.layers[:LAYER]:
            hidden = layer(hidden, None)
        return functional.layer_norm(hidden.float(), hidden.shape[-1:])


def other_view(
    window: Samples, rooms: list[Samples], rng: np.random.Generator
) -> tuple[Samples, NDArray[np.int64]]:
    """Return the same sounds in another voice, order and room, and the source of each step.

    A step that has no source, or lies at a cut, has -1.
    """
    stretch = rng.choice([16, 17, 18, 22, 23, 24])
    stretched = signal.resample_poly(window, stretch, 20)
    steps = len(stretched) // STEP
    cuts = np.cumsum(rng.integers(20, 60, steps // 20))
    pieces = np.split(np.arange(steps), cuts[cuts < steps - 10])
    view = np.zeros((3 * WINDOW, STEP), np.float32)
    sources = np.full(3 * WINDOW, -1)
    at = 0
    for piece in (pieces[i] for i in rng.permutation(len(pieces))):
        at += int(rng.integers(0, 15) * rng.integers(0, 2))
        view[at : at + len(piece)] = stretched[: steps * STEP].reshape(-1, STEP)[piece]
        sources[at + 2 : at + len(piece) - 2] = np.round(piece[2:-2] * 20 / stretch)
        at += len(piece)
    samples = view[:WINDOW].ravel()
    if rng.random() < 0.4:
        room = rooms[rng.integers(len(rooms))]
        room = room[np.abs(room).argmax() :]
        samples = signal.fftconvolve(samples, room / np.linalg.norm(room))[: len(samples)]
    if rng.random() < 0.25:
        samples = signal.resample_poly(signal.resample_poly(samples, 1, 2), 2, 1)
    noisy = samples + rng.normal(size=len(samples)) * 10 ** rng.uniform(-2.5, -1)
    return np.asarray(noisy * 10 ** rng.uniform(-1, 0.3), np.float32), sources[:WINDOW]


def covariance(rows: Tensor) -> NDArray[np.float64]:
    """Return the second moments of some rows."""
    return (rows.T @ rows / len(rows)).double().numpy()


def fit_projection(
    teacher: Teacher, speech: Speech, rooms: list[Samples], rng: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """Return the mean of the features, and the directions that say what was said.

    This is linear discriminant analysis with no labels. The variance to be ignored is that
    between two views of one sound, and that between the means of recordings.
    """
    frames = []
    differences = []
    for first in rng.integers(0, len(speech.active) - WINDOW, FITTING_WINDOWS):
        window = speech.excerpt(first, WINDOW)
        view, sources = other_view(window, rooms, rng)
        original, altered = teacher([window, view])
        active = speech.active[first : first + WINDOW]
        paired = (sources >= 0) & active[sources.clip(0, WINDOW - 1)] & (sources < WINDOW)
        frames.append(original[active])
        differences.append(original[sources[paired]] - altered[paired])
    mean = torch.cat(frames).mean(0)
    total = covariance(torch.cat(frames) - mean)
    between = covariance(torch.stack([rows.mean(0) for rows in frames if len(rows)]) - mean)
    ignored = covariance(torch.cat(differences)) / 2 + SPEAKER_WEIGHT * between
    ignored += SHRINKAGE * np.mean(np.diag(total)) * np.eye(len(total))
    best = (len(total) - PHONETIC, len(total) - 1)
    _, directions = linalg.eigh(total, ignored, subset_by_index=best)
    return mean, torch.tensor(directions).float()


def compute_targets(
    speech: Speech, rooms: list[Samples], rng: np.random.Generator
) -> NDArray[np.float16]:
    """Return a unit vector for each step of speech, and zeros for each step of silence."""
    teacher = Teacher()
    mean, directions = fit_projection(teacher, speech, rooms, rng)
    steps = len(speech.active)
    targets = np.zeros((steps, PHONETIC), np.float16)
    firsts = np.arange(0, steps, WINDOW).clip(max=steps - WINDOW)
    for done in range(0, len(firsts), BATCH):
        batch = firsts[done : done + BATCH]
        features = teacher([speech.excerpt(first, WINDOW) for first in batch])
        vectors = functional.normalize((features - mean) @ directions, dim=-1)
        for first, rows in zip(batch, vectors, strict=True):
            targets[first : first + WINDOW] = rows.numpy()
        if done % (100 * BATCH) == 0:
            log.info("teacher: %d of %d windows", done, len(firsts))
    targets[~ndimage.binary_dilation(speech.active, iterations=MARGIN)] = 0
    return targets
