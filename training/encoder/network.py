"""The encoder: a causal stack of convolutional blocks, run in Go by the package encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

INPUTS = 68  # of a step: two frames of 32 bands, the rise of the level, and padding
STEM_STEPS = 3
WIDTH = 192
HIDDEN = 384
TAPS = 5

# The outputs of a step are two vectors, and then the log odds that it is speech.
PHONETIC = 96
CEPSTRAL = 32

# Each block has a dilation, and a number of steps by which it delays its input to look ahead.
BLOCKS = ((1, 1), (1, 1), (2, 2), (1, 0), (3, 0), (2, 0), (1, 0), (4, 0), (2, 0), (1, 0))
LOOKAHEAD = STEM_STEPS // 2 + sum(delay for _, delay in BLOCKS)


def delayed(steps: Tensor, delay: int) -> Tensor:
    """Return a batch of sequences as it was some steps earlier, with zeros before its start."""
    return functional.pad(steps, (0, 0, delay, 0))[:, : steps.shape[1]]


def normalised(steps: Tensor) -> Tensor:
    """Scale each step to a root mean square of 1."""
    return functional.rms_norm(steps, steps.shape[-1:], eps=1e-5)


class Block(nn.Module):
    """A filter in time for each channel, and then a perceptron across the channels."""

    def __init__(self, dilation: int, delay: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.delay = delay
        self.taps = nn.Parameter(torch.randn(TAPS, WIDTH) * 0.35)  # The newest step's are first.
        self.expand = nn.Linear(WIDTH, HIDDEN)
        self.contract = nn.Linear(HIDDEN, WIDTH)
        self.contract.weight.data *= 0.3

    def forward(self, steps: Tensor) -> Tensor:
        """Return the steps with this block's contribution added."""
        taps = self.taps.to(steps.dtype)
        filtered = taps[0] * steps
        for k in range(1, TAPS):
            filtered = filtered + taps[k] * delayed(steps, k * self.dilation)
        update: Tensor = self.contract(functional.relu(self.expand(normalised(filtered))))
        return delayed(steps, self.delay) + update


class Network(nn.Module):
    """Output t describes the step t - LOOKAHEAD of the input."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Linear(STEM_STEPS * INPUTS, WIDTH)
        self.blocks = nn.Sequential(*(Block(*shape) for shape in BLOCKS))
        self.head = nn.Linear(WIDTH, PHONETIC + 1)
        self.head.weight.data *= 0.1
        self.cepstral_head = nn.Linear(WIDTH, CEPSTRAL)
        self.cepstral_head.weight.data *= 0.1

    def hidden(self, inputs: Tensor) -> Tensor:
        """Return what the heads read."""
        stacked = torch.cat([delayed(inputs, k) for k in reversed(range(STEM_STEPS))], dim=-1)
        return normalised(self.blocks(self.stem(stacked)))

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return each step's phonetic vector, its cepstral vector and its log odds of speech."""
        hidden = self.hidden(inputs)
        outputs = self.head(hidden)
        return outputs[..., :PHONETIC], self.cepstral_head(hidden), outputs[..., PHONETIC]
