package bank

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func binaryShape(length int) pattern.Shape {
	return pattern.Shape{Length: length, Kind: pattern.Binary}
}
func analogueShape(length int) pattern.Shape {
	return pattern.Shape{Length: length, Kind: pattern.Analogue}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// model is a bank and, beside it, what it ought to hold.
type model struct {
	*Bank
	shape pattern.Shape
	codes map[string]Code
}

func newModel(tb testing.TB, shape pattern.Shape, codes []Code) *model {
	tb.Helper()
	m := &model{Bank: New(shape, nil), shape: shape, codes: map[string]Code{}}
	m.upsert(tb, codes)
	return m
}

func batchOf(tb testing.TB, shape pattern.Shape, codes []Code) *Batch {
	tb.Helper()
	batch := NewBatch(shape)
	for _, c := range codes {
		if err := batch.Add(c); err != nil {
			tb.Fatal(err)
		}
	}
	return batch
}

func (m *model) upsert(tb testing.TB, codes []Code) {
	tb.Helper()
	before := len(m.codes)
	for _, c := range codes {
		m.codes[c.ID] = c
	}
	created, replaced := m.Upsert(batchOf(tb, m.shape, codes))
	if want := len(m.codes) - before; created != want || replaced != len(codes)-want {
		tb.Fatalf("created %d and replaced %d of %d codes, of which %d were new", created, replaced, len(codes), want)
	}
}

func (m *model) delete(tb testing.TB, ids []string) {
	tb.Helper()
	before := len(m.codes)
	for _, id := range ids {
		delete(m.codes, id)
	}
	if got, want := m.Delete(ids), before-len(m.codes); got != want {
		tb.Fatalf("deleted %d codes, want %d", got, want)
	}
}

func (m *model) sorted() []Code {
	return slices.SortedFunc(maps.Values(m.codes), func(a, b Code) int { return strings.Compare(a.ID, b.ID) })
}
