"""Turns samples into the network's inputs, as the Go packages features and encoder do."""

import math

import torch
from scipy import fft
from torch import Tensor
from torch.nn import functional

from encoder.corpus import RATE
from encoder.network import INPUTS

HOP = 160
WINDOW = 400
FFT_SIZE = 512
BANDS = 32
PRE_EMPHASIS = 0.7

# Levels are natural logarithms of power.
LEAST_PEAK = math.log(1e-5)
PEAK_DECAY = 0.046  # in a step, which makes 10 dB a second
RANGE = 16.0  # below the peak, beyond which all levels are alike


def mel_filters(warps: Tensor) -> Tensor:
    """Return a bank of triangles for each warp, the factor by which it raises every frequency."""
    hertz = torch.linspace(0, RATE / 2, FFT_SIZE // 2 + 1)[:, None] * warps[:, None, None]
    mels = torch.linspace(math.log1p(100 / 700), math.log1p(7_600 / 700), BANDS + 2)
    edges = 700 * torch.expm1(mels)
    rising = (hertz - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - hertz) / (edges[2:] - edges[1:-1])
    return torch.minimum(rising, falling).clamp(min=0)


def log_mel(samples: Tensor, filters: Tensor, hop: int = HOP) -> Tensor:
    """Return the level of each band in each frame. A longer hop makes the speech quicker."""
    emphasised = samples - PRE_EMPHASIS * functional.pad(samples, (1, -1))
    windows = emphasised.unfold(-1, WINDOW, hop) * torch.hamming_window(WINDOW, periodic=False)
    # SciPy's transform is twice as fast as PyTorch's on AMD's processors.
    spectrum = torch.view_as_real(torch.from_numpy(fft.rfft(windows.numpy(), FFT_SIZE)))
    power = spectrum.square_().flatten(2) @ filters.repeat_interleave(2, dim=1)
    return torch.log(power + 1e-12)


def network_inputs(levels: Tensor, earlier_peak: Tensor) -> Tensor:
    """Pair the frames into steps, and measure them against a peak that decays slowly."""
    steps = levels[:, : levels.shape[1] // 2 * 2].reshape(len(levels), -1, 2 * BANDS)
    loudest = torch.cat([earlier_peak[:, None], steps.amax(-1)], dim=1).clamp(min=LEAST_PEAK)
    decay = PEAK_DECAY * torch.arange(loudest.shape[1])
    peaks = (loudest + decay).cummax(1).values - decay
    relative = (steps - peaks[:, 1:, None]).clamp(min=-RANGE) / 4 + 2
    rise = peaks.diff(dim=1).clamp(0, 4)[..., None] / 2
    return functional.pad(torch.cat([relative, rise], dim=-1), (0, INPUTS - 2 * BANDS - 1))
