"""Fits the network to the teacher, and resumes from its checkpoint if it is stopped."""

import logging
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from encoder.network import LOOKAHEAD, Network
from encoder.scenes import Batch, Mixer

LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.05
WARM_UP = 100  # updates
STEADY_SHARE = 0.35  # of the updates, after which the rate falls in a straight line to 0
FIRST_STAGE = 4_000  # updates, after which the cepstra and the tightly cut clips are added
CHECKPOINT_PERIOD = 500  # updates

log = logging.getLogger(__name__)


def vector_error(given: Tensor, wanted: Tensor, batch: Batch) -> Tensor:
    """Return the error of direction, and half that of position.

    The second makes a vector's length say how sure the network is of its direction.
    """
    speaking = batch.weights * batch.activity
    cosines = (given * wanted).sum(-1) * torch.rsqrt(given.square().sum(-1) + 1e-4)
    squares = (given - wanted).square().sum(-1)
    direction = ((1 - cosines) * speaking).sum() / speaking.sum()
    return direction + (squares * batch.weights).sum() / batch.weights.sum() / 2


def errors_of(network: Network, batch: Batch) -> Tensor:
    """Return the errors of the phonetic vectors, of the cepstral ones and of voice activity."""
    with torch.autocast("cpu", torch.bfloat16):
        outputs = network(batch.inputs)
    phonetic, cepstral, log_odds = (output[:, LOOKAHEAD:].float() for output in outputs)
    entropy = functional.binary_cross_entropy_with_logits(
        log_odds, batch.activity, reduction="none"
    )
    return torch.stack(
        [
            vector_error(phonetic, batch.phonetic, batch),
            vector_error(cepstral, batch.cepstral, batch),
            (entropy * batch.weights).sum() / batch.weights.sum(),
        ]
    )


def optimisers_of(network: Network) -> list[torch.optim.Optimizer]:
    """Return Muon for the blocks' matrices, as it needs fewer updates, and AdamW for the rest."""
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        is_matrix = name.startswith("blocks") and name.endswith("weight")
        (matrices if is_matrix else others).append(parameter)
    return [
        torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def train(mixer: Mixer, updates: int, checkpoint: Path, seed: int) -> Network:
    """Return the network after so many updates."""
    torch.manual_seed(seed)
    network = Network()
    optimisers = optimisers_of(network)
    parts: list[Network | torch.optim.Optimizer] = [network, *optimisers]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    evaluate = torch.compile(errors_of, dynamic=False)
    recent = torch.zeros(3)
    for update in range(done + 1, updates + 1):
        # Each update has its own seed, so that a resumed run is the same as an unbroken one.
        mixer.rng = np.random.default_rng([seed, update])
        mixer.clips = update > FIRST_STAGE
        errors = evaluate(network, mixer.batch())
        (errors @ torch.tensor([1, 0.5 * (update > FIRST_STAGE), 0.1])).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        share = min(update / WARM_UP, 1, (1 - update / updates) / (1 - STEADY_SHARE))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * share
            optimiser.step()
            optimiser.zero_grad()
        recent += errors.detach() / CHECKPOINT_PERIOD
        if update % CHECKPOINT_PERIOD == 0 or update == updates:
            log.info("update %d: phonetic %.4f, cepstral %.4f, activity %.4f", update, *recent)
            recent.zero_()
            torch.save(
                (update, [part.state_dict() for part in parts]), checkpoint.with_suffix(".new")
            )
            checkpoint.with_suffix(".new").replace(checkpoint)
    return network
