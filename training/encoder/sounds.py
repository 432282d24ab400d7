"""Makes up noises, rooms and microphones, to add to the measured ones."""

import numpy as np
from numpy.typing import NDArray

from encoder.corpus import RATE, Samples

LENGTH = 1 << 16  # samples of a made-up sound, and of the transform that filters a scene
HERTZ = np.fft.rfftfreq(LENGTH, 1 / RATE)


def wobble(rng: np.random.Generator, knots: int, length: int) -> NDArray[np.float64]:
    """Return a random line through so many knots, with a spread of about 1."""
    return np.interp(np.linspace(0, knots - 1, length), np.arange(knots), rng.normal(size=knots))


def coloured_noise(rng: np.random.Generator) -> Samples:
    """Return noise with a random spectrum, which may be steady or may swell and rattle."""
    slope = (HERTZ + 80) ** -rng.uniform(-0.2, 1.2)
    colour = slope * np.exp(rng.uniform(0, 1) * wobble(rng, int(rng.integers(4, 60)), len(HERTZ)))
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=LENGTH)) * colour)
    unsteadiness = max(0, rng.uniform(-1, 1.5))
    envelope = np.exp(unsteadiness * wobble(rng, int(rng.integers(3, 200)), LENGTH))
    return np.asarray(noise * envelope, np.float32)


def signals(rng: np.random.Generator) -> Samples:
    """Return a run of beeps, chimes, whistles or claps, which the encoder must not call speech."""
    sound = np.zeros(LENGTH)
    pitch = np.exp(rng.uniform(np.log(300), np.log(4_000)))
    glide = rng.choice([0, 0, 0.1, 0.3])
    partials = [(1.0, 1.0)]
    for k in range(2, 2 + rng.choice([0, 0, 2, 4])):
        partials.append((k + rng.choice([0, rng.random()]), rng.random() / k))
    percussive = rng.random() < 0.25
    damping = rng.uniform(15, 120) if percussive else rng.choice([0, rng.uniform(1, 10)])
    at = int(rng.integers(0, RATE // 2))
    while at < LENGTH - RATE // 20:
        time = np.arange(min(int(rng.uniform(0.06, 0.8) * RATE), LENGTH - at)) / RATE
        hertz = pitch * np.exp(
            rng.choice([0, 0.2 * rng.normal()]) + glide * wobble(rng, 3, len(time))
        )
        phase = 2 * np.pi * np.cumsum(hertz) / RATE
        note = sum(gain * np.sin(k * phase) * (k * hertz < RATE / 2) for k, gain in partials)
        if percussive:
            note = coloured_noise(rng)[: len(time)]
            note /= note.std()
        sound[at : at + len(time)] = note * np.exp(-damping * time)
        at += len(time) + int(rng.uniform(0, 0.5) * RATE)
    return sound.astype(np.float32)


def room(rng: np.random.Generator) -> Samples:
    """Return an impulse response: the direct sound and then an exponential tail."""
    length = int(rng.uniform(0.15, 0.9) * RATE)
    tail = rng.normal(size=length) * 10 ** (-3 * np.arange(length) / length)
    tail[: rng.integers(20, 160)] = 0
    tail *= 10 ** (rng.uniform(-12, 6) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


def microphone(rng: np.random.Generator) -> NDArray[np.float64]:
    """Return the gain at each frequency: tilt and ripple, and often a telephone's band."""
    mels = np.log1p(HERTZ / 700) / np.log1p(HERTZ[-1] / 700)
    ripple = np.interp(mels, np.linspace(0, 1, 8), rng.normal(size=8))
    decibels = rng.uniform(0, 4) * ripple + 7 * rng.normal() * (mels - 0.3)
    lowest = rng.choice([50, 50, 120, 300])
    highest = rng.choice(
        [3_400, 3_800, rng.uniform(4_000, 7_500), 9_000], p=[0.08, 0.14, 0.1, 0.68]
    )
    band = (1 + (lowest / (HERTZ + 1)) ** 4) * (1 + (HERTZ / highest) ** 120)
    return np.asarray(10 ** (decibels / 20) / np.sqrt(band))
