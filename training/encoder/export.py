"""Writes the network in the form that the Go package encoder embeds."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from encoder import corpus, frontend
from encoder.network import LOOKAHEAD, PHONETIC, Block, Network
from encoder.scenes import Mixer

MAX_WEIGHT = 63  # It keeps a sum of two products within the 16 bits that AVX2 gives it.
CALIBRATION_BATCHES = 10


def floats(values: Tensor) -> bytes:
    """Return little-endian floats of 32 bits."""
    return values.detach().numpy().astype("<f4").tobytes()


def quantised(weights: Tensor, biases: Tensor) -> bytes:
    """Return a layer's scale for each output, its biases, and its weights as signed bytes."""
    scales = weights.abs().amax(dim=1) / MAX_WEIGHT
    levels = torch.round(weights / scales[:, None])
    return floats(scales) + floats(biases) + levels.numpy().astype(np.int8).tobytes()


@dataclass(frozen=True)
class Calibration:
    """What is folded into the heads, having been measured on some scenes."""

    # This halfway evens out the phonetic vectors' variances, and keeps their length. Broad
    # classes of sound would otherwise drown the fine differences that tell words apart.
    whitener: Tensor
    # These even out the heads' inputs, of which one would otherwise take the whole range of a byte.
    gains: Tensor


@torch.no_grad()
def calibrate(network: Network, mixer: Mixer) -> Calibration:
    """Measure the network's last layer on the steps that it takes for speech."""
    mixer.rng = np.random.default_rng(0)
    hidden = torch.cat([network.hidden(mixer.batch().inputs) for _ in range(CALIBRATION_BATCHES)])
    outputs = network.head(hidden)
    spoken = outputs[..., PHONETIC] > 1
    vectors = outputs[spoken][:, :PHONETIC]
    variances, directions = torch.linalg.eigh(vectors.T @ vectors)
    scales = (variances + 0.02 * variances.mean()) ** -0.25
    scales *= (variances.sum() / (variances * scales**2).sum()).sqrt()
    return Calibration(directions * scales @ directions.T, hidden[spoken].square().mean(0).rsqrt())


@torch.no_grad()
def write(network: Network, calibration: Calibration, path: Path) -> None:
    """Write the layers in the order in which they run. Their shapes are not written."""
    parts = [quantised(network.stem.weight, network.stem.bias)]
    for block in network.blocks:
        assert isinstance(block, Block)
        parts.append(floats(block.taps))
        parts += [quantised(layer.weight, layer.bias) for layer in (block.expand, block.contract)]

    # The two heads become one layer.
    def joined(head: Tensor, cepstral: Tensor) -> Tensor:
        return torch.cat([calibration.whitener @ head[:PHONETIC], cepstral, head[PHONETIC:]])

    weights = joined(network.head.weight, network.cepstral_head.weight) / calibration.gains
    parts.append(floats(calibration.gains))
    parts.append(quantised(weights, joined(network.head.bias, network.cepstral_head.bias)))
    path.write_bytes(b"".join(parts))


@torch.no_grad()
def write_reference(network: Network, whitener: Tensor, recording: Path, path: Path) -> None:
    """Write what the unquantised network makes of a recording, for the Go package's test."""
    samples = torch.from_numpy(corpus.read(recording))[None]
    levels = frontend.log_mel(samples, frontend.mel_filters(torch.ones(1)))
    inputs = frontend.network_inputs(levels, torch.tensor([frontend.LEAST_PEAK]))
    phonetic, cepstral, log_odds = (output[0, LOOKAHEAD:] for output in network(inputs))
    steps = torch.cat([phonetic @ whitener.T, cepstral, log_odds.sigmoid()[:, None]], dim=1)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(floats(steps))
