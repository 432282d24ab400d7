"""Exact searches by FAISS, usearch and numpy, timed in process.

Each way of searching is tried first, and the quickest then serves the turns.
peer.go says what goes in and out.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from itertools import pairwise
from typing import BinaryIO

import faiss
import numpy as np
import usearch
from FPSim2.FPSim2lib import GenericSearch
from numpy.typing import NDArray
from usearch.index import MetricKind
from usearch.index import search as usearch_search

Rows = NDArray[np.uint8] | NDArray[np.float32]
# Found is each probe's scores and ids, in any order. It is read after the timing.
Found = Iterator[tuple[NDArray[np.float32], NDArray[np.int64]]]
Search = Callable[[Rows], Found]

FAISS = f"FAISS {faiss.__version__}"
BLAS_THRESHOLD = faiss.cvar.distance_compute_blas_threshold


@dataclass
class Setup:
    length: int
    top_k: int
    radius: int
    least: float
    tanimoto: bool
    hnsw: bool
    cores: int
    batch: int
    lengths: list[int]


def unit_rows(values: NDArray[np.float32], length: int) -> NDArray[np.float32]:
    rows = values.reshape(-1, length).copy()
    faiss.normalize_L2(rows)
    return rows


def read_patterns(source: BinaryIO, setup: Setup) -> tuple[Rows, Rows]:
    """Returns the codes and the probes."""
    code_bits, probe_bits = (np.frombuffer(source.read(n), np.uint8) for n in setup.lengths[:2])
    codes, probes = (np.frombuffer(source.read(4 * n), np.float32) for n in setup.lengths[2:])
    if probe_bits.size:
        return code_bits.reshape(-1, setup.length // 8), probe_bits.reshape(-1, setup.length // 8)
    if code_bits.size:
        codes = np.unpackbits(code_bits).astype(np.float32) * np.float32(2) - np.float32(1)
    return unit_rows(codes, setup.length), unit_rows(probes, setup.length)


def within(index: faiss.IndexBinary | faiss.Index, bound: float) -> Search:
    def search(probes: Rows) -> Found:
        ends, scores, ids = index.range_search(probes, bound)  # which is exclusive
        return ((scores[a:b], ids[a:b]) for a, b in pairwise(ends))

    return search


def radius_searches(codes: Rows, setup: Setup) -> Iterator[tuple[str, Search]]:
    flat = faiss.IndexBinaryFlat(setup.length)
    flat.add(codes)
    yield f"{FAISS} scan", within(flat, setup.radius + 1)
    # With so many tables, a code within the radius has at most `flips` errors in one.
    # Any more flips open thousands of buckets in each table.
    for flips in (0, 1, 2):
        tables = setup.radius // (flips + 1) + 1
        index = faiss.IndexBinaryMultiHash(setup.length, tables, setup.length // tables)
        index.nflip = flips
        index.add(codes)
        yield f"{FAISS} multi-hash", within(index, setup.radius + 1)


def top_searches(codes: Rows, setup: Setup) -> Iterator[tuple[str, Search]]:
    k, binary = setup.top_k, codes.dtype == np.uint8
    flat = (faiss.IndexBinaryFlat if binary else faiss.IndexFlatIP)(setup.length)
    flat.add(codes)

    def by_faiss(probes: Rows, usual: bool = True) -> Found:
        if binary:
            flat.use_heap = usual
        else:  # The usual threshold keeps a batch of short probes from BLAS.
            faiss.cvar.distance_compute_blas_threshold = BLAS_THRESHOLD if usual else 0
        return zip(*flat.search(probes, k), strict=True)

    def by_usearch(probes: Rows) -> Found:
        metric = MetricKind.Hamming if binary else MetricKind.IP
        found = usearch_search(codes, probes, k, metric, exact=True, threads=setup.cores)
        scores = found.distances if binary else 1 - found.distances
        return zip(scores.reshape(-1, k), found.keys.reshape(-1, k), strict=True)

    def by_numpy(probes: Rows) -> Found:
        scores = probes @ codes.T
        ids = np.argpartition(scores, -k, axis=1)[:, -k:]
        return zip(np.take_along_axis(scores, ids, axis=1), ids, strict=True)

    yield FAISS, by_faiss
    yield FAISS, lambda probes: by_faiss(probes, usual=False)
    yield f"usearch {usearch.__version__}", by_usearch
    if not binary:
        yield f"numpy {np.__version__}", by_numpy


def near_searches(codes: Rows, setup: Setup) -> Iterator[tuple[str, Search]]:
    flat = faiss.IndexFlatIP(setup.length)
    flat.add(codes)

    def by_faiss(probes: Rows, threshold: int) -> Found:
        faiss.cvar.distance_compute_blas_threshold = threshold
        return within(flat, setup.least)(probes)

    yield FAISS, lambda probes: by_faiss(probes, BLAS_THRESHOLD)
    yield FAISS, lambda probes: by_faiss(probes, 0)


def tanimoto_searches(codes: Rows, setup: Setup) -> Iterator[tuple[str, Search]]:
    def with_counts(rows: Rows) -> NDArray[np.uint64]:
        """FPSim2 keeps each fingerprint between its id and its count of set bits."""
        words = rows.view(np.uint64)
        counts = np.bitwise_count(words).sum(axis=1, dtype=np.uint64)
        return np.column_stack([np.arange(len(words), dtype=np.uint64), words, counts])

    table = with_counts(codes)
    table = table[np.argsort(table[:, -1], kind="stable")]

    def by_fpsim2(probes: Rows) -> Found:
        found = [
            GenericSearch(p, table, 0, setup.top_k, 0, 0, len(table)) for p in with_counts(probes)
        ]
        return ((each["coeff"], each["mol_id"]) for each in found)

    def by_usearch(probes: Rows) -> Found:
        k = setup.top_k
        found = usearch_search(
            codes, probes, k, MetricKind.Tanimoto, exact=True, threads=setup.cores
        )
        return zip(1 - found.distances.reshape(-1, k), found.keys.reshape(-1, k), strict=True)

    yield f"FPSim2 {version('FPSim2')}", by_fpsim2
    yield f"usearch {usearch.__version__}", by_usearch


def searches_for(codes: Rows, setup: Setup) -> Iterator[tuple[str, Search]]:
    if setup.tanimoto:
        return tanimoto_searches(codes, setup)
    if setup.radius:
        return radius_searches(codes, setup)
    return near_searches(codes, setup) if setup.least else top_searches(codes, setup)


def report_hnsw(codes: Rows, probes: Rows) -> None:
    """Says how quick the approximate index is, and how often it misses the best code."""
    exact = faiss.knn(probes, codes, 1, faiss.METRIC_INNER_PRODUCT)[1]
    start = time.perf_counter()
    index = faiss.IndexHNSWFlat(codes.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    index.add(codes)
    index.hnsw.efSearch = 64
    built = time.perf_counter()
    found = np.concatenate([index.search(probe[None], 1)[1] for probe in probes])
    each = (time.perf_counter() - built) / len(probes)
    print(
        f"HNSW (M 16, efSearch 64): {each * 1e6:.0f} µs a probe, {built - start:.0f} s to build,",
        f"{np.mean(found != exact):.1%} missed",
        file=sys.stderr,
    )


def timed(search: Search, probes: Rows) -> tuple[float, Found]:
    start = time.perf_counter()
    found = search(probes)
    return time.perf_counter() - start, found


def quickest(codes: Rows, probes: Rows, setup: Setup) -> dict[tuple[str, bool], Search]:
    """Returns the best search of each name, for lone probes and for batches."""
    best: dict[tuple[str, bool], tuple[float, Search]] = {}
    for name, search in searches_for(codes, setup):
        lone = min(timed(search, probes[i : i + 1])[0] for i in range(5))
        if any(lone > 20 * seconds for seconds, _ in best.values()) and not setup.radius:
            print(f"{name} is left out: a probe takes {lone * 1e3:.1f} ms", file=sys.stderr)
            continue
        batch = timed(search, probes[: setup.batch])[0]
        for key, seconds in ((name, False), lone), ((name, True), batch):
            if key not in best or seconds < best[key][0]:
                best[key] = seconds, search
    return {key: search for key, (_, search) in best.items()}


def play(search: Search, probes: Rows, size: int, setup: Setup) -> dict[str, object]:
    binary = probes.dtype == np.uint8 and not setup.tanimoto
    score = "similarity" if setup.tanimoto else "correlation"
    times, candidates = [], []
    for first in range(0, len(probes), size):
        seconds, found = timed(search, probes[first : first + size])
        times.append(seconds)
        for scores, ids in found:
            order = np.argsort(scores if binary else -scores, kind="stable")
            field, kind = ("distance", int) if binary else (score, float)
            candidates.append([{"id": str(ids[i]), field: kind(scores[i])} for i in order])
    return {"seconds": times, "candidates": candidates}


def main() -> None:
    source = sys.stdin.buffer
    setup = Setup(**json.loads(source.readline()))
    codes, probes = read_patterns(source, setup)
    if setup.hnsw and setup.top_k == 1 and codes.dtype == np.float32:
        report_hnsw(codes, probes[:1000])
    searches = quickest(codes, probes, setup)
    for line in source:
        turn = json.loads(line)
        asked, size = probes[turn["from"] : turn["to"]], turn["size"]
        outcomes = {
            name: play(search, asked, size, setup)
            for (name, batch), search in searches.items()
            if batch == (size > 1)
        }
        print(json.dumps(outcomes), flush=True)


main()
