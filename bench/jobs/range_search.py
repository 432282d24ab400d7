"""Times FAISS's search round every row of a .npy file, which comes on standard input.

The argument is the greatest distance for packed bits, or the least correlation for floats.
"""

import io
import json
import sys
import time

import faiss
import numpy as np

# Searching round every row could take minutes, so the time is scaled up from a sample.
SAMPLED = 2048


def main() -> None:
    rows = np.load(io.BytesIO(sys.stdin.buffer.read()))
    if rows.dtype == np.uint8:
        index = faiss.IndexBinaryFlat(8 * rows.shape[1])
        bound: float = int(sys.argv[1]) + 1  # FAISS leaves the bound itself out.
    else:
        faiss.normalize_L2(rows)
        index = faiss.IndexFlatIP(rows.shape[1])
        bound = float(sys.argv[1])
    index.add(rows)
    sample = rows[:SAMPLED]
    start = time.perf_counter()
    index.range_search(sample, bound)
    seconds = (time.perf_counter() - start) * len(rows) / len(sample)
    print(json.dumps({"version": faiss.__version__, "seconds": seconds}))


if __name__ == "__main__":
    main()
