"""The Hopfield net as an N x N matrix. Reads a job as JSON, and prints its timings."""

import json
import sys
import time

import numpy as np

job = json.load(sys.stdin)


def bipolar(rows):
    """float32 holds these sums exactly, and is twice as fast as numpy's default."""
    packed = np.array([list(bytes.fromhex(row)) for row in rows], np.uint8)
    return np.unpackbits(packed, axis=1).astype(np.float32) * 2 - 1


codes, probes = bipolar(job["codes"]), bipolar(job["probes"])
length = codes.shape[1]
matrix = codes.T @ codes
if job["gain"]:
    matrix *= job["gain"] / length
    threshold = np.tanh
else:
    matrix += np.eye(length, dtype=np.float32) / 2  # so that an input of 0 keeps the sign
    threshold = np.sign


def settle(state):
    while not np.array_equal(state, new := threshold(matrix @ state)):
        state = new
    return np.packbits(state > 0).tobytes().hex()


def seconds_an_iteration(states, steps=5):
    """Times only the product and the threshold: no test for the end, and no search."""
    times = []
    for _ in range(job["rounds"]):
        began = time.perf_counter()
        for state in states:
            for _ in range(steps):
                state = threshold(matrix @ state)
        times.append(time.perf_counter() - began)
    return float(np.median(times)) / (steps * len(probes))


json.dump(
    {
        "single": seconds_an_iteration(probes),
        "together": seconds_an_iteration([np.ascontiguousarray(probes.T)]),
        "states": [] if job["gain"] else [settle(probe) for probe in probes],
    },
    sys.stdout,
)
