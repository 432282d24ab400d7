package bank

import (
	"fmt"
	"strconv"
	"testing"
)

func BenchmarkLoad(b *testing.B) {
	shape, rng := binaryShape(256), seeded(1)
	for _, ids := range []struct {
		name string
		of   func(int) string
	}{
		{"numbers", func(i int) string { return "c" + strconv.Itoa(i) }},
		{"random", func(int) string { return fmt.Sprintf("%016x", rng.Uint64()) }},
	} {
		for _, count := range []int{100_000, 1_000_000, 10_000_000} {
			b.Run(fmt.Sprint(ids.name, "/", count), func(b *testing.B) {
				var names texts
				for i := range count {
					put(&names, i, ids.of(i))
				}
				code := uniformSource(rng, shape)()
				for b.Loop() {
					batch := NewBatch(shape)
					for i := range count {
						code.ID = names.text(i)
						if err := batch.Add(code); err != nil {
							b.Fatal(err)
						}
					}
					New(shape, nil).Upsert(batch)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/code")
			})
		}
	}
}

func BenchmarkReplaceOne(b *testing.B) {
	shape, rng := binaryShape(256), seeded(1)
	for _, count := range []int{1000, 1_000_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			codes, bank := draw(uniformSource(rng, shape), count), New(shape, nil)
			bank.Upsert(batchOf(b, shape, codes))
			for b.Loop() {
				bank.Upsert(batchOf(b, shape, codes[rng.IntN(count):][:1]))
			}
		})
	}
}

func BenchmarkWhere(b *testing.B) {
	shape := binaryShape(256)
	codes := draw(uniformSource(seeded(1), shape), 1_000_000)
	for i := range codes {
		codes[i].Metadata = fmt.Appendf(nil, `{"frame":%d,"source":"camera %d"}`, i, i%10)
	}
	bank := New(shape, nil)
	bank.Upsert(batchOf(b, shape, codes))
	s := bank.Snapshot()
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			if _, err := newPostings(b.Context(), s.parts[0].Segment, "frame"); err != nil {
				b.Fatal(err)
			}
		}
	})
	// Each filter is new, so that none is remembered.
	for name, format := range map[string]string{
		"none":      `{}%.0s`,
		"one":       `{"frame":%s}`,
		"hundredth": `{"frame":{"gte":%s,"lt":10000}}`,
		"half":      `{"frame":{"gte":%s,"lt":500000}}`,
		"common":    `{"source":["camera 1","camera 2","%s"]}`,
	} {
		where(b, s, fmt.Sprintf(format, "0"))
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				where(b, s, fmt.Sprintf(format, strconv.Itoa(i%1000)))
			}
		})
	}
}
