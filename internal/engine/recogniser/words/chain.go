package words

import (
	"math"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	segmentFrames = 4 // of a column, which share one tempo
	tempos        = 7
	overhang      = 2  // frames by which a segment may outlast the clip
	lead          = 16 // frames by which a segment may precede it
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

// warping holds a segment for each length.
type warping [segmentFrames * 3 / 2]segment

// A word spoken slowly has more frames, but no more events.
var eventWarping, frameWarping = newWarping(0), newWarping(0.5)

// newWarping weighs a line's votes by its stretch to the power growth.
func newWarping(growth float64) *warping {
	var w warping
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

// aligner finds the best chain of a column's segments in what was heard. It
// keeps its memory from one column to the next.
type aligner struct {
	memory        []float32
	filter        simd.Mixer
	filterCut     edges
	warping       *warping
	taught, heard int             // frames
	costs         [tempos]float32 // of each stretch, for one taught frame
	votes         simd.Rows       // votes[j][lead+t] is for taught frame j having been heard at t
	totals        simd.Rows       // totals[k][lead+t] is the best chain of k segments that ends at t
	lines, spare  simd.Rows
	links, end    int // of the best chain
}

var aligners = sync.Pool{New: func() any { return new(aligner) }}

// widthFor returns the width of the rows that hold so many heard frames.
func widthFor(frames int) int { return simd.Padded(frames + overhang) }

// reset makes room for a comparison, and clears the votes. A line costs the
// stiffness times the squared log of its departure from the overall stretch,
// which is given as a log.
func (a *aligner) reset(w *warping, stiffness float32, overall float64, taught, heard int) {
	a.warping, a.taught, a.heard = w, taught, heard
	for i, log := range logStretches {
		a.costs[i] = stiffness * (log - float32(overall)) * (log - float32(overall)) / float32(taught)
	}
	width, count := widthFor(heard), a.segmentCount()
	stride := lead + width
	if size := (2*taught+count+1)*stride + count*tempos*width; len(a.memory) < size {
		a.memory = make([]float32, size+size/4)
	}
	clear(a.memory[:(taught+count+1)*stride])
	a.votes = simd.Rows{Data: a.memory, Stride: stride}
	a.totals = a.votes.From(taught, 0)
	a.spare = a.totals.From(count+1, 0)
	a.lines = simd.Rows{Data: a.spare.From(taught, 0).Data, Stride: width}
}

func (a *aligner) segmentCount() int { return max(1, (a.taught+segmentFrames/2)/segmentFrames) }

// segment returns the kth of the column's segments, and its first frame.
func (a *aligner) segment(k int) (s *segment, first int) {
	count := a.segmentCount()
	first = k * a.taught / count
	return &a.warping[(k+1)*a.taught/count-first], first
}

// logStretch compares two lengths, up to a factor of 2.
func logStretch(taught, heard int) float64 {
	return min(max(math.Log(float64(heard)/float64(taught)), -math.Ln2), math.Ln2)
}

// lengthTrust is the part of logStretch that is put down to the tempo.
const lengthTrust = 0.8

func (a *aligner) cost(s *segment, i int) float32 { return a.costs[i] * float32(s.length) }

// edges holds a number for the start and for the end of an utterance.
type edges struct{ start, end float32 }

// chain returns the most votes, up to 1, that a chain of lines collects. Either
// side may run on past the other's start or end, and for the share that does
// so it earns that edge's credit.
func (a *aligner) chain(taught, heard edges) float64 {
	perTaught, perHeard := 1/float32(a.taught), 1/float32(a.heard)
	for t := range a.heard {
		a.totals.Row(0)[lead+t] = taught.start * float32(t+1) * perHeard
	}
	best, count := float32(-1), a.segmentCount()
	for k := range count {
		s, first := a.segment(k)
		before, after := a.totals.Row(k), a.totals.Row(k + 1)[lead:]
		for t, missed := 0, heard.start*float32(first)*perTaught; t < lead && missed > 0; t++ {
			before[t] = missed
		}
		s.lines.Mix(a.lines.From(k*tempos, 0), a.votes.From(first, 0), len(after))
		for i, span := range s.spans {
			simd.MaxPlus(after, before[lead-span:], a.lines.Row(k*tempos+i), -a.cost(s, i))
		}
		from, unheard := a.heard-1, heard.end*float32(a.taught-first-s.length)*perTaught
		if k == count-1 {
			from = 0
		}
		for t := from; t < a.heard+overhang; t++ {
			if total := after[t] + unheard + taught.end*float32(max(0, a.heard-1-t))*perHeard; total > best {
				best, a.links, a.end = total, k+1, t
			}
		}
	}
	return float64(min(best, 1))
}

// step pairs a taught frame with a heard one.
type step struct {
	taught, heard int
	votes         float32
}

// path returns the steps of the chain last found that lie in the clip, in order.
func (a *aligner) path() []step {
	steps := make([]step, 0, a.taught)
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
				steps = append(steps, step{first + j, heard, a.votes.Row(first + j)[lead+heard]})
			}
		}
	}
	slices.Reverse(steps)
	return steps
}
