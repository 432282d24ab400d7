package aligner

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	// holdFrames must pass without a better end before a word is claimed. They also show what follows it.
	holdFrames = 5
	// sweepPeriod is the number of frames between two removals of paths that have lasted too long.
	sweepPeriod = 16
)

// ending is a path that has reached the end of its template.
type ending struct {
	*template
	first, last int // its frames are from first up to last
	evidence    float32
}

// span returns the ending's frames as a span, by which the arbiter finds overlaps.
func (e ending) span() hypothesis.Span {
	return hypothesis.Span{Start: float64(e.first), End: float64(e.last)}
}

// closeCall returns the evidence by which another word may trail this one, and still contend with it.
func (e ending) closeCall() float32 { return e.tuning.CloseCall * float32(e.last-e.first) }

// scan follows one template through a stream, from every start.
type scan struct {
	warp
	peak ending // the best end of the saying that is under way, if its evidence is above 0
	best ending // the best end of all
	// lastEvidence is that of the end one frame ago. An end that is worse is only the tail of a peak.
	lastEvidence float32
}

// search finds the utterances of some templates in a stream of frames. It works
// a frame at a time, so its winners do not depend on how the frames are chunked.
type search struct {
	scans   []*scan
	words   int // that the scans are for
	arbiter hypothesis.Arbiter[ending]
	winners []winner

	frames []Frame // the latest
	base   int     // the place of frames[0] in the stream
	now    int     // the place of the next frame to be scanned
	whole  int     // the number of frames, if they are a whole clip. A stream must not look past now.
}

// winner is the best reading of an utterance, with the verdict on it.
type winner struct {
	ending
	heard       hypothesis.Hypothesis
	measures    Measures
	logOdds     float64
	othersBelow float64 // the most log odds that another word may be given for this utterance
	settledAt   int     // the place in the stream that the search had reached
}

func newScan(t *template) *scan {
	sc := &scan{warp: newWarp(t), best: ending{template: t, evidence: unreached}}
	sc.reward = t.tuning.Reward
	return sc
}

func newSearch(templates []*template, frames []Frame) *search {
	s := &search{frames: frames, whole: len(frames), scans: make([]*scan, len(templates))}
	words := map[string]bool{}
	for i, t := range templates {
		s.scans[i] = newScan(t)
		if t.word != "" {
			words[t.word] = true
		}
	}
	s.words = len(words)
	return s
}

// newClipSearch is newSearch for a clip that should hold one utterance.
func newClipSearch(templates []*template, frames []Frame) *search {
	s := newSearch(templates, frames)
	for _, sc := range s.scans {
		sc.reward = sc.tuning.ClipReward
	}
	return s
}

// run scans the frames up to a place in the stream.
func (s *search) run(until int) {
	for tile := range slices.Chunk(s.frames[s.now-s.base:until-s.base], simd.TileInputs) {
		for _, sc := range s.scans {
			sc.prepare(tile)
		}
		for i := range tile {
			for _, sc := range s.scans {
				s.step(sc, i, s.now)
			}
			s.now++
			s.settle(s.contested)
		}
	}
}

// finish scans the frames that are left, and settles every claim.
func (s *search) finish() {
	s.run(s.base + len(s.frames))
	for _, sc := range s.scans {
		s.claim(sc)
	}
	s.settle(func(ending) bool { return false })
}

// step takes a scan through the ith of its prepared frames, which has a place in the stream.
func (s *search) step(sc *scan, i, place int) {
	// A tag is the low bits of a path's first frame, which is enough to give its age.
	sc.enter(0, place)
	sc.advance(i, &s.frames[place-s.base], &byFrame)
	next := place + 1
	if next%sweepPeriod == 0 {
		sc.dropBefore(next-sc.longest(), next)
	}

	end := ending{sc.template, sc.startOf(sc.lastCell(), next), next, sc.Scores[sc.lastCell()]}
	if end.last-end.first > sc.longest() {
		end.evidence = unreached
	}
	if end.evidence > sc.best.evidence {
		sc.best = end
	}
	switch {
	case end.evidence > sc.peak.evidence && end.evidence > sc.lastEvidence:
		sc.peak = end
	case next-sc.peak.last >= holdFrames:
		s.claim(sc)
	}
	sc.lastEvidence = end.evidence
}

// startOf returns the first frame of the path in a cell, given the present.
func (sc *scan) startOf(cell, now int) int { return now - int(int32(now)-sc.Tags[cell]) }

// dropBefore ends the paths that started before a frame.
func (sc *scan) dropBefore(first, now int) {
	for cell := firstCell; cell < len(sc.Scores); cell++ {
		if sc.startOf(cell, now) < first {
			sc.Scores[cell] = unreached
		}
	}
}

// claim hands a scan's peak to the arbiter.
func (s *search) claim(sc *scan) {
	if sc.peak.evidence > 0 {
		s.arbiter.Offer(hypothesis.Claim[ending]{
			Word:     sc.word,
			Span:     sc.peak.span(),
			Evidence: float64(sc.peak.evidence),
			Detail:   sc.peak,
		})
		sc.peak = ending{}
	}
}

// contested reports whether a path that is still under way may yet explain an utterance better.
func (s *search) contested(e ending) bool {
	latest := e.last - (e.last-e.first)/4
	var knocks float64
	if e.tuning.Rhythmic && e.first >= s.base {
		knocks = activityOf(s.frames[e.first-s.base : e.last-s.base])
	}
	for _, sc := range s.scans {
		if sc.peak.evidence > e.evidence && sc.peak.first < latest {
			return true
		}
		for cell := firstCell + sc.statesBehind(knocks); cell < sc.lastCell(); cell++ {
			lookahead := sc.tuning.LookaheadGain * float32(min(sc.lastCell()-cell, sc.tuning.LookaheadStates))
			if sc.Scores[cell]+lookahead > e.evidence && sc.startOf(cell, s.now) < latest {
				return true
			}
		}
	}
	return false
}

// statesBehind returns how many of a template's first states hold no threat to a rhythm whose knocks have
// some activity.
// A rhythm can overtake another only if it has had as many knocks, and has more to come.
func (t *template) statesBehind(knocks float64) (states int) {
	const halfAKnock = 3 // frames
	if knocks == 0 {
		return 0
	}
	if t.activity() < knocks+halfAKnock {
		return len(t.states)
	}
	for lacking := knocks - halfAKnock; lacking > 0; states++ {
		lacking -= float64(t.states[states].activity)
	}
	return states
}

// settle judges the leading claims, in order of time, until one is contested.
func (s *search) settle(contested func(ending) bool) {
	for {
		leader, found := s.arbiter.Leader()
		if !found || contested(leader.Detail) {
			return
		}
		for _, sc := range s.scans {
			if sc.peak.evidence > 0 && sc.peak.span().Overlaps(leader.Span) {
				s.claim(sc)
			}
		}
		e := leader.Detail
		if e.first >= s.base {
			w := s.judge(s.contenders(leader))
			s.winners = append(s.winners, w)
			e = w.ending
		}
		s.arbiter.Settle(leader.Span)
		for _, sc := range s.scans {
			sc.dropBefore((e.first+e.last)/2, s.now)
		}
	}
}

// hypothesis returns the ending as a word that was heard in some frames, the first of which has a place in the stream.
func (e ending) hypothesis(logOdds float64, frames []Frame, base int) hypothesis.Hypothesis {
	margins := e.tuning.Margins
	return hypothesis.Hypothesis{
		Word:  e.word,
		Score: hypothesis.Score(logOdds),
		Span:  e.tuning.Span(frames[e.first-base : e.last-base]),
		Tempo: max(float64(len(e.states))-margins, 1) / max(float64(e.last-e.first)-margins, 1),
	}
}
