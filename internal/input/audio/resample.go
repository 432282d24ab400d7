package audio

import (
	"math"
	"sync"

	"github.com/engram/engram/internal/engine/simd"
)

// The filter is a sinc under a Kaiser window. Its stop band starts at the
// lower rate's Nyquist frequency, so nothing aliases, and it is flat to 92% of
// that. Kaiser's formulae give the window's shape and the transition's width.
const (
	filterSpan  = 128 // samples of the lower rate
	stopBandDB  = 80
	kaiserBeta  = 0.1102 * (stopBandDB - 8.7)
	transition  = (stopBandDB - 7.95) / (14.36 * filterSpan) // cycles a sample
	finestPhase = 1024                                       // steps to a sample of the lower rate
)

// filter is a polyphase low-pass filter from one rate to Rate.
type filter struct {
	up, down int       // Rate : the source's rate, in lowest terms
	phases   int       // up, or fewer for an odd rate, which then takes the nearest
	taps     int       // of a phase
	table    []float32 // phases+1 rows of taps
}

// usualFilters holds the filters of the usual rates, each designed once. Other rates'
// filters are not kept, or callers could fill the memory with them.
var usualFilters = func() map[int]func() *filter {
	filters := make(map[int]func() *filter)
	for _, rate := range []int{8000, 11025, 12000, 22050, 24000, 32000, 44100, 48000, 88200, 96000, 176400, 192000} {
		filters[rate] = sync.OnceValue(func() *filter { return designFilter(rate) })
	}
	return filters
}()

// filterBytes bounds the memory that a stream's own filter takes.
func filterBytes(rate int) int64 {
	if _, shared := usualFilters[rate]; shared || rate == Rate {
		return 0
	}
	return 5 * filterSpan * finestPhase // four bytes a tap, and some rounding up
}

func designFilter(rate int) *filter {
	common := gcd(rate, Rate)
	stretch := max(1, float64(rate)/Rate) // source samples to one of the lower rate
	f := &filter{up: Rate / common, down: rate / common}
	f.phases = min(f.up, int(math.Ceil(finestPhase/stretch)))
	f.taps = int(math.Ceil(filterSpan*stretch/simd.DotBlock)) * simd.DotBlock
	f.table = make([]float32, 0, (f.phases+1)*f.taps)

	cutoff := (0.5 - transition/2) / stretch
	gain := 2 * cutoff / besselI0(kaiserBeta)
	for phase := range f.phases + 1 {
		for tap := range f.taps {
			t := float64(tap-f.lead()) - float64(phase)/float64(f.phases)
			edge := t / float64(f.taps/2)
			window := besselI0(kaiserBeta * math.Sqrt(1-edge*edge))
			f.table = append(f.table, float32(gain*sinc(2*cutoff*t)*window))
		}
	}
	return f
}

// lead returns how many taps come before the input sample at or just before an output.
func (f *filter) lead() int { return f.taps/2 - 1 }

// resampler converts to Rate with no shift in time: output n lies at input
// n·down/up.
type resampler struct {
	*filter
	window   []float32 // the input from the next output's first tap onwards
	fraction int       // of an input sample, in 1/up, by which the next output is later
}

func newResampler(rate int) *resampler {
	var f *filter
	if usual, ok := usualFilters[rate]; ok {
		f = usual()
	} else {
		f = designFilter(rate)
	}
	return &resampler{filter: f, window: make([]float32, f.lead())}
}

// resample appends to dst every output whose taps have all arrived.
func (r *resampler) resample(dst, samples []float32) []float32 {
	r.window = append(r.window, samples...)
	whole := r.down / r.up
	part := r.down % r.up
	start := 0
	for start+r.taps <= len(r.window) {
		phase := r.fraction
		if r.phases != r.up {
			phase = (phase*r.phases + r.up/2) / r.up
		}
		dst = append(dst, simd.Dot(r.table[phase*r.taps:][:r.taps], r.window[start:][:r.taps]))
		start += whole
		r.fraction += part
		if r.fraction >= r.up {
			r.fraction -= r.up
			start++
		}
	}
	kept := copy(r.window, r.window[start:])
	r.window = r.window[:kept]
	return dst
}

// flush appends the outputs that lie before the end of the input.
func (r *resampler) flush(dst []float32) []float32 {
	return r.resample(dst, make([]float32, r.taps/2))
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// besselI0 is the modified Bessel function of order 0, by its power series.
func besselI0(x float64) float64 {
	sum := 1.0
	term := 1.0
	for k := 1.0; term > 1e-9*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
