"""Times FAISS's search round every row of a .npy file, which comes on standard input.

The argument is the greatest distance for packed bits, or the least correlation for floats.
"""

import io
import json
import sys
import time

import faiss
import numpy as np
from numpy.typing import NDArray

# Searching round every row could take minutes, so the time is scaled up from a sample.
SAMPLED = 2048


def seconds_for_bits(rows: NDArray[np.uint8], distance: int) -> float:
    index = faiss.IndexBinaryFlat(8 * rows.shape[1])
    index.add(rows)
    start = time.perf_counter()
    index.range_search(rows[:SAMPLED], distance + 1)  # FAISS leaves the bound itself out.
    return time.perf_counter() - start


def seconds_for_floats(rows: NDArray[np.float32], correlation: float) -> float:
    faiss.normalize_L2(rows)
    index = faiss.IndexFlatIP(rows.shape[1])
    index.add(rows)
    start = time.perf_counter()
    index.range_search(rows[:SAMPLED], correlation)
    return time.perf_counter() - start


def main() -> None:
    rows = np.load(io.BytesIO(sys.stdin.buffer.read()))
    if rows.dtype == np.uint8:
        seconds = seconds_for_bits(rows, int(sys.argv[1]))
    else:
        seconds = seconds_for_floats(rows, float(sys.argv[1]))
    scale = len(rows) / min(len(rows), SAMPLED)
    print(json.dumps({"version": faiss.__version__, "seconds": scale * seconds}))


if __name__ == "__main__":
    main()
