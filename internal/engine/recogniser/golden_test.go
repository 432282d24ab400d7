package recogniser

import (
	"math"
	"testing"
)

// These scores guard the whole path from sound to verdict in a clone that has no corpora. They are
// log odds, so that a change near 0 or 1 shows. New weights or a new fit of the verdict change them.
func TestTheSamplesKeepTheirGoldenScores(t *testing.T) {
	v := teachHome(t)
	question := sample(t, "question")
	for _, golden := range []struct {
		name    string
		samples []float32
		word    string
		logOdds float64
	}{
		{"the question", question, "lights", 4.02},
		{"the question by telephone", telephoned(question), "lights", 3.39},
		{"the question in hiss", inHiss(question, 0.03), "lights", 1.17},
		{"an example", sample(t, "music-1"), "music", 4.36},
		{"an untaught word", sample(t, "untaught"), "lights", -10.4},
	} {
		best := recognise(t, v, FromSamples(golden.samples)).Candidates[0]
		logOdds := math.Log(best.Score / (1 - best.Score))
		if best.Word != golden.word || math.Abs(logOdds-golden.logOdds) > 0.15 {
			t.Errorf("%s: got %q at %.2f, want %q at %.2f",
				golden.name, best.Word, logOdds, golden.word, golden.logOdds)
		}
	}
}
