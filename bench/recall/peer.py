"""FAISS's flat indexes, timed in process. peer.go says what goes in and out."""

import json
import sys
import time

import faiss
import numpy as np


def unit_rows(values, length):
    rows = values.reshape(-1, length).astype(np.float32)
    faiss.normalize_L2(rows)
    return rows


def load(source, setup):
    """Returns the index and the probes."""
    length = setup["length"]
    code_bits, probe_bits, code_values, probe_values = (
        np.frombuffer(source.read(count * np.dtype(kind).itemsize), kind)
        for count, kind in zip(setup["lengths"], (np.uint8, np.uint8, np.float32, np.float32))
    )
    if probe_bits.size:
        index = faiss.IndexBinaryFlat(length)
        index.add(code_bits.reshape(-1, length // 8))
        return index, probe_bits.reshape(-1, length // 8)
    if code_bits.size:
        code_values = np.unpackbits(code_bits).astype(np.float32) * 2 - 1
    index = faiss.IndexFlatIP(length)
    index.add(unit_rows(code_values, length))
    return index, unit_rows(probe_values, length)


def search(index, probes, setup):
    """Returns the seconds taken and each probe's candidates, best first."""
    start = time.perf_counter()
    if setup["radius"]:
        ends, scores, ids = index.range_search(probes, setup["radius"] + 1)  # exclusive
        seconds = time.perf_counter() - start
        found = [sorted(zip(scores[a:b], ids[a:b])) for a, b in zip(ends, ends[1:])]
    else:
        scores, ids = index.search(probes, setup["top_k"])
        seconds = time.perf_counter() - start
        found = map(zip, scores, ids)
    name, kind = ("distance", int) if probes.dtype == np.uint8 else ("correlation", float)
    return seconds, [[{"id": str(i), name: kind(score)} for score, i in hits if i >= 0] for hits in found]


def main():
    if "AVX2" not in faiss.get_compile_options():
        sys.exit("this FAISS is not an AVX2 build, and would flatter Engram")
    source = sys.stdin.buffer
    setup = json.loads(source.readline())
    index, probes = load(source, setup)
    for line in source:
        turn, outcome = json.loads(line), {"seconds": [], "candidates": []}
        for first in range(turn["from"], turn["to"], turn["size"]):
            seconds, candidates = search(index, probes[first : first + turn["size"]], setup)
            outcome["seconds"].append(seconds)
            outcome["candidates"] += candidates
        print(json.dumps(outcome), flush=True)


main()
