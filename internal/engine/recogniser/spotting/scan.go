package spotting

import (
	"cmp"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
)

const (
	chanceFit     = 0.1 // what a step adds to a chain through the wrong word
	closeLead     = 0.7 // of a candidate's lead, that another reading needs to hold it up
	leastGain     = 0.2 // in lead, each step, of a word that is really being said
	peakSteps     = 6   // that a chain's total must stand unbeaten; by then a pause after the word shows
	mostProposals = 6   // better ones for the same moment, past which a proposal is dropped
)

// proposal is where a template's chain did best.
type proposal struct {
	template   *template
	start, end int // in frames
	fit        float32
}

// lead returns the evidence that the scan has for the proposal.
func (p proposal) lead() float32 { return (p.fit - chanceFit) * float32(p.template.states()) }

// track is a template's chain through a stream, and its latest peak.
type track struct {
	*chain
	least    float32 // mean fit that is worth proposing
	peak     proposal
	peakStep int
	open     bool // whether the peak is yet to be proposed
}

func newTrack(t *template, least float32) track {
	return track{chain: newChain(t.forms[features.Narrow].states), least: least, peak: proposal{template: t}}
}

// scanner proposes spans of a stream. It hears only the telephone's band, which
// every stream and example has.
type scanner struct {
	stream   phones.Stream
	step     phones.Step
	tracks   []track
	proposed []proposal
	recent   []proposal // that a new one may have to beat
}

func newScanner(templates []*template) *scanner {
	s := &scanner{stream: phones.Stream{Layout: features.Narrow}, tracks: make([]track, len(templates))}
	for i, t := range templates {
		s.tracks[i] = newTrack(t, float32(0.05+0.55/math.Sqrt(float64(t.states()))))
	}
	return s
}

// push takes a frame, and returns proposals that last until the next call.
func (s *scanner) push(f *features.Frame) []proposal {
	if len(s.tracks) == 0 || !s.stream.Push(&s.step, f) {
		return nil
	}
	s.proposed = s.proposed[:0]
	for i := range s.tracks {
		if t := &s.tracks[i]; t.follow(&s.step) {
			s.proposed = append(s.proposed, t.peak)
		}
	}
	return s.proposed
}

// flush returns what is left to propose when the frames end. Those proposals
// may reach past the last frame.
func (s *scanner) flush() (proposals []proposal) {
	silence := features.Frames(make([]float32, features.Window))[0]
	for range phones.Reach + peakSteps*phones.Stride {
		proposals = append(proposals, s.push(&silence)...)
	}
	for i := range s.tracks {
		if t := &s.tracks[i]; t.open {
			proposals, t.open = append(proposals, t.peak), false
		}
	}
	return proposals
}

// follow takes a step, and reports whether that confirms the peak.
func (t *track) follow(step *phones.Step) bool {
	before := t.whole().total
	t.push(step)
	whole := t.whole()
	fit := whole.total / float32(len(t.states))
	if fit >= t.least && whole.total > before && (!t.open || fit > t.peak.fit) {
		t.peak.start, t.peak.end, t.peak.fit = whole.start*phones.Stride, t.steps*phones.Stride, fit
		t.peakStep, t.open = t.steps, true
	}
	confirmed := t.open && t.steps-t.peakStep == peakSteps
	t.open = t.open && !confirmed
	return confirmed
}

// shortlist drops the proposals that many better ones have just beaten, so
// that a big vocabulary does not have every word judged for every sound.
func (s *scanner) shortlist(proposals []proposal) []proposal {
	if len(proposals) == 0 {
		return nil
	}
	s.recent = slices.DeleteFunc(s.recent, func(p proposal) bool { return p.end < proposals[0].end-peakSteps*phones.Stride })
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.lead(), a.lead()) })
	return slices.DeleteFunc(proposals, func(p proposal) bool {
		better := 0
		for _, r := range s.recent {
			if r.lead() > p.lead() {
				better++
			}
		}
		if better < mostProposals {
			s.recent = append(s.recent, p)
		}
		return better >= mostProposals
	})
}

// contests reports whether a reading that may beat a candidate, which covers
// some frames and has a lead, is still to be proposed.
func (s *scanner) contests(frames span, lead float32) bool {
	rivals := func(start, end int, ownLead float32) bool {
		beyond := float32(max(float64(end)-frames.end, 0)) / phones.Stride
		return ownLead > closeLead*lead+leastGain*beyond && frames.overlaps(span{float64(start), float64(end)})
	}
	for i := range s.tracks {
		t := &s.tracks[i]
		if t.open && rivals(t.peak.start, t.peak.end, t.peak.lead()) {
			return true
		}
		// A longer word that began with the candidate may be under way.
		for passed := int(frames.length()) / phones.Stride; passed < len(t.states)-2; passed++ {
			l := t.now[passed]
			if rivals(l.start*phones.Stride, t.steps*phones.Stride, l.total-chanceFit*float32(max(passed, t.steps-l.start))) {
				return true
			}
		}
	}
	return false
}
