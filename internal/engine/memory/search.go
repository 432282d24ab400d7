package memory

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// finding is a probe's best codes, each once.
type finding struct {
	hits []bank.Hit
	// shifts has the shift at which each hit's code fits. It is nil if none was tried.
	shifts []int
}

// aligned returns the probe as it lies against hit i's code, if there is that hit.
func (f finding) aligned(probe pattern.Probe, length, i int) pattern.Probe {
	if i >= len(f.shifts) {
		return probe
	}
	return probe.Rolled(length, -f.shifts[i])
}

// search finds the best codes at any allowed shift. A probe that is a stored
// code does not find itself.
func (r *Recaller) search(ctx context.Context, probes []pattern.Probe, q bank.Query) ([]finding, error) {
	wanted := q.TopK
	if anyStored(probes) {
		q.TopK++
	}
	findings := make([]finding, len(probes))
	if r.options.MaxShift != nil {
		return findings, r.searchShifts(ctx, findings, probes, q, wanted)
	}
	found, err := r.codes.Search(ctx, probes, q)
	for i, hits := range found {
		if probes[i].ID != "" {
			hits = slices.DeleteFunc(hits, func(h bank.Hit) bool { return h.ID() == probes[i].ID })
		}
		findings[i].hits = hits[:min(len(hits), wanted)]
	}
	return findings, err
}

// anyStored reports whether any probe is a stored code.
func anyStored(probes []pattern.Probe) bool {
	return slices.ContainsFunc(probes, func(p pattern.Probe) bool { return p.ID != "" })
}

// shiftCount returns how many shifts each code is tried at.
func (r *Recaller) shiftCount() int {
	return min(2*given(r.options.MaxShift, 0)+1, r.codes.Shape().Length)
}

// nthShift counts 0, 1, −1, 2, −2, so that of shifts that tie the least comes first.
func nthShift(n int) int {
	if n%2 == 1 {
		return (n + 1) / 2
	}
	return -n / 2
}

// searchShifts turns each probe back by each shift, which is the same as
// turning the codes forward, and searches for them all as a batch.
func (r *Recaller) searchShifts(
	ctx context.Context, findings []finding, probes []pattern.Probe, q bank.Query, wanted int,
) error {
	shifts := r.shiftCount()
	length := r.codes.Shape().Length
	total := len(probes) * shifts
	size := r.groupSize(q.TopK)
	for first := 0; first < total; first += size {
		turned := make([]pattern.Probe, min(size, total-first))
		for i := range turned {
			turned[i] = probes[(first+i)/shifts].Rolled(length, -nthShift((first+i)%shifts))
		}
		found, err := r.codes.Search(ctx, turned, q)
		if err != nil {
			return err
		}
		for i, hits := range found {
			f := &findings[(first+i)/shifts]
			for _, hit := range hits {
				if hit.ID() != turned[i].ID {
					f.offer(hit, nthShift((first+i)%shifts), wanted)
				}
			}
		}
	}
	return nil
}

// offer keeps a hit if it is among the best, and its code has fitted no better.
func (f *finding) offer(hit bank.Hit, shift, wanted int) {
	if len(f.hits) == wanted && bank.CompareHits(hit, f.hits[wanted-1]) >= 0 {
		return
	}
	if earlier := slices.IndexFunc(f.hits, hit.SameCode); earlier >= 0 {
		if f.hits[earlier].Correlation >= hit.Correlation {
			return
		}
		f.hits = slices.Delete(f.hits, earlier, earlier+1)
		f.shifts = slices.Delete(f.shifts, earlier, earlier+1)
	}
	rank, _ := slices.BinarySearchFunc(f.hits, hit, bank.CompareHits)
	size := min(len(f.hits)+1, wanted)
	f.hits = slices.Insert(f.hits, rank, hit)[:size]
	f.shifts = slices.Insert(f.shifts, rank, shift)[:size]
}
