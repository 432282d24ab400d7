package speech

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
)

const (
	patternEvents  = 40
	patternSeconds = 0.5
	jitterSeconds  = 0.01
)

// Patterns are random words with one event on each of 40 channels. A word's name is its index.
type Patterns struct {
	Recogniser
	random *rand.Rand
	times  [][]float64 // by word and channel
}

// TeachPatterns draws words, and teaches a new recogniser one example of each.
func TeachPatterns(ctx context.Context, server *harness.Server, words int, seed uint64) (p Patterns, err error) {
	p.random = rand.New(rand.NewPCG(seed, 0))
	p.Recogniser, err = NewRecogniser(ctx, server, fmt.Sprintf(`{"input":"events","channels":%d}`, patternEvents))
	for word := 0; word < words && err == nil; word++ {
		times := make([]float64, patternEvents)
		for channel := range times {
			times[channel] = patternSeconds * p.random.Float64()
		}
		p.times = append(p.times, times)
		err = p.Teach(ctx, strconv.Itoa(word), eventLines(times))
	}
	return p, err
}

// Say returns a word at a multiple of its length, with jitter.
func (p Patterns) Say(word int, length float64) []byte { return eventLines(p.stretched(word, length)) }

// Shuffle is Say with the times dealt to the channels at random.
func (p Patterns) Shuffle(word int, length float64) []byte {
	times := p.stretched(word, length)
	p.random.Shuffle(len(times), func(i, j int) { times[i], times[j] = times[j], times[i] })
	return eventLines(times)
}

func (p Patterns) stretched(word int, length float64) []float64 {
	times := slices.Clone(p.times[word])
	for i := range times {
		times[i] = length*times[i] + jitterSeconds*p.random.NormFloat64()
	}
	return times
}

func eventLines(times []float64) (lines []byte) {
	for channel, time := range times {
		lines = fmt.Appendf(lines, "{\"channel\":%d,\"time\":%.5f}\n", channel, time)
	}
	return lines
}
