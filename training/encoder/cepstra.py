"""Computes the encoder's second target: the spectral detail of clean speech, which Whisper drops.

It is what tells one speaker's words apart when each has been taught only once.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import fft, ndimage

from encoder import frontend
from encoder.corpus import Speech
from encoder.network import CEPSTRAL

BANDS = 28  # The higher ones hold more of the codec than of the voice.
COEFFICIENTS = CEPSTRAL // 2  # Each is followed by its slope.
LIFTER = np.sqrt(np.arange(COEFFICIENTS)) + 0.25 * (np.arange(COEFFICIENTS) == 0)
SLOPE_WEIGHT = 4
VALLEY_FLOOR = 0.015  # of a frame's mean power, below which noise would hide the spectrum
PRIOR_STEPS = 100  # at which an utterance's own mean is trusted as much as the corpus's


def of_utterance(speech: Speech, first: int, last: int) -> NDArray[np.float64]:
    """Return the liftered cepstra and their slopes, centred as the teacher's steps are."""
    samples = np.pad(speech.excerpt(first, last - first), frontend.WINDOW // 2)
    filters = frontend.mel_filters(torch.ones(1))[..., :BANDS]
    power = frontend.log_mel(torch.from_numpy(samples)[None], filters)[0].exp().numpy()
    power /= power.sum(axis=1).max()
    levels = np.log(power + 1e-5 + VALLEY_FLOOR * power.mean(axis=1, keepdims=True))
    cepstra = fft.dct(levels, norm="ortho")[:, :COEFFICIENTS] * LIFTER
    slopes = ndimage.correlate1d(cepstra, np.arange(-2, 3) / 10, axis=0, mode="nearest")
    both = np.hstack([cepstra, SLOPE_WEIGHT * slopes])
    smoothed = ndimage.correlate1d(both, [0.25, 0.5, 0.25], axis=0, mode="nearest")
    return np.asarray(smoothed[::2][: last - first])


def compute_cepstra(speech: Speech) -> NDArray[np.float16]:
    """Return a vector for each step, less the mean that its microphone and its speaker give."""
    spans = list(zip(speech.bounds[:-1], speech.bounds[1:], strict=True))
    vectors = np.concatenate([of_utterance(speech, *span).astype(np.float32) for span in spans])
    vectors -= vectors[speech.active].mean(axis=0, dtype=np.float64).astype(np.float32)
    for first, last in spans:
        spoken = vectors[first:last][speech.active[first:last]]
        vectors[first:last] -= spoken.sum(axis=0) / (len(spoken) + PRIOR_STEPS)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors.astype(np.float16)
