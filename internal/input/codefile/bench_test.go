package codefile_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

func BenchmarkReadTable(b *testing.B) {
	var file []byte
	random := rand.New(rand.NewPCG(1, 2))
	for id := range 200_000 {
		file = fmt.Appendf(file, "c%d,%016x%016x%016x%016x\n",
			id, random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64())
	}
	shape := pattern.Shape{Length: 256, Kind: pattern.Binary}
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		if err := readTable(bytes.NewReader(file), shape, bank.NewBatch(shape).Add); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkReadNumbers(b *testing.B) {
	for _, format := range []string{",%.7f", ",%.0f"} {
		var file []byte
		random := rand.New(rand.NewPCG(1, 2))
		shape := pattern.Shape{Length: 384, Kind: pattern.Analogue}
		for id := range 3000 {
			file = fmt.Appendf(file, "\nc%d", id)
			for range shape.Length {
				file = fmt.Appendf(file, format, 9*random.NormFloat64())
			}
		}
		b.Run(format[1:], func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if err := readTable(bytes.NewReader(file), shape, bank.NewBatch(shape).Add); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
