"""Nearest-neighbour DTW, compiled by numba. It reads and writes JSON.

nearest.py errors < sessions   how many first candidates are wrong
nearest.py times  < sessions   the seconds that each clip takes, once it is in memory
nearest.py aeon                the folder of the data sets that the aeon package ships
"""

import importlib.util
import json
import pathlib
import sys
import time
from collections.abc import Callable
from typing import TypedDict

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

Matrix = NDArray[np.float64]

TICK = 0.005  # seconds
BUMP_TICKS = 5
FRAME_TICKS = 3


class Event(TypedDict):
    channel: int
    time: float


class Take(TypedDict):
    Word: str
    Events: list[Event]
    Rows: list[list[float]]


class Session(TypedDict):
    Channels: int
    Rate: float
    Teach: list[Take]
    Test: list[Take]


def best_path(costs: Matrix, diagonal: float, penalty: float) -> float:
    """Returns the least cost of a path. A diagonal step is weighed, and others pay a penalty."""
    totals = np.full(costs.shape[1] + 1, 1e30)
    totals[0] = 0
    for row in costs:
        corner = totals[0]
        totals[0] = 1e30
        for j, cost in enumerate(row):
            total = min(corner + diagonal * cost, min(totals[j], totals[j + 1]) + cost + penalty)
            corner = totals[j + 1]
            totals[j + 1] = total
    return float(totals[-1])


warp: Callable[[Matrix, float, float], float] = numba.njit(fastmath=True)(best_path)


def squares(a: Matrix, b: Matrix) -> Matrix:
    """Returns the squared distance between every row of a and every row of b."""
    products: Matrix = a @ b.T
    lengths: Matrix = (a * a).sum(1)[:, None] + (b * b).sum(1)
    return np.maximum(lengths - 2 * products, 0)


def currents(events: Matrix, channels: int) -> Matrix:
    """Returns frames in which each (channel, time) has become a bump."""
    ticks = ((events[:, 1] - events[:, 1].min()) / TICK).astype(int) + 4
    counts = np.zeros((ticks.max() + 5, channels))
    np.add.at(counts, (ticks, events[:, 0].astype(int)), 1)
    frames: Matrix = np.sqrt(
        gaussian_filter1d(counts, BUMP_TICKS, axis=0, mode="constant")[::FRAME_TICKS] + 1e-9
    )
    return frames / float(np.sqrt((frames * frames).sum(1).mean()))


def matrix(take: Take) -> Matrix:
    return np.array(take["Rows"] or [[e["channel"], e["time"]] for e in take["Events"]], float)


def classifiers(session: Session) -> list[Callable[[Matrix], str]]:
    """Returns the ways to name a clip: by currents, or by raw and by standardised samples."""
    examples = [matrix(take) for take in session["Teach"]]

    def nearest(
        form: Callable[[Matrix], Matrix], distance: Callable[[Matrix, Matrix], float]
    ) -> Callable[[Matrix], str]:
        known = [form(example) for example in examples]

        def classify(clip: Matrix) -> str:
            heard = form(clip)
            return session["Teach"][
                int(np.argmin([distance(heard, example) for example in known]))
            ]["Word"]

        return classify

    def between_currents(a: Matrix, b: Matrix) -> float:
        return warp(np.sqrt(squares(a, b)), 2.0, 0.05) / (len(a) + len(b))

    def between_samples(a: Matrix, b: Matrix) -> float:
        return warp(squares(a, b), 1.0, 0.0)

    if session["Rate"] == 0:
        return [nearest(lambda events: currents(events, session["Channels"]), between_currents)]
    spread = np.concatenate(examples).std(0)
    return [
        nearest(lambda x: x, between_samples),
        nearest(lambda x: (x - x.mean(0)) / spread, between_samples),
    ]


def errors(sessions: list[Session]) -> int:
    """Counts the wrong answers of whichever way makes fewer in each session."""
    return sum(
        min(
            sum(classify(matrix(take)) != take["Word"] for take in s["Test"])
            for classify in classifiers(s)
        )
        for s in sessions
    )


def times(sessions: list[Session]) -> list[float]:
    seconds = []
    for session in sessions:
        classify = classifiers(session)[0]
        clips = [matrix(take) for take in session["Test"]]
        classify(clips[0])  # This compiles it.
        for clip in clips:
            began = time.perf_counter()
            classify(clip)
            seconds.append(time.perf_counter() - began)
    return seconds


def aeon() -> str:
    package = importlib.util.find_spec("aeon")
    if package is None or package.origin is None:
        sys.exit("the package aeon is not installed")
    return str(pathlib.Path(package.origin).parent / "datasets" / "data")


if __name__ == "__main__":
    if sys.argv[1] == "aeon":
        json.dump(aeon(), sys.stdout)
    else:
        json.dump((errors if sys.argv[1] == "errors" else times)(json.load(sys.stdin)), sys.stdout)
