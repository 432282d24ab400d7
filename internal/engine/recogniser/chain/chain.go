// Package chain finds where taught events coincide with heard ones, at any tempo.
//
// The principle is Wills's: currents that events start meet only if the events
// come in the taught order and spacing, and such a meeting is a vote for a
// straight line, t_heard = a·t_taught + b. Here an example is cut into segments
// that each take their own line, and dynamic programming finds the best chain of lines.
package chain

import (
	"math"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	// SegmentFrames is the number of an example's frames that share one tempo.
	SegmentFrames = 4
	// MaxFrames is the most frames that either side of a comparison should have.
	MaxFrames = 512

	tempos   = 7
	overhang = 2  // frames by which a segment may outlast the clip
	lead     = 16 // frames by which a segment may precede it
)

// stretches are the ratios of heard to taught length that a segment may take.
var stretches = [tempos]float64{0.35, 0.55, 0.75, 1, 1.33, 1.78, 2.38}

var logStretches = func() (logs [tempos]float32) {
	for i, stretch := range stretches {
		logs[i] = float32(math.Log(stretch))
	}
	return logs
}()

// segment sums the votes for a run of a column's frames along straight lines,
// t_heard = a·t_taught + b: a row for each slope, a place for each last frame.
type segment struct {
	length int // in taught frames
	lines  simd.Mixer
	spans  [tempos]int // heard frames that each line covers
}

// Warping says how votes count along lines of each slope. It holds a segment for each length.
type Warping [SegmentFrames * 3 / 2]segment

// The warpings. A word that is said slowly has more frames, but no more events.
var (
	Events = newWarping(0)
	Frames = newWarping(0.5)
)

// newWarping weighs a line's votes by its stretch to the power growth.
func newWarping(growth float64) *Warping {
	var w Warping
	for length := 1; length < len(w); length++ {
		s := &w[length]
		s.length = length
		for i, stretch := range stretches {
			span := max(1, int(float64(length)*stretch+0.5))
			s.spans[i] = span
			weight := float32(math.Pow(float64(span)/float64(length), growth))
			for j := range length {
				s.lines.Add(simd.Tap{Row: int32(j), Shift: int32(lead + 1 - span + place(j, length, span)), Weight: weight})
			}
			s.lines.EndRow()
		}
	}
	return &w
}

// place returns where frame j of so many falls among span frames.
func place(j, frames, span int) int { return (2*j + 1) * span / (2 * frames) }

// Aligner finds the best chain of a column's segments in what was heard. It
// keeps its memory from one column to the next.
type Aligner struct {
	memory        []float32
	warping       *Warping
	taught, heard int             // frames
	costs         [tempos]float32 // of each stretch, for one taught frame
	votes         simd.Rows       // votes[j][lead+t] is for taught frame j having been heard at t
	totals        simd.Rows       // totals[k][lead+t] is the best chain of k segments that ends at t
	lines         simd.Rows
	links, end    int // of the best chain
}

var aligners = sync.Pool{New: func() any { return new(Aligner) }}

// Borrow returns an aligner, which the caller gives back with Return.
func Borrow() *Aligner { return aligners.Get().(*Aligner) }

// Return ends the caller's use of the aligner.
func (a *Aligner) Return() { aligners.Put(a) }

// Width returns the width of the rows that hold so many heard frames.
func Width(frames int) int { return simd.Padded(frames + overhang) }

// Reset makes room for a comparison, and returns the votes for the caller to fill in:
// row j has, for each heard frame, the vote for taught frame j having been heard there.
// A line costs the stiffness times the squared log of its departure from the
// overall stretch, which is given as a log.
func (a *Aligner) Reset(w *Warping, stiffness float32, overall float64, taught, heard int) simd.Rows {
	a.warping, a.taught, a.heard = w, taught, heard
	for i, log := range logStretches {
		a.costs[i] = stiffness * (log - float32(overall)) * (log - float32(overall)) / float32(taught)
	}
	width, count := Width(heard), a.segmentCount()
	stride := lead + width
	if size := (taught+count+1)*stride + count*tempos*width; len(a.memory) < size {
		a.memory = make([]float32, size+size/4)
	}
	clear(a.memory[:(taught+count+1)*stride])
	a.votes = simd.Rows{Data: a.memory, Stride: stride}
	a.totals = a.votes.From(taught, 0)
	a.lines = simd.Rows{Data: a.totals.From(count+1, 0).Data, Stride: width}
	return a.votes.From(0, lead)
}

func (a *Aligner) segmentCount() int { return max(1, (a.taught+SegmentFrames/2)/SegmentFrames) }

// segment returns the kth of the column's segments, and its first frame.
func (a *Aligner) segment(k int) (s *segment, first int) {
	count := a.segmentCount()
	first = k * a.taught / count
	return &a.warping[(k+1)*a.taught/count-first], first
}

// LogStretch compares two lengths, up to a factor of 2.
func LogStretch(taught, heard int) float64 {
	return min(max(math.Log(float64(heard)/float64(taught)), -math.Ln2), math.Ln2)
}

func (a *Aligner) cost(s *segment, i int) float32 { return a.costs[i] * float32(s.length) }

// Edges holds a number for the start and for the end of an utterance.
type Edges struct{ Start, End float32 }

// Best returns the most votes, up to 1, that a chain of lines collects. Either
// side may run on past the other's start or end, and for the share that does
// so it earns that edge's credit.
func (a *Aligner) Best(taught, heard Edges) float64 {
	perTaught, perHeard := 1/float32(a.taught), 1/float32(a.heard)
	for t := range a.heard {
		a.totals.Row(0)[lead+t] = taught.Start * float32(t+1) * perHeard
	}
	best, count := float32(-1), a.segmentCount()
	for k := range count {
		s, first := a.segment(k)
		before, after := a.totals.Row(k), a.totals.Row(k + 1)[lead:]
		for t, missed := 0, heard.Start*float32(first)*perTaught; t < lead && missed > 0; t++ {
			before[t] = missed
		}
		s.lines.Mix(a.lines.From(k*tempos, 0), a.votes.From(first, 0), len(after))
		for i, span := range s.spans {
			simd.MaxPlus(after, before[lead-span:], a.lines.Row(k*tempos+i), -a.cost(s, i))
		}
		from, unheard := a.heard-1, heard.End*float32(a.taught-first-s.length)*perTaught
		if k == count-1 {
			from = 0
		}
		for t := from; t < a.heard+overhang; t++ {
			if total := after[t] + unheard + taught.End*float32(max(0, a.heard-1-t))*perHeard; total > best {
				best, a.links, a.end = total, k+1, t
			}
		}
	}
	return float64(min(best, 1))
}

// Step pairs a taught frame with a heard one.
type Step struct {
	Taught, Heard int
	Votes         float32
}

// Path returns the steps of the chain last found that lie in the clip, in order.
func (a *Aligner) Path() []Step {
	steps := make([]Step, 0, a.taught)
	for k, t := a.links-1, a.end; k >= 0 && t >= 0; k-- {
		s, first := a.segment(k)
		best, taken := float32(math.Inf(-1)), 0
		for i, span := range s.spans {
			if total := a.totals.Row(k)[lead+t-span] + a.lines.Row(k*tempos + i)[t] - a.cost(s, i); total > best {
				best, taken = total, span
			}
		}
		t -= taken
		for j := s.length - 1; j >= 0; j-- {
			if heard := t + 1 + place(j, s.length, taken); heard >= 0 && heard < a.heard {
				steps = append(steps, Step{first + j, heard, a.votes.Row(first + j)[lead+heard]})
			}
		}
	}
	slices.Reverse(steps)
	return steps
}
