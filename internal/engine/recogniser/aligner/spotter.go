package aligner

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/simd"
)

// Spotter hears words in endless frames. It reads no clock, and its memory
// follows the model and not the length of the stream. One goroutine at a time may use it.
// The zero value is ready for Swap.
type Spotter struct {
	search  search
	phraser *phraser // nil if there are no phrases
	kept    int      // frames that a claim may still need

	decided *hypothesis.Span // the latest utterance to be settled
	stale   *hypothesis.Span // the last to be settled before a restart
}

// Swap takes up a grammar, and a model with the same tuning.
// A word that is being said at that moment is still heard, if both know it.
func (s *Spotter) Swap(m *Model, g phrase.Grammar) {
	running := make(map[*template]*scan, len(s.search.scans))
	for _, sc := range s.search.scans {
		running[sc.template] = sc
	}
	s.search.arbiter.Withdraw(func(c hypothesis.Claim[ending]) bool { return c.Word != "" && m.entries[c.Word] == nil })
	s.search.scans = make([]*scan, len(m.templates()))
	for i, t := range m.templates() {
		if running[t] == nil {
			running[t] = s.catchUp(t)
		}
		s.search.scans[i] = running[t]
	}
	s.search.words = len(m.entries)
	s.kept = m.keptFrames()

	if len(g.Patterns) == 0 {
		s.phraser = nil
		return
	}
	if s.phraser == nil {
		s.phraser = newPhraser(m, g, true)
		s.phraser.base = s.search.now
		return
	}
	s.phraser.use(m, g)
}

// Restart is Swap for a model with another tuning. It takes that front end's frames for the latest input.
func (s *Spotter) Restart(m *Model, g phrase.Grammar, latest []Frame) {
	*s = Spotter{decided: s.decided, stale: s.decided}
	s.Swap(m, g)
	// What these frames settle is past, unless they only just do: the old frames may not have yet.
	past := max(0, len(latest)-holdFrames)
	s.Feed(latest[:past])
	s.hear(latest[past:])
}

// catchUp returns a scan that has heard the latest frames. What it would have claimed in them is past.
func (s *Spotter) catchUp(t *template) *scan {
	past := search{frames: s.search.frames, base: s.search.base}
	sc := newScan(t)
	for place := max(past.base, s.search.now-t.longest()); place < s.search.now; place += simd.TileInputs {
		tile := past.frames[place-past.base : min(place+simd.TileInputs, s.search.now)-past.base]
		sc.prepare(tile)
		for i := range tile {
			past.step(sc, i, place+i)
		}
	}
	return sc
}

// keptFrames returns how far back a claim may start: its own length, and that of a path that holds it up.
func (m *Model) keptFrames() (kept int) {
	for _, t := range m.templates() {
		kept = max(kept, 2*(t.longest()+sweepPeriod))
	}
	return kept
}

// WorkingBytes bounds the memory of a spotter, and of searching a clip.
func (m *Model) WorkingBytes() int {
	var scans, aligning int
	for _, t := range m.templates() {
		scans += 256 + 4*(simd.TileInputs+2)*t.fits.Outputs()
		aligning = max(aligning, 5*t.cells()*t.longest())
	}
	return scans + aligning + 2*m.keptFrames()*m.frameBytes()
}

func (m *Model) frameBytes() int { return FrameBytes(Views, m.tuning.VectorLength()) }

// Feed takes the next frames. It returns the words that they settle, whatever their scores,
// and the readings that pass or overrun.
func (s *Spotter) Feed(frames []Frame) ([]hypothesis.Hypothesis, []phrase.Reading) {
	s.hear(frames)
	return s.settled()
}

func (s *Spotter) hear(frames []Frame) {
	const chunkFrames = 64
	for chunk := range slices.Chunk(frames, chunkFrames) {
		s.search.frames = append(s.search.frames, chunk...)
		s.search.run(s.search.base + len(s.search.frames))
		s.phrase()
		if spare := len(s.search.frames) - s.kept; spare > s.kept/2 {
			s.search.frames = slices.Delete(s.search.frames, 0, spare)
			s.search.base += spare
		}
	}
}

// Flush returns what was not yet settled, as if a pause followed it. The stream may go on.
func (s *Spotter) Flush() ([]hypothesis.Hypothesis, []phrase.Reading) {
	s.search.finish()
	if s.phraser != nil {
		s.phrase()
		s.phraser.finish()
	}
	return s.settled()
}

// phrase brings the phraser up to the search. It learns of each wake word at
// the frame that settled it, so that it does not depend on the chunks either.
func (s *Spotter) phrase() {
	p := s.phraser
	if p == nil {
		return
	}
	for place := p.base + len(p.frames); place <= s.search.now; place++ {
		for _, w := range s.search.winners {
			if w.settledAt == place && p.grammar.Wakes(w.heard) {
				p.restartAt(w.first)
			}
		}
		if place < s.search.now {
			p.take(&s.search.frames[place-s.search.base])
		}
	}
}

// settled returns the words and the readings that have not been returned yet.
func (s *Spotter) settled() (words []hypothesis.Hypothesis, readings []phrase.Reading) {
	for _, w := range s.search.winners {
		if w.word != "" && s.fresh(w.heard.Span) {
			words = append(words, w.heard)
		}
		s.decided = &w.heard.Span
	}
	s.search.winners = s.search.winners[:0]
	if s.phraser != nil {
		readings = s.phraser.readings
		s.phraser.readings = nil
	}
	return words, readings
}

// fresh reports whether a word is not one that was settled before a restart.
func (s *Spotter) fresh(word hypothesis.Span) bool {
	return s.stale == nil || word.End > s.stale.End && !word.Overlaps(*s.stale)
}
