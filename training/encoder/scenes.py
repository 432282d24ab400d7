"""Mixes batches of speech as homes have it, each with the teacher's features of the clean voice."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import fft, ndimage
from torch import Tensor
from torch.nn import functional

from encoder import frontend, sounds
from encoder.corpus import STEP, Samples, Speech, read_sounds
from encoder.network import LOOKAHEAD, PHONETIC

SCENES = 36  # in a batch
STEPS = 128  # of a scene
HOPS = (96, 232)  # the least and the most, for tempos from 0.6 to 1.45


@dataclass(frozen=True)
class Batch:
    """The network's inputs, and what it should give LOOKAHEAD steps later."""

    inputs: Tensor
    phonetic: Tensor
    cepstral: Tensor
    activity: Tensor
    weights: Tensor  # These are 0 where the right answer cannot be known.


@dataclass(frozen=True)
class Scene:
    """One voice and what competes with it, before the room and the microphone."""

    samples: Samples
    sources: NDArray[np.int64]  # For each step, the corpus's step that is heard, or -1.
    known: NDArray[np.bool_]


def gain(decibels: float) -> float:
    """Return the ratio of amplitudes that a level stands for."""
    return float(10 ** (decibels / 20))


def unit_power(sound: Samples) -> Samples:
    """Scale a sound to a power of 1."""
    return np.asarray(sound / (sound.std() + 1e-9), np.float32)


def response(room: Samples) -> NDArray[np.complex64]:
    """Return a room's spectrum, with no delay and no gain in the band of speech."""
    room = room[max(0, int(np.abs(room).argmax()) - 8) :]
    spectrum = fft.rfft(room, sounds.LENGTH)
    voiced = spectrum[(sounds.HERTZ > 150) & (sounds.HERTZ < 2_000)]
    return np.asarray(spectrum / np.sqrt(np.mean(np.abs(voiced) ** 2)), np.complex64)


class Mixer:
    """Draws batches from a corpus."""

    def __init__(self, speech: Speech, targets: NDArray[np.float16], data: Path, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.rng = rng
        self.speech = speech
        self.targets = targets  # Each row is a phonetic vector and then a cepstral one.
        self.clips = False  # whether some scenes are short words that were cut tightly
        measured = [response(room) for room in read_sounds(data / "rooms")]
        made_up = [response(sounds.room(rng)) for _ in measured]
        dry = np.ones_like(measured[0])
        self.rooms = [*measured, *measured, *made_up, *[dry] * (4 * len(measured))]
        self.microphones = [sounds.microphone(rng).astype(np.float32) for _ in range(600)]
        self.noises = [
            np.concatenate([unit_power(sound) for sound in kind])
            for kind in (
                read_sounds(data / "noise"),
                read_sounds(data / "music"),
                [sounds.coloured_noise(rng) for _ in range(500)],
                [sounds.signals(rng) for _ in range(300)],
            )
        ]
        self.hiss = rng.standard_normal(64 * sounds.LENGTH, np.float32)

    def slice_of(self, sound: Samples, length: int) -> Samples:
        """Return a stretch of a long sound."""
        at = self.rng.integers(len(sound) - length)
        return sound[at : at + length]

    def piece(self) -> tuple[int, int]:
        """Return the first and the last step of an utterance, or of a stretch cut out of one."""
        step = int(self.rng.integers(len(self.targets)))
        utterance = np.searchsorted(self.speech.bounds, step, side="right")
        first, last = self.speech.bounds[utterance - 1 : utterance + 1]
        length = int(self.rng.integers(20, 140))
        if self.clips and self.rng.random() < 0.4:
            length = int(self.rng.integers(10, 35))
        if last - first <= max(length, 60):
            return first, last
        # The clipping makes the true starts and ends of utterances common, as they are in use.
        first = int(
            np.clip(self.rng.integers(first - 40, last - length + 40), first, last - length)
        )
        return first, first + length

    def voice(self, steps: int) -> Scene:
        """Return pieces of speech, some joined and some apart, so that context counts little."""
        rng = self.rng
        scene = Scene(np.zeros(steps * STEP, np.float32), np.full(steps, -1), np.ones(steps, bool))
        at = int(rng.choice([0, int(rng.integers(0, 40)), steps], p=[0.4, 0.57, 0.03]))
        while at < steps:
            first, last = self.piece()
            length = min(last - first, steps - at)
            excerpt = self.speech.excerpt(first, length) * gain(rng.uniform(-3, 3))
            scene.samples[at * STEP : (at + length) * STEP] = excerpt
            scene.sources[at : at + length] = np.arange(first, first + length)
            at += length + int(rng.integers(0, 2) * rng.integers(1, 35))
        return scene

    def scene(self, steps: int) -> Scene:
        """Return a voice with talk and noise behind it."""
        rng = self.rng
        scene = self.voice(steps)
        samples = scene.samples
        if rng.random() < 0.3:
            talk = self.speech.excerpt(int(rng.integers(len(self.targets) - steps)), steps)
            samples += talk * gain(-rng.triangular(2, 5, 22))
            # While the voice is silent, the talk is as good a thing to describe as silence.
            active = self.speech.active[scene.sources] & (scene.sources >= 0)
            scene.known[:] = ndimage.binary_dilation(active, np.ones(9), origin=-3)
        if rng.random() < 0.55:
            kind = self.noises[rng.choice(4, p=[0.35, 0.2, 0.37, 0.08])]
            noise = unit_power(self.slice_of(kind, len(samples)))
            samples += noise * gain(-rng.triangular(-2, 5, 32))
        if rng.random() < 0.75:
            samples += self.slice_of(self.hiss, len(samples)) * gain(-rng.uniform(30, 65))
        return scene

    def record(self, scenes: list[Scene]) -> Tensor:
        """Return the scenes as they come out of a room and a microphone, which may clip."""
        rng = self.rng
        spectra = fft.rfft(np.stack([scene.samples for scene in scenes]), sounds.LENGTH)
        for spectrum in spectra:
            spectrum *= self.rooms[rng.integers(len(self.rooms))]
            spectrum *= self.microphones[rng.integers(len(self.microphones))]
        recordings = fft.irfft(spectra)[:, : len(scenes[0].samples)]
        for scene, samples in zip(scenes, recordings, strict=True):
            if rng.random() < 0.06:
                limit = np.abs(samples).max() * gain(-rng.uniform(3, 32))
                np.clip(samples, -limit, limit, out=samples)
            samples *= gain(-rng.uniform(10, 50))
            if rng.random() < 0.2:
                samples[:] = np.round(samples * 32_768) / 32_768
            # A clip that was cut tightly is followed by digital silence.
            silent = np.flatnonzero(np.diff(scene.sources < 0) & (scene.sources[1:] < 0))
            if len(silent) and silent[-1] > STEPS // 2 and rng.random() < 0.3:
                end = silent[-1] + 1 + rng.integers(0, 2) * rng.integers(0, 10)
                samples[end * STEP :] = 0
                scene.sources[end:] = -1
            if self.clips and rng.random() < 0.15:
                samples[np.repeat(scene.sources < 0, STEP)] = 0
        return torch.from_numpy(recordings)

    def inputs(self, recordings: Tensor, hop: int) -> Tensor:
        """Return the network's inputs, in voices from a large man's to a small child's."""
        rng = self.rng
        slight = np.exp(0.05 * rng.normal(size=SCENES))
        great = np.exp(rng.uniform(np.log(0.85), np.log(1.42), SCENES))
        warps = torch.tensor(np.where(rng.random(SCENES) < 0.55, slight, great)).float()
        levels = frontend.log_mel(recordings, frontend.mel_filters(warps), hop)[:, : 2 * STEPS]
        # Some scenes start a stream, and some come after other sound.
        earlier = levels.amax((1, 2)) + torch.tensor(rng.uniform(-3, 2, SCENES)).float()
        earlier[torch.tensor(rng.random(SCENES) < 0.6)] = frontend.LEAST_PEAK
        return frontend.network_inputs(levels, earlier)

    def batch(self) -> Batch:
        """Return new scenes, all at one random tempo."""
        hop = int(np.clip(frontend.HOP * np.exp(0.17 * self.rng.normal()), *HOPS))
        steps = (2 * STEPS * hop + frontend.WINDOW) // STEP + 2
        scenes = [self.scene(steps) for _ in range(SCENES)]
        inputs = self.inputs(self.record(scenes), hop)

        # The teacher's step i is centred on the sample i * STEP.
        centres = ((2 * np.arange(STEPS - LOOKAHEAD) + 0.5) * hop + frontend.WINDOW / 2) / STEP
        before = centres.astype(int)
        sources = np.stack([scene.sources for scene in scenes])
        vectors = torch.zeros(SCENES, len(centres), self.targets.shape[1])
        for nearby, share in ((before, 1 - centres + before), (before + 1, centres - before)):
            rows = torch.from_numpy(self.targets[sources[:, nearby]]).float()
            vectors += rows * torch.tensor(share * (sources[:, nearby] >= 0)).float()[..., None]
        heard = sources[:, before]
        vectors *= torch.tensor(heard >= 0)[..., None]
        return Batch(
            inputs=inputs,
            phonetic=functional.normalize(vectors[..., :PHONETIC], dim=-1),
            cepstral=functional.normalize(vectors[..., PHONETIC:], dim=-1),
            activity=torch.tensor(self.speech.active[heard] & (heard >= 0)).float(),
            weights=torch.tensor(np.stack([scene.known[before] for scene in scenes])).float(),
        )
