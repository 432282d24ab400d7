package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// candidate is a code that either side found.
type candidate struct {
	ID          string  `json:"id"`
	Distance    int     `json:"distance"`
	Correlation float64 `json:"correlation"`
	Similarity  float64 `json:"similarity"`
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
	whole      time.Duration
}

func (o outcome) perProbe(t turn) (times []time.Duration) {
	for _, seconds := range o.Seconds {
		times = append(times, time.Duration(seconds*float64(time.Second))/time.Duration(t.Size))
	}
	return times
}

// peerSpin outlasts the time for which the peers' idle threads hold on to their cores.
const peerSpin = 300 * time.Millisecond

// rival is what Engram is timed beside.
type rival interface {
	// play returns each of its outcomes, by name.
	play(ctx context.Context, t turn) (map[string]outcome, error)
	stop()
}

func startRival(ctx context.Context, d *dataset) (rival, error) {
	if *beside == "" {
		return startPeer(ctx, d)
	}
	other, err := startEngram(ctx, d, *beside)
	return otherBuild{other}, err
}

type otherBuild struct{ engram }

func (b otherBuild) play(ctx context.Context, t turn) (map[string]outcome, error) {
	o, err := b.engram.play(ctx, t, 1)
	return map[string]outcome{filepath.Base(*beside): o}, err
}

func (b otherBuild) stop() { b.Stop() }

// compare gives both sides fresh probes in every round, so that neither finds
// its answers in the cache.
func compare(ctx context.Context, d *dataset) (c comparison, err error) {
	ours, err := startEngram(ctx, d, "")
	if err != nil {
		return c, err
	}
	defer ours.Stop()
	theirs, err := startRival(ctx, d)
	if err != nil {
		return c, err
	}
	defer theirs.stop()

	c.single.peers = map[string][]time.Duration{}
	c.batch.peers = map[string][]time.Duration{}
	for round := range *rounds {
		single := turn{From: round * roundProbes, To: round*roundProbes + singleProbes, Size: 1}
		batch := turn{From: single.To, To: single.To + batchProbes, Size: batchProbes}
		crowd := turn{From: batch.To, To: batch.To + clients*clientProbes, Size: 1}
		if err := playBoth(ctx, &c.single, single, ours, theirs); err != nil {
			return c, err
		}
		if err := playBoth(ctx, &c.batch, batch, ours, theirs); err != nil {
			return c, err
		}
		each, err := playCrowd(ctx, crowd, ours)
		if err != nil {
			return c, err
		}
		c.crowd = append(c.crowd, each)
		if other, ok := theirs.(otherBuild); ok {
			if each, err = playCrowd(ctx, crowd, other.engram); err != nil {
				return c, err
			}
			c.otherCrowd = append(c.otherCrowd, each)
		}
	}
	return c, nil
}

func playBoth(ctx context.Context, into *timings, t turn, ours engram, theirs rival) error {
	// Whoever goes second finds the client warm, so they take turns at that.
	var outcomes map[string]outcome
	var theirErr error
	theirsFirst := t.From/roundProbes%2 == 1
	if theirsFirst {
		outcomes, theirErr = playRival(ctx, t, theirs)
	}
	got, err := ours.play(ctx, t, 1)
	if !theirsFirst {
		outcomes, theirErr = playRival(ctx, t, theirs)
	}
	if err := errors.Join(err, theirErr); err != nil {
		return err
	}
	into.engram = append(into.engram, got.perProbe(t)...)
	for name, want := range outcomes {
		into.peers[name] = append(into.peers[name], want.perProbe(t)...)
		err = errors.Join(err, ours.check(got, want))
	}
	return err
}

func playRival(ctx context.Context, t turn, theirs rival) (map[string]outcome, error) {
	outcomes, err := theirs.play(ctx, t)
	if *cores > 1 {
		time.Sleep(peerSpin)
	}
	return outcomes, err
}

// playCrowd has many clients send single probes, and returns the whole time
// divided among them. Their answers must be those of a batch.
func playCrowd(ctx context.Context, t turn, ours engram) (time.Duration, error) {
	got, err := ours.play(ctx, t, clients)
	if err != nil {
		return 0, err
	}
	t.Size = t.To - t.From
	want, err := ours.play(ctx, t, 1)
	return got.whole / time.Duration(t.Size), cmp.Or(err, ours.check(got, want))
}

// check wants the same scores rank by rank, and the same codes but for those that
// tie for last place: a peer breaks ties in its own way.
func (d *dataset) check(got, want outcome) error {
	const float32Error = 1e-5
	same := func(a, b candidate) bool {
		if d.hasValues() {
			return math.Abs(a.Correlation-b.Correlation) < float32Error
		}
		if d.codes == fingerprints {
			return math.Abs(a.Similarity-b.Similarity) < float32Error
		}
		return a.Distance == b.Distance
	}
	if len(got.Candidates) != len(want.Candidates) {
		return fmt.Errorf("%d results from Engram and %d from a peer", len(got.Candidates), len(want.Candidates))
	}
	for i, ours := range got.Candidates {
		theirs := want.Candidates[i]
		if d.least > 0 { // Rounding may put a code on either side of the bound.
			onBound := func(c candidate) bool { return c.Correlation < d.least+float32Error }
			ours, theirs = slices.DeleteFunc(ours, onBound), slices.DeleteFunc(theirs, onBound)
		}
		agree := slices.EqualFunc(ours, theirs, same)
		for _, c := range ours {
			at := slices.IndexFunc(theirs, func(other candidate) bool { return other.ID == c.ID })
			tiesWithLast := d.radius == 0 && agree && same(c, theirs[len(theirs)-1])
			agree = agree && (at >= 0 && same(c, theirs[at]) || tiesWithLast)
		}
		if !agree {
			return fmt.Errorf("the answers differ: Engram gives %.300s and a peer %.300s", fmt.Sprint(ours), fmt.Sprint(theirs))
		}
	}
	return nil
}

func appendID(dst []byte, code int) []byte { return strconv.AppendInt(dst, int64(code), 10) }
