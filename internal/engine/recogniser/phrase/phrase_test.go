package phrase

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

func TestParseAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	letters := func(alphabet string, n int) (drawn []string) {
		for range n {
			drawn = append(drawn, string(alphabet[random.IntN(len(alphabet))]))
		}
		return drawn
	}
	parsed := 0
	for range 3_000 {
		var steps []Step
		var expression strings.Builder
		for range 1 + random.IntN(3) {
			s := Step{Words: letters("abc", 1+random.IntN(3)), Min: random.IntN(2)}
			s.Max = max(1, s.Min+random.IntN(3))
			steps = append(steps, s)
			fmt.Fprintf(&expression, "[%s]{%d,%d}", strings.Join(s.Words, ""), s.Min, s.Max)
		}
		said := letters("aabbccw", 1+random.IntN(4))
		var words []hypothesis.Hypothesis
		for _, word := range said {
			words = append(words, hypothesis.Hypothesis{Word: word, Score: 0.9})
		}
		found := regexp.MustCompile("^w?(" + expression.String() + ")$").FindStringSubmatch(strings.Join(said, ""))
		reading, ok := Parse(Set{"p": steps}.Patterns([]string{"w"}), words)
		want := found != nil && found[1] != ""
		if ok != want || ok && (len(reading.Words) != len(found[1]) || reading.Score != 0.9) {
			t.Fatalf("%v against %s gave %+v, %v", said, &expression, reading, ok)
		}
		if ok {
			parsed++
		}
	}
	if parsed < 300 {
		t.Errorf("only %d strings were phrases", parsed)
	}
}
