"""Reads the training corpus, less the part that is held out for fitting and testing."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import ndimage, signal

RATE = 16_000
STEP = 320  # samples in one step of the teacher and of the encoder

Samples = NDArray[np.float32]

# Every fifth room, noise and piece of music is held out, and every tenth file of speech.
# The Go package internal/testenv/corpus makes the same choice.
HELD_OUT_SOUNDS = 5
HELD_OUT_SPEECH = 10


@dataclass(frozen=True)
class Speech:
    """Utterances of one loudness, end to end, each a whole number of steps long."""

    samples: NDArray[np.int16]
    bounds: NDArray[np.int64]  # Utterance i takes the steps from bounds[i] to bounds[i + 1].
    active: NDArray[np.bool_]  # For each step, whether somebody is speaking.

    LEVEL = 2_000  # The root mean square of the active samples.

    def excerpt(self, first: int, steps: int) -> Samples:
        """Return the samples of some steps, scaled so that speech has a power of 1."""
        samples = self.samples[first * STEP : (first + steps) * STEP]
        return np.divide(samples, self.LEVEL, dtype=np.float32)


def kept(paths: list[Path], period: int) -> list[Path]:
    """Return the paths that are not held out."""
    return [path for i, path in enumerate(sorted(paths)) if i % period != period - 1]


def read(path: Path) -> Samples:
    """Return a file as mono samples at RATE."""
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return np.asarray(signal.resample_poly(samples.mean(axis=1), RATE, rate), np.float32)


def read_sounds(folder: Path) -> list[Samples]:
    """Return the rooms, noises or music of a folder that are not held out."""
    paths = [path for path in folder.iterdir() if path.suffix in {".opus", ".flac"}]
    return [read(path) for path in kept(paths, HELD_OUT_SOUNDS)]


def voice_activity(utterance: Samples) -> NDArray[np.bool_]:
    """Mark the steps that stand clear of the noise, and the short gaps between them."""
    # Emphasis keeps a weak fricative from passing for silence.
    emphasised = signal.lfilter([1, -0.9], 1, utterance).reshape(-1, STEP)
    decibels = 10 * np.log10(np.mean(emphasised**2, axis=1) + 1e-12)
    peak = decibels.max()
    above_noise = min(np.percentile(decibels, 5) + 8, peak - 20)
    loud = np.pad(decibels > max(peak - 38, above_noise), 8)
    closed = ndimage.binary_closing(loud, np.ones(8))
    return np.asarray(ndimage.binary_opening(closed, np.ones(3))[8:-8], np.bool_)


def read_speech(folder: Path) -> Speech:
    """Return the utterances that the index.tsv of each subfolder lists."""
    spans: dict[Path, list[tuple[float, float]]] = {}
    for index in sorted(folder.glob("*/index.tsv")):
        with index.open(encoding="utf-8") as lines:
            for name, start, end, *_ in csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                spans.setdefault(index.parent / name, []).append((float(start), float(end)))

    utterances = []
    activities = []
    for path in kept(list(spans), HELD_OUT_SPEECH):
        recording = read(path)
        for first, last in spans[path]:
            utterance = recording[round(first * RATE) : round(last * RATE)]
            utterance = utterance[: len(utterance) // STEP * STEP]
            active = voice_activity(utterance)
            if not active.any():
                continue
            gain = Speech.LEVEL / (utterance.reshape(-1, STEP)[active].std() + 1e-6)
            utterances.append(np.clip(utterance * gain, -32_767, 32_767).astype(np.int16))
            activities.append(active)
    bounds = np.cumsum([0] + [len(active) for active in activities])
    return Speech(np.concatenate(utterances), bounds, np.concatenate(activities))
