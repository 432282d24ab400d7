package simd

import "math/bits"

// SiftStep is how many entries Sift reads at a time, even past a run's end.
const SiftStep = 16

// Run is some adjacent entries, and the test that each must pass: to differ
// from Pattern in at most Errors bits.
type Run struct {
	Start, End uint32
	Pattern    uint32
	Errors     uint32
}

// Sifted stands for the entries at First + i, for each bit i of Passed.
type Sifted struct {
	First, Passed uint32
}

// Sift tests the runs' entries on the bits in tested, and returns the steps in
// which some pass. It reuses dst's memory. The runs lie far apart in memory, so
// the kernel fetches several ahead. Entries must go on for a step after each.
func Sift(dst []Sifted, entries []uint32, runs []Run, tested uint32) []Sifted {
	steps := 0
	for _, r := range runs {
		if r.Start > r.End || uint64(r.End)+SiftStep > uint64(len(entries)) {
			panic("simd: Sift of a run that is out of range")
		}
		steps += int(r.End-r.Start)/SiftStep + 1
	}
	if steps == 0 {
		return dst[:0]
	}
	if cap(dst) < steps {
		dst = make([]Sifted, 2*steps)
	}
	return dst[:sift(dst[:steps], entries, runs, tested)]
}

func siftGo(dst []Sifted, entries []uint32, runs []Run, tested uint32) (n int) {
	for _, r := range runs {
		for first := r.Start; first < r.End; first += SiftStep {
			var passed uint32
			for i, entry := range entries[first:min(first+SiftStep, r.End)] {
				if uint32(bits.OnesCount32((entry^r.Pattern)&tested)) <= r.Errors {
					passed |= 1 << i
				}
			}
			if passed != 0 {
				dst[n] = Sifted{first, passed}
				n++
			}
		}
	}
	return n
}
