package spotting

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
)

const (
	leastHistory = 300               // frames
	feedSamples  = 16 * features.Hop // analysed at a time
)

// audioEar finds candidates in a stream of samples.
type audioEar struct {
	arbiter  *arbiter
	analyser features.Analyser
	samples  int64
	fresh    []features.Frame

	history []features.Frame // the latest frames
	first   int              // the number, in the stream, of history[0]
	keep    int              // frames that the longest word may need

	words   int // that are listened for
	scanner *scanner
	origin  int // the frame at which the scanner started
}

// use starts a scan for other templates, and brings it up to the present.
func (a *audioEar) use(templates []*template, words int) {
	a.keep, a.words = leastHistory, words
	for _, t := range templates {
		a.keep = max(a.keep, 4*t.states()*phones.Stride)
	}
	a.scanner, a.origin = newScanner(templates), a.first
	for t := range a.history {
		a.scanner.push(&a.history[t])
	}
}

func (a *audioEar) feed(samples []float32) {
	a.samples += int64(len(samples))
	for chunk := range slices.Chunk(samples, feedSamples) {
		a.fresh = a.analyser.Feed(a.fresh[:0], chunk)
		for i := range a.fresh {
			a.remember(&a.fresh[i])
			a.scan(&a.fresh[i])
		}
	}
}

func (a *audioEar) flush() {
	for _, p := range a.scanner.shortlist(a.scanner.flush()) {
		a.judge(p)
	}
}

func (a *audioEar) remember(f *features.Frame) {
	if len(a.history) >= a.keep+a.keep/2 {
		old := len(a.history) - a.keep
		a.history, a.first = slices.Delete(a.history, 0, old), a.first+old
	}
	a.history = append(a.history, *f)
}

func (a *audioEar) scan(f *features.Frame) {
	for _, p := range a.scanner.shortlist(a.scanner.push(f)) {
		a.judge(p)
	}
	a.arbiter.release(func(c *candidate) bool {
		origin := float64(a.origin)
		return !a.scanner.contests(span{c.start - origin, c.end - origin}, float32(c.lead))
	})
}

func (a *audioEar) judge(p proposal) {
	offset := a.origin - a.first
	e := excerpt{a.history, max(p.start+offset, 0), min(p.end+offset, len(a.history))}
	if e.length() <= 0 {
		return
	}
	t := p.template
	h, ok := t.hear(e, max(t.layout, e.layout()))
	if !ok {
		return
	}
	start, end, excess := a.first+h.start, a.first+h.end, h.excess(a.words)
	a.arbiter.offer(candidate{
		Detection: Detection{
			Word:  t.word,
			Score: score(excess),
			Start: features.Time(start),
			End:   features.Time(min(end+t.tail, a.first+len(a.history))),
			Tempo: float64(t.states()*phones.Stride) / float64(h.length()),
		},
		span:     span{float64(start), float64(end)},
		evidence: h.evidence(),
		lead:     float64(p.lead()),
	})
}
