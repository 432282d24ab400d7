package features

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
)

func hiss(seed uint64, seconds, level float64) []float32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	samples := make([]float32, int(seconds*Rate))
	for i := range samples {
		samples[i] = float32(level * rng.NormFloat64())
	}
	return samples
}

// addGlide adds a buzz, with harmonics up to top, whose one formant rises.
func addGlide(samples []float32, start, seconds, level, top float64) []float32 {
	for i := range int(seconds * Rate) {
		t := float64(i) / Rate
		formant := 500 + 2000*t/seconds
		swell := math.Sqrt(math.Sin(math.Pi * t / seconds))
		for hz := 200.0; hz < top; hz += 200 {
			gain := 0.03 + math.Exp(-(hz-formant)*(hz-formant)/1e5)
			samples[int(start*Rate)+i] += float32(level * swell * gain * math.Sin(2*math.Pi*hz*t+hz*hz))
		}
	}
	return samples
}

func TestFramesEqualTheirDefinition(t *testing.T) {
	samples := addGlide(hiss(1, 0.1, 0.01), 0, 0.1, 0.1, 7000)
	mel := func(hz float64) float64 { return 2595 * math.Log10(1+hz/700) }
	edge := func(i int) float64 {
		return 700 * (math.Pow(10, (mel(100)+(mel(7600)-mel(100))*float64(i)/(Bands+1))/2595) - 1)
	}
	const frame = 3
	var want [Bands]float64
	for bin := range 256 {
		hz := (float64(bin) + 0.5) * Rate / 512
		sum := 0i
		for i := range Window {
			x := float64(samples[frame*Hop+i] - 0.7*samples[frame*Hop+i-1])
			sum += cmplx.Rect(x*(0.54-0.46*math.Cos(2*math.Pi*float64(i)/(Window-1))), -2*math.Pi*hz*float64(i)/Rate)
		}
		for b := range want {
			height := min((hz-edge(b))/(edge(b+1)-edge(b)), (edge(b+2)-hz)/(edge(b+2)-edge(b+1)))
			want[b] += max(0, height) * math.Pow(cmplx.Abs(sum), 2)
		}
	}
	for b, got := range Frames(samples)[frame] {
		if math.Abs(float64(got)/want[b]-1) > 1e-3 {
			t.Errorf("band %d has the power %v, want %v", b, got, want[b])
		}
	}
}

func TestFramesDoNotDependOnChunks(t *testing.T) {
	samples := hiss(2, 0.5, 0.1)
	for _, size := range []int{1, 159, Hop, Window, 1001} {
		var a Analyser
		var frames []Frame
		for chunk := range slices.Chunk(samples, size) {
			frames = a.Feed(frames, chunk)
		}
		if len(frames) != 48 || !slices.Equal(frames, Frames(samples)) {
			t.Errorf("chunks of %d give other frames", size)
		}
	}
}

func TestLayoutFollowsTheSpectrum(t *testing.T) {
	for top, want := range map[float64]Layout{3400: Narrow, 5000: Narrow, 7000: Wide} {
		// The hiss is that of rounding to 16 bits.
		if got := LayoutOf(Frames(addGlide(hiss(3, 0.6, 1e-5), 0.1, 0.4, 0.1, top))); got != want {
			t.Errorf("sound up to %v Hz has layout %v, want %v", top, got, want)
		}
	}
}
