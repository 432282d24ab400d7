package encoder

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/corpus"
)

func lights(tb testing.TB) corpus.Sound {
	tb.Helper()
	sound, err := corpus.Read(filepath.Join(testenv.Root(), "samples", "lights-1.wav"))
	if err != nil {
		tb.Fatal(err)
	}
	return sound
}

func encode(chunks ...[]float32) (steps []Step) {
	keep := func(step *Step) { steps = append(steps, *step) }
	s := NewStream()
	for _, chunk := range chunks {
		s.Feed(chunk, keep)
	}
	s.Flush(keep)
	return steps
}

func cosine(a, b []float32) float64 {
	return float64(simd.Dot(a, b)) / math.Sqrt(float64(simd.Dot(a, a)*simd.Dot(b, b)))
}

// likeness returns the mean cosine of the steps in which want has speech, and their number.
func likeness(got, want []Step) (mean float64, spoken int) {
	for i := range min(len(got), len(want)) {
		if want[i].Speech > 0.9 {
			mean += cosine(got[i].Vector[:], want[i].Vector[:])
			spoken++
		}
	}
	return mean / float64(spoken), spoken
}

// The reference is written with the weights, by PyTorch in floating point and with its own front end.
func TestStepsAreThoseOfTheTrainedNetwork(t *testing.T) {
	data, err := os.ReadFile("testdata/lights-1.f32")
	if err != nil {
		t.Fatal(err)
	}
	rows := make([][Dimensions + 1]float32, len(data)/4/(Dimensions+1))
	if _, err := binary.Decode(data, binary.LittleEndian, rows); err != nil {
		t.Fatal(err)
	}
	want := make([]Step, len(rows))
	for i, row := range rows {
		want[i] = Step{Vector: [Dimensions]float32(row[:]), Speech: row[Dimensions]}
	}
	got := encode(lights(t))
	if mean, spoken := likeness(got, want); mean < 0.995 || spoken < 15 {
		t.Errorf("the mean cosine of %d steps is %.3f", spoken, mean)
	}
	for i := range want {
		if math.Abs(float64(got[i].Speech-want[i].Speech)) > 0.25 {
			t.Errorf("step %d has the chance of speech %.2f, want %.2f", i, got[i].Speech, want[i].Speech)
		}
	}
}

func TestStepsDoNotDependOnChunks(t *testing.T) {
	sound := slices.Repeat(lights(t), 4)
	random := rand.New(rand.NewPCG(1, 1))
	want := encode(sound)
	if frames := len(features.Frames(sound)); len(want) != (frames+1)/StepFrames {
		t.Fatalf("%d frames gave %d steps", frames, len(want))
	}
	for _, most := range []int{2, 700, 30_000} {
		var chunks [][]float32
		for rest := sound; len(rest) > 0; {
			n := min(random.IntN(most), len(rest))
			chunks = append(chunks, rest[:n])
			rest = rest[n:]
		}
		if !slices.Equal(encode(chunks...), want) {
			t.Errorf("chunks of under %d samples gave other steps", most)
		}
	}
}

func TestGainAndOffsetChangeNothing(t *testing.T) {
	sound := lights(t)
	want := encode(sound)
	for name, change := range map[string]func(float32) float32{
		"faint":  func(x float32) float32 { return x / 50 },
		"loud":   func(x float32) float32 { return x * (1 << 31) },
		"offset": func(x float32) float32 { return x/20 + 0.1 },
	} {
		if mean, _ := likeness(encode(sound.Map(change)), want); !(mean > 0.99) {
			t.Errorf("%s: the mean cosine is %.3f", name, mean)
		}
	}
}

func TestTheWeightsAreSmall(t *testing.T) {
	if len(weights) > 3<<20 {
		t.Errorf("they take %d bytes", len(weights))
	}
}

func BenchmarkASecond(b *testing.B) {
	second := slices.Repeat(lights(b), 2)[:features.Rate]
	for name, size := range map[string]int{"whole": len(second), "in chunks of 20 ms": features.Rate / 50} {
		b.Run(name, func(b *testing.B) {
			s := NewStream()
			for b.Loop() {
				for chunk := range slices.Chunk(second, size) {
					s.Feed(chunk, func(*Step) {})
				}
			}
		})
	}
}
