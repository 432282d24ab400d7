"""Trains the encoder from a seed, and writes its weights."""

import argparse
import logging
from pathlib import Path

import numpy as np
import torch

from encoder import cepstra, corpus, export, teacher
from encoder.scenes import Mixer
from encoder.train import train

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "internal/engine/recogniser/encoder"


def main() -> None:
    """Run each stage whose result is not yet in the work folder."""
    parser = argparse.ArgumentParser(prog="python -m encoder", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with speech, rooms, noise and music")
    parser.add_argument("--work", type=Path, default=Path("work"), help="keeps the stages' results")
    parser.add_argument("--out", type=Path, default=PACKAGE, help="gets weights.bin")
    parser.add_argument("--updates", type=int, default=15_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_num_threads(args.threads)
    args.work.mkdir(parents=True, exist_ok=True)

    speech_path = args.work / "speech.npz"
    if not speech_path.exists():
        np.savez(speech_path, **vars(corpus.read_speech(args.data / "speech")))
    speech = corpus.Speech(**np.load(speech_path))

    targets_path = args.work / "targets.npy"
    if not targets_path.exists():
        rooms = corpus.read_sounds(args.data / "rooms")
        rng = np.random.default_rng(args.seed)
        np.save(targets_path, teacher.compute_targets(speech, rooms, rng))

    cepstra_path = args.work / "cepstra.npy"
    if not cepstra_path.exists():
        np.save(cepstra_path, cepstra.compute_cepstra(speech))

    # Both vectors are 0 in silence.
    phonetic = np.load(targets_path)
    targets = np.hstack([phonetic, np.load(cepstra_path) * phonetic.any(axis=1, keepdims=True)])
    mixer = Mixer(speech, targets, args.data, args.seed)
    network = train(mixer, args.updates, args.work / "checkpoint.pt", args.seed)
    calibration = export.calibrate(network, mixer)
    export.write(network, calibration, args.out / "weights.bin")
    reference = args.out / "testdata/lights-1.f32"
    export.write_reference(network, calibration.whitener, ROOT / "samples/lights-1.wav", reference)


if __name__ == "__main__":
    main()
