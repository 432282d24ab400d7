package speech

import (
	"slices"
	"unsafe"

	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/engine/simd"
)

// Spotter hears words in endless audio. It reads no clock, and its memory
// follows the model and not the length of the stream. One goroutine at a time may use it.
type Spotter struct {
	frontEnd
	search  search
	phraser *phraser // nil if there are no phrases
	kept    int      // frames that a claim may still need
	samples int
}

// NewSpotter starts a stream.
func NewSpotter(m *Model, g phrase.Grammar) *Spotter {
	s := &Spotter{frontEnd: newFrontEnd()}
	s.Swap(m, g)
	return s
}

// Swap takes up a model and a grammar. A word that is being said at that moment is still heard, if both know it.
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
		s.phraser = newPhraser(true)
		s.phraser.base = s.search.now
	}
	s.phraser.use(m, g)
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
	const encoderBytes = 96 << 10
	var scans, aligning int
	for _, t := range m.templates() {
		scans += 256 + 4*(simd.TileInputs+2)*t.fits.Outputs()
		aligning = max(aligning, 5*t.cells()*t.longest())
	}
	return encoderBytes + scans + aligning + 2*m.keptFrames()*int(unsafe.Sizeof(frame{}))
}

// Feed takes mono samples at features.Rate, and returns the utterances that they settle, whatever their scores.
func (s *Spotter) Feed(samples []float32) []hypothesis.Hypothesis {
	s.samples += len(samples)
	for chunk := range slices.Chunk(samples, features.Rate) {
		s.encoder.Feed(chunk, s.keep)
		s.search.run(s.search.base + len(s.search.frames))
		s.phrase()
		if spare := len(s.search.frames) - s.kept; spare > s.kept/2 {
			s.search.frames = slices.Delete(s.search.frames, 0, spare)
			s.search.base += spare
		}
	}
	return s.settled()
}

// Flush returns the utterances that were not yet settled, as if silence followed them. The stream may go on.
func (s *Spotter) Flush() []hypothesis.Hypothesis {
	s.encoder.Flush(s.keep)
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
			if w.settledAt == place && p.grammar.Wakes(w.hypothesis(w.logOdds)) {
				p.restartAt(w.first)
			}
		}
		if place < s.search.now {
			p.take(&s.search.frames[place-s.search.base])
		}
	}
}

// Readings returns the phrases that have passed since it was last called.
func (s *Spotter) Readings() (readings []phrase.Reading) {
	if s.phraser != nil {
		readings = s.phraser.readings
		s.phraser.readings = nil
	}
	return readings
}

// Seconds returns the length of the stream so far.
func (s *Spotter) Seconds() float64 { return float64(s.samples) / features.Rate }

func (s *Spotter) keep(step *encoder.Step) {
	s.search.frames = append(s.search.frames, s.describe(step))
}

func (s *Spotter) settled() (hypotheses []hypothesis.Hypothesis) {
	for _, w := range s.search.winners {
		if w.word != "" {
			hypotheses = append(hypotheses, w.hypothesis(w.logOdds))
		}
	}
	s.search.winners = s.search.winners[:0]
	return hypotheses
}
