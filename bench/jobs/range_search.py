"""Prints the seconds that FAISS would take to search round every code.

The codes come in hex, one a line, and the radius is the argument.
"""

import sys
import time

import faiss
import numpy as np

# Searching round every code would take minutes, so the time is scaled up from a sample.
SAMPLED = 2048


def main() -> None:
    radius = int(sys.argv[1])
    lines = sys.stdin.read().split()
    codes = np.frombuffer(bytes.fromhex("".join(lines)), np.uint8).reshape(len(lines), -1)
    index = faiss.IndexBinaryFlat(8 * codes.shape[1])
    index.add(codes)
    sample = codes[:SAMPLED]
    start = time.perf_counter()
    index.range_search(sample, radius + 1)  # FAISS leaves the bound itself out.
    print((time.perf_counter() - start) * len(codes) / len(sample))


if __name__ == "__main__":
    main()
