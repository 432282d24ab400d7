// Package survey measures a network as a whole: how well its codes are set
// apart, and how often it recalls them through noise.
//
// What it finds depends on the codes and their ids alone, so it is the same on
// every replica and after a restart.
package survey

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/ram"
)

// sample returns the ids of up to size codes, in an order that the seed shuffles. It is
// bottom-k sampling: each code draws a random number, and those with the lowest are kept.
func sample(ctx context.Context, codes *bank.Snapshot, size int, seed uint64) ([]string, error) {
	type ticket struct {
		number uint64
		id     string
	}
	var drawn []ticket
	highest := uint64(math.MaxUint64) // that can still be among the lowest
	keepLowest := func() {
		slices.SortFunc(drawn, func(a, b ticket) int { return cmp.Compare(a.number, b.number) })
		if len(drawn) >= size {
			drawn = drawn[:size]
			highest = drawn[size-1].number
		}
	}
	rng := newRandom(seed, sampleStream)
	for code := range codes.All() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		number := rng.Uint64()
		if number <= highest {
			drawn = append(drawn, ticket{number, code.ID})
			if len(drawn) == 2*size {
				keepLowest()
			}
		}
	}
	keepLowest()
	ids := make([]string, len(drawn))
	for i, t := range drawn {
		ids[i] = t.id
	}
	return ids, nil
}

// reserve reserves the memory for a sample of ids, and for a group of probes with the search for them.
func reserve(ctx context.Context, ids, probes int, shape pattern.Shape) error {
	const (
		perID       = 128
		perPosition = 48
	)
	return ram.Reserve(ctx, int64(perID*ids+perPosition*probes*shape.Length))
}

// sampleStream is the random stream that draws the sample. Each trial has the stream of its own number.
const sampleStream = math.MaxUint64

// newRandom returns one of a seed's independent streams.
func newRandom(seed, stream uint64) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], stream)
	return rand.New(rand.NewChaCha8(key))
}

func asProbe(code bank.Code) pattern.Probe {
	if code.Values == nil {
		return pattern.Probe{Signs: code.Bits}
	}
	return pattern.Probe{Signs: signsOf(code.Values), Values: code.Values}
}

func signsOf(values []float64) pattern.Bits {
	signs := pattern.NewBits(len(values))
	for t, value := range values {
		if value > 0 {
			signs.Set(t)
		}
	}
	return signs
}

// groupSize returns how many probes of this length to hold and search for at once.
func groupSize(length int) int { return min(512, 1<<20/length) }
