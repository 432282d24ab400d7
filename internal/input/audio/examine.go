package audio

import (
	"fmt"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// RawFormatWarning is the code of a warning that raw samples are not as they were described.
const RawFormatWarning = "raw_format"

// Nearly all voices lie between these pitches, in hertz.
const (
	lowestVoice  = 72
	highestVoice = 380
)

// Pitch is measured in windows of samples at Rate.
const (
	pitchWindow   = 320
	pitchHop      = Rate / 100
	longestPeriod = Rate / 25
	enoughVoiced  = 150       // windows, after which the examination ends
	longestExam   = 60 * Rate // samples, after which it ends in any case
)

// usualRates are those that raw samples most often have. 44.1 and 48 kHz sound much the same.
var usualRates = []int{8_000, 16_000, 22_050, 48_000}

// Examiner judges from the sound itself whether raw samples have the rate and the channels
// that were stated. A wrong rate moves a voice's pitch. Channels show in how each sample
// differs from the next two.
type Examiner struct {
	stated Raw

	// The squared differences between neighbours, at even and at odd places, and between samples two apart.
	neighbours [2]float64
	twoApart   float64
	latest     [2]float64
	count      int

	pending  []float32 // at Rate
	heard    int       // samples that have left pending
	quietest float32   // the least power of a window
	loudest  float32
	voiced   []voicedWindow
}

type voicedWindow struct{ power, hertz float32 }

// Examine starts to examine what is read from now on. It returns nil unless the audio is raw samples.
func (s *Stream) Examine() *Examiner {
	if s.raw != nil {
		s.examiner = &Examiner{stated: *s.raw, quietest: math.MaxFloat32}
	}
	return s.examiner
}

// Done reports whether more audio would make no difference.
func (e *Examiner) Done() bool { return len(e.voiced) >= enoughVoiced || e.heard >= longestExam }

// take examines some samples, as they came and after conversion.
func (e *Examiner) take(interleaved, converted []float32) {
	for _, sample := range interleaved {
		x := float64(sample)
		e.neighbours[e.count%2] += (x - e.latest[1]) * (x - e.latest[1])
		e.twoApart += (x - e.latest[0]) * (x - e.latest[0]) / 2
		e.latest = [2]float64{e.latest[1], x}
		e.count++
	}
	e.pending = append(e.pending, converted...)
	rest := e.pending
	for ; len(rest) >= pitchWindow+longestPeriod && !e.Done(); rest = rest[pitchHop:] {
		power := simd.Dot(rest[:pitchWindow], rest[:pitchWindow])
		e.quietest = min(e.quietest, power)
		e.loudest = max(e.loudest, power)
		e.heard += pitchHop
		if e.heard > Rate && !e.standsOut(power) {
			continue // By now the background is known, and need not be measured.
		}
		if hertz := pitch(rest, power); hertz > 0 {
			e.voiced = append(e.voiced, voicedWindow{power, hertz})
		}
	}
	e.pending = append(e.pending[:0], rest...)
}

// standsOut tells speech, which has pauses, from a hum and from most music.
func (e *Examiner) standsOut(power float32) bool { return power > 30*e.quietest }

// pitch returns the pitch of the window that x starts with, by the YIN method (de Cheveigné
// and Kawahara, 2002). It returns 0 for noise, and for a pure tone, which is no voice.
func pitch(x []float32, power float32) float32 {
	const periodic, pure = 0.2, 1.95
	var differences [longestPeriod]float32
	var sum float32
	shifted := power
	for lag := 1; lag < longestPeriod; lag++ {
		shifted += x[lag+pitchWindow-1]*x[lag+pitchWindow-1] - x[lag-1]*x[lag-1]
		differences[lag] = 1 - 2*simd.Dot(x[:pitchWindow], x[lag:][:pitchWindow])/(power+shifted)
		period := lag - 1
		if differences[period]*float32(period) < periodic*sum && differences[lag] > differences[period] {
			if differences[period/2] > pure {
				return 0
			}
			return Rate / float32(period)
		}
		sum += differences[lag]
	}
	return 0
}

// voice returns the median pitch of what stands out, or 0 if there is too little to tell.
func (e *Examiner) voice() float64 {
	var pitches []float32
	for _, w := range e.voiced {
		if e.standsOut(w.power) && w.power > e.loudest/10 {
			pitches = append(pitches, w.hertz)
		}
	}
	if len(pitches) < 3 {
		return 0
	}
	slices.Sort(pitches)
	return float64(pitches[len(pitches)/2])
}

// channels returns the count that the samples seem to have. It tells only one from two.
func (e *Examiner) channels() int {
	near, far := min(e.neighbours[0], e.neighbours[1]), max(e.neighbours[0], e.neighbours[1])
	switch stated := e.stated.signal().channels; {
	case stated == 1 && (near < far/4 || e.twoApart < near/4):
		return 2 // Samples are alike in pairs, or every other one is.
	case stated == 2 && near > 0.9*far && e.twoApart > 1.5*far:
		return 1 // One smooth curve runs through them all.
	default:
		return stated
	}
}

// Doubt says what seems to be wrong with the description, or returns "" if nothing does.
func (e *Examiner) Doubt() string {
	switch hertz := e.voice(); {
	case e.channels() != e.stated.signal().channels:
		return fmt.Sprintf("the raw samples look like channels=%d, not channels=%d",
			e.channels(), e.stated.signal().channels)
	case hertz > 0 && hertz < lowestVoice:
		return fmt.Sprintf("at rate=%d the pitch is %.0f Hz, too low for a voice: if this is speech, "+
			"its true rate is higher", e.stated.Rate, hertz)
	case hertz > highestVoice:
		return fmt.Sprintf("at rate=%d the pitch is %.0f Hz, too high for a voice: if this is speech, "+
			"its true rate is lower", e.stated.Rate, hertz)
	}
	return ""
}

// Alternatives returns the other usual descriptions under which the samples could be a voice.
func (e *Examiner) Alternatives() (others []Raw) {
	stated := e.stated.signal()
	other := e.stated
	other.Channels = e.channels()
	hertz := e.voice()
	if other.Channels != stated.channels {
		others = append(others, other)
		hertz = 0 // It was measured on jumbled samples.
	}
	for _, other.Rate = range usualRates {
		then := hertz * float64(other.Rate) / float64(stated.rate)
		if other.Rate != stated.rate && (hertz == 0 || lowestVoice <= then && then <= highestVoice) {
			others = append(others, other)
		}
	}
	return others
}
