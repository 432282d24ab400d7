package aligner

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
)

// mostStarts bounds the pauses after which a phrase may have started.
const mostStarts = 12

// phraser cuts frames into utterances at their pauses, and reads each as a phrase.
type phraser struct {
	*graph
	// eager makes it report a phrase at the first pause after it, and not wait to see whether more follows.
	eager   bool
	grammar phrase.Grammar

	frames  []Frame // since the last phrase or long pause
	starts  []int   // the places in frames at which a phrase may start
	base    int     // the place of frames[0] in the stream
	peak    float32 // the decibels of the loudest sound in frames
	quiet   int     // frames since the last sound
	read    bool    // whether nothing has been said since the last reading
	overrun bool    // whether the utterance has been reported as too long

	readings []phrase.Reading
}

func newPhraser(m *Model, g phrase.Grammar, eager bool) *phraser {
	p := &phraser{eager: eager, quiet: m.tuning.patience()}
	p.use(m, g)
	p.clear()
	return p
}

// use takes up a model and a grammar.
func (p *phraser) use(m *Model, g phrase.Grammar) {
	p.graph = m.newGraph(g.Patterns)
	p.grammar = g
}

// salience returns how much a frame counts as something said, from 0 to 1.
func (p *phraser) salience(f *Frame) float32 {
	salience := f.Views[Main].salience(p.peak)
	if p.views[Signal] {
		salience = max(salience, f.Views[Signal].salience(p.peak))
	}
	return salience
}

// take hears the next frame.
func (p *phraser) take(f *Frame) {
	if p.salience(f) <= ActiveLevel {
		p.frames = append(p.frames, *f)
		p.pause()
		return
	}
	if p.quiet >= p.tuning.BreakFrames {
		p.starts = append(p.starts, max(0, len(p.frames)-holdFrames))
	}
	p.frames = append(p.frames, *f)
	p.peak = max(p.peak, f.Views[Main].Decibels)
	p.quiet = 0
	p.read = false
	if len(p.starts) > mostStarts {
		// The first start stays, or a long phrase with a pause after each word would be lost.
		p.starts = slices.Delete(p.starts, 1, 2)
	}
	if len(p.frames) > p.tuning.UtteranceFrames {
		p.dropFirstStart()
	}
}

// pause counts a quiet frame.
func (p *phraser) pause() {
	p.quiet++
	switch {
	case p.quiet == p.tuning.BreakFrames && p.eager:
		p.decide()
	case p.quiet >= p.tuning.patience():
		p.finish()
	}
}

// finish ends the utterance, as a long pause does.
func (p *phraser) finish() {
	p.decide()
	p.clear()
	p.quiet = p.tuning.patience()
}

// clear forgets the utterance. It keeps the last few frames, in which the next may begin too softly to count.
func (p *phraser) clear() {
	p.drop(max(0, len(p.frames)-holdFrames))
	p.starts = p.starts[:0]
	p.peak = unreached
	p.overrun = false
	p.read = true
}

func (p *phraser) drop(frames int) {
	p.frames = slices.Delete(p.frames, 0, frames)
	p.base += frames
	for i := range p.starts {
		p.starts[i] -= frames
	}
}

// dropFirstStart gives up on a phrase that began too long ago.
func (p *phraser) dropFirstStart() {
	if !p.overrun {
		p.overrun = true
		p.readings = append(p.readings, phrase.Reading{Overrun: new(p.tuning.Span(p.frames))})
	}
	if len(p.starts) > 1 {
		p.starts = slices.Delete(p.starts, 0, 1)
		p.drop(p.starts[0])
		return
	}
	// A wake word that is under way may yet start a phrase.
	p.starts = p.starts[:0]
	p.drop(len(p.frames) / 2)
}

// restartAt makes a place in the stream, where a wake word starts, the first at which a phrase may.
func (p *phraser) restartAt(place int) {
	if first := place - p.base; 0 <= first && first < len(p.frames) {
		later := slices.DeleteFunc(p.starts, func(start int) bool { return start <= first })
		p.starts = slices.Insert(later, 0, first)
		p.drop(first)
	}
}

// decide reads the utterance up to now, and forgets it if it is a phrase.
func (p *phraser) decide() {
	if p.read || len(p.starts) == 0 {
		return
	}
	p.read = true
	// A phrase that starts at the earliest pause explains most, so it is tried first.
	for _, first := range p.starts {
		reading := p.readFrom(first)
		if p.overrun && !p.eager && reading.Wake == nil {
			continue // What is left may be only the end of a phrase, which would mean something else.
		}
		if p.grammar.PassesWhole(reading) {
			p.readings = append(p.readings, reading)
			p.clear()
			return
		}
		if !p.eager {
			p.readings = append(p.readings, reading)
		}
	}
}

// readFrom decodes the frames from one on, and judges the whole as it would a word.
func (p *phraser) readFrom(first int) phrase.Reading {
	frames := p.frames[first : len(p.frames)-max(0, p.quiet-holdFrames)]
	saliences := make([]float32, len(frames))
	for t := range frames {
		saliences[t] = p.salience(&frames[t])
	}
	pattern, words := p.decode(frames, saliences)
	if len(words) == 0 || pattern.Name == "" {
		return phrase.Reading{Countered: len(words) > 0 && words[0].word == ""}
	}
	result := phrase.Reading{Phrase: pattern.Name}
	whole := alignments{tuning: p.tuning}
	logOdds := float64(p.tuning.MostUnexplained - longestGap(words, saliences))
	for _, w := range words {
		var distance float64
		if p.tuning.Details == 0 {
			distance = w.wordDistance(frames[w.first:w.last])
		}
		word := alignments{tuning: p.tuning}
		word.add(w.template, frames[w.first:w.last], distance)
		own := word.measuresAmong(len(words))
		heard := w.hypothesis(p.tuning.Verdict.LogOdds(&own), frames, 0)
		if pattern.Prefixed && w.slot == 0 {
			// A wake word must stand on its own, or it would swallow whatever else came first.
			logOdds = min(logOdds, p.tuning.Verdict.LogOdds(&own))
			result.Wake = &heard
			continue
		}
		if distance > 0 {
			// With no details to tell them apart, a good word would carry a bad one.
			logOdds = min(logOdds, p.tuning.Verdict.LogOdds(&own))
		}
		whole.join(&word)
		result.Words = append(result.Words, heard)
	}
	if len(result.Words) == 0 {
		return phrase.Reading{}
	}
	measures := whole.measuresAmong(len(words))
	result.Score = hypothesis.Score(min(logOdds, p.tuning.Verdict.LogOdds(&measures)))
	return result
}

// measuresAmong returns the measures of words that were said within an utterance of
// the given number of words. Examples are said alone, and a word's edges change when
// it runs into the next.
func (a *alignments) measuresAmong(words int) Measures {
	m := a.measures(0, 1)
	if words > 1 {
		m[Dip] = max(0, m[Dip]-a.tuning.JoinDip)
	}
	return m
}

// longestGap returns the most sound that lies before the words, between two of them, or after them.
func longestGap(words []placedWord, saliences []float32) (longest float32) {
	at := 0
	for _, w := range words {
		longest = max(longest, sum(saliences[at:w.first]))
		at = w.last
	}
	return max(longest, sum(saliences[at:]))
}

func sum(values []float32) (total float32) {
	for _, x := range values {
		total += x
	}
	return total
}

// Decode returns the readings of the utterances in a clip against a grammar, whatever their scores.
// One that passes is taken to be whole, and no part of it is read again.
func (m *Model) Decode(ctx context.Context, frames []Frame, g phrase.Grammar) ([]phrase.Reading, error) {
	p := newPhraser(m, g, false)
	for i := range frames {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.take(&frames[i])
	}
	p.finish()
	return p.readings, nil
}

// DecodingBytes bounds the memory that Decode takes, and that a spotter takes for some patterns.
func (m *Model) DecodingBytes(patterns []phrase.Pattern) int {
	if len(patterns) == 0 {
		return 0
	}
	most := m.tuning.UtteranceFrames + m.tuning.patience()
	return m.newGraph(patterns).bytes(most) + 2*most*m.frameBytes()
}
