package phones

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// glide returns half a second of a voice whose first two formants move from one vowel to another.
func glide(pitch, gain float64, from, to [2]float64) []features.Frame {
	samples := make([]float32, features.Rate/2)
	for i := range samples {
		along := float64(i) / float64(len(samples))
		for hz := pitch; hz < 4_000; hz += pitch {
			var size float64
			for k := range from {
				off := (hz - from[k] - (to[k]-from[k])*along) / 80
				size += 1 / (1 + off*off)
			}
			samples[i] += float32(gain * size * math.Sin(2*math.Pi*hz*float64(i)/features.Rate))
		}
	}
	return features.Frames(samples)
}

var ah, ee, oo = [2]float64{750, 1_200}, [2]float64{280, 2_300}, [2]float64{320, 850}

func stepsOf(frames []features.Frame) []Step {
	return NewClip(frames, 0, len(frames), features.Wide).Steps(nil)
}

func likeness(a, b []Step) (mean float32) {
	for i := range a {
		mean += a[i].Vector.Dot(&b[i].Vector) / float32(len(a))
	}
	return mean
}

func TestVectorsFollowTheSoundAndNotTheGainOrThePitch(t *testing.T) {
	eye := stepsOf(glide(110, 0.1, ah, ee))
	if got := likeness(eye, stepsOf(glide(110, 0.001, ah, ee))); math.Abs(float64(got-1)) > 1e-3 {
		t.Errorf("a quieter copy has the likeness %v", got)
	}
	higher, other := likeness(eye, stepsOf(glide(170, 0.1, ah, ee))), likeness(eye, stepsOf(glide(110, 0.1, oo, ah)))
	if higher < 0.7 || other > 0.4 {
		t.Errorf("a higher voice has the likeness %v, and another sound %v", higher, other)
	}
}

func TestAStreamKeepsStepWithAClip(t *testing.T) {
	frames := features.Frames(make([]float32, features.Rate/5))
	frames = append(append(frames, glide(110, 0.1, ah, ee)...), frames...)
	var s Stream
	var streamed []Step
	for i := range frames {
		var step Step
		if s.Push(&step, &frames[i]) {
			if want := len(streamed)*Stride + Reach; i != want {
				t.Fatalf("step %d came with frame %d, want %d", len(streamed), i, want)
			}
			streamed = append(streamed, step)
		}
	}
	clip := stepsOf(frames)
	if level, late := likeness(streamed, clip), likeness(streamed, clip[2:]); level < 0.6 || late >= level {
		t.Errorf("the likeness is %v in step and %v out of step", level, late)
	}
}

func TestCepstraAreTheCosineTransform(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var f features.Frame
	for b := range f {
		f[b] = random.Float32()
	}
	for k, got := range cepstrumOf(&f, features.Narrow, 0, 0) {
		var want float64
		for b, p := range f[:features.Narrow.Bands()] {
			want += math.Pow(float64(p), 0.125) * float64(cosines[b][k])
		}
		if math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("cepstrum %d is %v, want %v", k, got, want)
		}
	}
}
