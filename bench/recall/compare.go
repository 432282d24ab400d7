package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

// candidate is a code that either side found.
type candidate struct {
	ID          string  `json:"id"`
	Distance    int     `json:"distance"`
	Correlation float64 `json:"correlation"`
}

// turn asks for the probes [From, To), so many to a request.
type turn struct {
	From int `json:"from"`
	To   int `json:"to"`
	Size int `json:"size"`
}

// outcome is how long each request of a turn took, and each probe's candidates.
type outcome struct {
	Seconds    []float64     `json:"seconds"`
	Candidates [][]candidate `json:"candidates"`
}

func (o outcome) perProbe(t turn) (times []time.Duration) {
	for _, seconds := range o.Seconds {
		times = append(times, time.Duration(seconds*float64(time.Second))/time.Duration(t.Size))
	}
	return times
}

// peerSpin outlasts the time for which FAISS's idle threads hold on to their cores.
const peerSpin = 300 * time.Millisecond

// compare gives both sides fresh probes in every round, so that neither finds
// its answers in the cache.
func compare(ctx context.Context, d *dataset, cores int) (single, batch timings, err error) {
	ours, err := startEngram(ctx, d, cores)
	if err != nil {
		return single, batch, err
	}
	defer ours.Stop()
	theirs, err := startPeer(ctx, d, cores)
	if err != nil {
		return single, batch, err
	}
	defer theirs.stop()

	next := 0
	play := func(into *timings, probes, size int) error {
		t := turn{From: next, To: next + probes, Size: size}
		next += probes
		if cores > 1 {
			time.Sleep(peerSpin)
		}
		got, err := ours.play(ctx, t)
		if err != nil {
			return err
		}
		want, err := theirs.play(t)
		if err != nil {
			return err
		}
		into.engram, into.faiss = append(into.engram, got.perProbe(t)...), append(into.faiss, want.perProbe(t)...)
		return d.check(got, want)
	}
	if err := ours.warm(ctx); err != nil {
		return single, batch, err
	}
	for range *rounds {
		if err := play(&single, singleProbes, 1); err != nil {
			return single, batch, err
		}
		if err := play(&batch, batchProbes, batchProbes); err != nil {
			return single, batch, err
		}
	}
	return single, batch, nil
}

// check wants the same scores rank by rank, and the same codes but for those that
// tie for last place: FAISS breaks ties in its own way.
func (d *dataset) check(got, want outcome) error {
	const float32Error = 1e-5
	same := func(a, b candidate) bool {
		if d.hasValues() {
			return math.Abs(a.Correlation-b.Correlation) < float32Error
		}
		return a.Distance == b.Distance
	}
	if len(got.Candidates) != len(want.Candidates) {
		return fmt.Errorf("%d results from Engram and %d from FAISS", len(got.Candidates), len(want.Candidates))
	}
	for i, ours := range got.Candidates {
		theirs := want.Candidates[i]
		agree := slices.EqualFunc(ours, theirs, same)
		for _, c := range ours {
			at := slices.IndexFunc(theirs, func(other candidate) bool { return other.ID == c.ID })
			tiesWithLast := d.radius == 0 && agree && same(c, theirs[len(theirs)-1])
			agree = agree && (at >= 0 && same(c, theirs[at]) || tiesWithLast)
		}
		if !agree {
			return fmt.Errorf("the answers differ: Engram gives %.300s and FAISS %.300s", fmt.Sprint(ours), fmt.Sprint(theirs))
		}
	}
	return nil
}

func appendID(dst []byte, code int) []byte { return strconv.AppendInt(dst, int64(code), 10) }
