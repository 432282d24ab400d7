package recogniser

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/engram/engram/internal/testenv/corpus"
)

func TestOneBeepIsNotTheAlarm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	take := func(signal corpus.Signal) []float32 {
		return slices.Concat(corpus.Silence(0.5), signal(random), corpus.Silence(0.5)).
			Over(corpus.Hiss(1, random), 50, random)
	}
	alarm := corpus.Beeps(3, 3100, 0.5, 0.5)
	v := taught(New(Settings{}), "alarm", take(alarm), take(alarm))
	if r := recognise(t, v, FromSamples(take(alarm))); r.word() != "alarm" {
		t.Errorf("the alarm: got %+v", r.Candidates)
	}
	for _, seconds := range []float64{0.5, 1.5, 2.5} {
		if r := recognise(t, v, FromSamples(take(corpus.Beeps(1, 3100, seconds, 0)))); r.Match != nil {
			t.Errorf("one beep of %v s: got %+v", seconds, r.Match)
		}
	}
}
