package store

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// millionCodes has ids that are not in byte order, as row numbers are not.
func millionCodes(b *testing.B) *bank.Batch {
	batch := bank.NewBatch(shape256)
	for id := range 1_000_000 {
		bits := pattern.Bits{rand.Uint64(), rand.Uint64(), rand.Uint64(), rand.Uint64()}
		succeed(b, batch.Add(bank.Code{ID: fmt.Sprint(id), Bits: bits}))
	}
	return batch
}

func loadedStore(b *testing.B, batch *bank.Batch) *Store {
	s := openAt(b, filepath.Join(b.TempDir(), "engram.db"))
	makeNetwork(b, s, "n", shape256)
	_, err := s.UpsertCodes(b.Context(), "n", batch)
	succeed(b, err)
	return s
}

func BenchmarkLoad(b *testing.B) {
	batch := millionCodes(b)
	for b.Loop() {
		succeed(b, loadedStore(b, batch).Close())
	}
}

func BenchmarkRestart(b *testing.B) {
	s := loadedStore(b, millionCodes(b))
	for b.Loop() {
		s = restart(b, s)
	}
}
