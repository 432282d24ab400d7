package words

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	segmentFrames = 8 // of a column, which share one tempo
	tempos        = 7
	overhang      = 4  // frames by which a segment may outlast the clip
	lead          = 32 // frames by which a segment may precede it
	stiffness     = 0.05
)

// stretches are the ratios of heard to taught length that a segment may take.
var stretches = [tempos]float64{0.42, 0.56, 0.75, 1, 1.33, 1.78, 2.38}

// segment sums the votes for a run of a column's frames along straight lines,
// t_heard = a·t_taught + b: a row for each slope, a place for each last frame.
type segment struct {
	lines simd.Mixer
	spans [tempos]int // heard frames that each line covers
	costs [tempos]float32
}

// segments is indexed by the number of the column's frames.
var segments = func() (all [segmentFrames * 3 / 2]segment) {
	for length := 1; length < len(all); length++ {
		s := &all[length]
		for i, stretch := range stretches {
			s.spans[i] = max(1, int(float64(length)*stretch+0.5))
			s.costs[i] = float32(stiffness * float64(length) * math.Log(stretch) * math.Log(stretch))
			for j := range length {
				s.lines.Add(simd.Tap{Row: int32(j), Shift: int32(lead + 1 - s.spans[i] + place(j, length, s.spans[i])), Weight: 1})
			}
			s.lines.EndRow()
		}
	}
	return all
}()

// place returns where frame j of so many falls among span frames.
func place(j, frames, span int) int { return (2*j + 1) * span / (2 * frames) }

// aligner finds the best chain of a column's segments in heard events. It
// keeps its memory from one column to the next.
type aligner struct {
	memory        []float32
	taught        int       // frames of the column
	lines, totals simd.Rows // totals[k][lead+t] is the best chain of k segments that ends at frame t
	links, end    int       // of the best chain
}

func (a *aligner) segmentCount() int { return max(1, (a.taught+segmentFrames/2)/segmentFrames) }

func (a *aligner) segment(k int) (first, length int) {
	count := a.segmentCount()
	first = k * a.taught / count
	return first, (k+1)*a.taught/count - first
}

// coincide returns the share of events that coincide on the best chain, from 0 to about 1.
func (a *aligner) coincide(c *column, heard *currents) float32 {
	a.taught = c.cells.Len()
	width, count := heard.Stride, a.segmentCount()
	stride := lead + width
	a.memory = slices.Grow(a.memory[:0], (a.taught+count+1)*stride+count*tempos*width)
	a.memory = a.memory[:cap(a.memory)]
	clear(a.memory[:(a.taught+count+1)*stride])
	votes := simd.Rows{Data: a.memory, Stride: stride}
	a.totals = votes.From(a.taught, 0)
	a.lines = simd.Rows{Data: a.totals.From(count+1, 0).Data, Stride: width}

	c.cells.Mix(votes.From(0, lead), heard.Rows, width)
	best := float32(-1)
	for k := range count {
		first, length := a.segment(k)
		s, before, after := &segments[length], a.totals.Row(k), a.totals.Row(k + 1)[lead:]
		s.lines.Mix(a.lines.From(k*tempos, 0), votes.From(first, 0), width)
		for i, span := range s.spans {
			simd.MaxPlus(after, before[lead-span:], a.lines.Row(k*tempos+i), -s.costs[i]/float32(a.taught))
		}
		// A chain that stops short of the column's end must reach the clip's.
		from := heard.frames - 1
		if k == count-1 {
			from = 0
		}
		for t := from; t < heard.frames+overhang; t++ {
			if after[t] > best {
				best, a.links, a.end = after[t], k+1, t
			}
		}
	}
	return best
}

// link is a segment of a column and the heard frames that it covers, some of
// which may lie outside the clip.
type link struct {
	first, length int
	start, span   int
}

// chain appends the links that coincide last found, from the last to the first.
func (a *aligner) chain(dst []link) []link {
	for k, t := a.links-1, a.end; k >= 0 && t >= 0; k-- {
		first, length := a.segment(k)
		s := &segments[length]
		best, taken := float32(math.Inf(-1)), 0
		for i, span := range s.spans {
			if total := a.totals.Row(k)[lead+t-span] + a.lines.Row(k*tempos + i)[t] - s.costs[i]/float32(a.taught); total > best {
				best, taken = total, span
			}
		}
		t -= taken
		dst = append(dst, link{first, length, t + 1, taken})
	}
	return dst
}
