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

	// tempos is the number of slopes that a segment's line may have.
	tempos = 7
	// overhang is the most frames by which a segment may outlast the clip.
	overhang = 2
	// lead is the most frames by which a segment may precede the clip.
	lead = 16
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
				shift := lead + 1 - span + place(j, length, span)
				s.lines.Add(simd.Tap{Row: int32(j), Shift: int32(shift), Weight: weight})
			}
			s.lines.EndRow()
		}
	}
	return &w
}

// place returns where frame j of a run falls when the run is stretched over span frames.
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

// Width returns the width of the rows that hold a number of heard frames.
func Width(frames int) int { return simd.Padded(frames + overhang) }

// Reset makes room for a comparison, and returns the votes for the caller to fill in:
// row j has, for each heard frame, the vote for taught frame j having been heard there.
// A line costs the stiffness times the squared log of its departure from the
// overall stretch, which is given as a log.
func (a *Aligner) Reset(w *Warping, stiffness float32, overall float64, taught, heard int) simd.Rows {
	a.warping = w
	a.taught = taught
	a.heard = heard
	for i, log := range logStretches {
		a.costs[i] = stiffness * (log - float32(overall)) * (log - float32(overall)) / float32(taught)
	}
	width := Width(heard)
	count := a.segmentCount()
	stride := lead + width
	size := (taught+count+1)*stride + count*tempos*width
	if len(a.memory) < size {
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

// LogStretch returns the log of the heard length over the taught one, limited to a
// factor of 2 either way.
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
	perTaught := 1 / float32(a.taught)
	perHeard := 1 / float32(a.heard)
	for t := range a.heard {
		a.totals.Row(0)[lead+t] = taught.Start * float32(t+1) * perHeard
	}
	best := float32(-1)
	count := a.segmentCount()
	for k := range count {
		s, first := a.segment(k)
		before := a.totals.Row(k)
		after := a.totals.Row(k + 1)[lead:]
		missed := heard.Start * float32(first) * perTaught
		for t := 0; t < lead && missed > 0; t++ {
			before[t] = missed
		}
		s.lines.Mix(a.lines.From(k*tempos, 0), a.votes.From(first, 0), len(after))
		for i, span := range s.spans {
			simd.MaxPlus(after, before[lead-span:], a.lines.Row(k*tempos+i), -a.cost(s, i))
		}
		from := a.heard - 1
		unheard := heard.End * float32(a.taught-first-s.length) * perTaught
		if k == count-1 {
			from = 0
		}
		for t := from; t < a.heard+overhang; t++ {
			total := after[t] + unheard + taught.End*float32(max(0, a.heard-1-t))*perHeard
			if total > best {
				best = total
				a.links = k + 1
				a.end = t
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
	t := a.end
	for k := a.links - 1; k >= 0 && t >= 0; k-- {
		s, first := a.segment(k)
		best := float32(math.Inf(-1))
		taken := 0
		for i, span := range s.spans {
			total := a.totals.Row(k)[lead+t-span] + a.lines.Row(k*tempos + i)[t] - a.cost(s, i)
			if total > best {
				best = total
				taken = span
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
