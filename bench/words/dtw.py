"""The peer: MFCC and dynamic time warping against the nearest examples.

Audio that is compared must share one sample rate. The settings were tuned on the digits' takes
3-5, 7-9 and 30-49, and on recordings of the wake phrases.
"""

import functools

import numba
import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.fft import dct, rfft

Floats = NDArray[np.float32]

BANDS = 24
PRE_EMPHASIS = 0.7
STEP_PENALTY = 0.05  # for a step off the diagonal
SKIP_COST = 1.3  # for each frame that is left unmatched at either end
NEAREST = 3  # examples of a word, whose mean distance is the word's


@functools.cache
def mel_filters(rate: int, size: int) -> Floats:
    """Return triangles that span the band which a rate carries."""
    low, high = 2595 * np.log10(1 + np.array([100, min(7600, 0.475 * rate)]) / 700)
    edges = 700 * (10 ** (np.linspace(low, high, BANDS + 2) / 2595) - 1)
    hertz = np.arange(size // 2 + 1) * rate / size
    widths = np.diff(edges)[:, None]
    rising = (hertz - edges[:-2, None]) / widths[:-1]
    falling = (edges[2:, None] - hertz) / widths[1:]
    return np.asarray(np.maximum(0, np.minimum(rising, falling)).T, np.float32)


def mel_power(samples: Floats, rate: int) -> Floats:
    """Return the power in each band, every 10 ms."""
    window = int(0.025 * rate)
    emphasised = np.r_[samples[:1], samples[1:] - PRE_EMPHASIS * samples[:-1]].astype(np.float32)
    emphasised = np.pad(emphasised, (0, max(0, window - len(emphasised))))
    frames = np.lib.stride_tricks.sliding_window_view(emphasised, window)[:: int(0.01 * rate)]
    size = 1 << (window - 1).bit_length()
    spectra = rfft(frames * np.hamming(window).astype(np.float32), size)
    return np.asarray(abs(spectra) ** 2 @ mel_filters(rate, size) + 1e-12)


def trimmed(power: Floats) -> Floats:
    """Return the strongest burst, across gaps of up to 250 ms, with a peak of 1."""
    decibels = 10 * np.log10(power.sum(1))
    margin = decibels - (decibels.max() - 30)
    if len(decibels) > 100:  # A long clip shows its noise, which a frame must stand above.
        noise = power[decibels <= np.percentile(decibels, 30)].mean(0)
        rise = 10 * np.log10((power / noise).mean(1))
        margin = np.minimum(margin, rise - min(3, rise.max() / 2))
    loud = np.flatnonzero(margin > 0) if margin.max() > 0 else np.array([decibels.argmax()])
    bursts = np.split(loud, np.flatnonzero(np.diff(loud) > 25) + 1)
    burst = max(bursts, key=lambda frames: margin[frames].sum())
    kept = power[max(0, burst[0] - 2) : burst[-1] + 3]
    return np.asarray(kept / kept.max())


def slopes(cepstra: Floats, reach: int) -> Floats:
    """Return the regression of each cepstrum over so many frames on each side."""
    at = np.arange(len(cepstra))
    steps = range(1, reach + 1)
    total = sum(
        k * (cepstra[np.minimum(at + k, at[-1])] - cepstra[np.maximum(at - k, 0)]) for k in steps
    )
    return np.asarray(total / (2 * sum(k * k for k in steps)))


def features(recording: str | Floats, rate: int = 0) -> Floats:
    """Return a unit vector for each 10 ms of the word in a file, or in samples at a rate."""
    if isinstance(recording, str):
        recording, rate = soundfile.read(recording, dtype="float32")
    samples = np.asarray(recording, np.float32)
    power = trimmed(mel_power(samples.mean(1) if samples.ndim == 2 else samples, rate))
    floor = 1e-4 + power.mean(1, keepdims=True) * 10**-1.5
    cepstra = dct(np.log(power + floor), norm="ortho")[:, :11]
    cepstra = cepstra - cepstra.mean(0) * np.r_[1, [0.5] * 10]
    cepstra *= np.r_[0.25, np.sqrt(np.arange(1, 11))]
    vectors = np.c_[cepstra, 4 * slopes(cepstra, 2), 6 * slopes(cepstra, 5)[:, :8]]
    lengths = np.sqrt((vectors * vectors).sum(1, keepdims=True) + 1e-9)
    return np.asarray(vectors / lengths, np.float32)


@numba.njit(fastmath=True)
def distance(a: Floats, b: Floats) -> float:
    """Return the symmetric distance along the best path, for each frame."""
    n = len(a)
    m = len(b)
    previous = np.arange(m + 1) * SKIP_COST
    row = np.empty(m + 1)
    best = 1e30
    for i in range(n):
        row[0] = (i + 1) * SKIP_COST
        for j in range(m):
            squares = np.float32(0)
            for k in range(a.shape[1]):
                squares += (a[i, k] - b[j, k]) ** 2
            step = np.sqrt(squares)
            aside = min(previous[j + 1], row[j]) + step + STEP_PENALTY
            row[j + 1] = min(previous[j] + 2 * step, aside)
        previous, row = row, previous
        best = min(best, previous[m] + (n - 1 - i) * SKIP_COST)
    for j in range(1, m + 1):
        best = min(best, previous[j] + (m - j) * SKIP_COST)
    return best / (n + m)


def classify(heard: Floats, vocabulary: dict[str, list[Floats]]) -> str:
    """Return the word whose nearest examples are nearest."""

    def word_distance(word: str) -> float:
        distances = sorted(distance(heard, example) for example in vocabulary[word])
        return float(np.mean(distances[:NEAREST]))

    return min(vocabulary, key=word_distance)
