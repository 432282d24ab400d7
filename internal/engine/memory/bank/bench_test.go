package bank

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func BenchmarkSearch(b *testing.B) {
	rng := seeded(1)
	plain := func(p pattern.Probe) pattern.Probe { return p }
	soft := func(p pattern.Probe) pattern.Probe { return weighted(p, 256, rng.NormFloat64) }
	partial := func(p pattern.Probe) pattern.Probe { return erased(rng, p, 256) }
	top3 := Query{TopK: 3}
	for _, tc := range []struct {
		name  string
		shape pattern.Shape
		count int
		noise float64
		probe func(pattern.Probe) pattern.Probe
		query Query
	}{
		{"small", binaryShape(256), 1000, 0.25, plain, top3},
		{"256", binaryShape(256), 1_000_000, 0.25, plain, top3},
		{"best", binaryShape(256), 1_000_000, 0.08, plain, Query{TopK: 2, BestOnly: true}},
		{"64", binaryShape(64), 2_000_000, 0.1, plain, top3},
		{"1024", binaryShape(1024), 200_000, 0.25, plain, top3},
		{"8192", binaryShape(8192), 20_000, 0.25, plain, top3},
		{"top1000", binaryShape(256), 1_000_000, 0.25, plain, Query{TopK: 1000}},
		{"radius", binaryShape(256), 1_000_000, 0.1, plain, Query{TopK: 1001, MaxDistance: new(31)}},
		{"partial", binaryShape(256), 1_000_000, 0.1, partial, top3},
		{"soft", binaryShape(256), 100_000, 0.25, soft, top3},
		{"analogue384", analogueShape(384), 100_000, 1, plain, top3},
		{"analogue1536", analogueShape(1536), 25_000, 1, plain, top3},
		{"analogueTop1000", analogueShape(256), 50_000, 1, plain, Query{TopK: 1000}},
		{"analoguePartial", analogueShape(256), 50_000, 1, partial, top3},
	} {
		b.Run(tc.name, func(b *testing.B) {
			codes := draw(uniformSource(rng, tc.shape), tc.count)
			for _, c := range codes {
				for t, v := range c.Values {
					c.Values[t] = float64(float32(v)) // as embeddings are
				}
			}
			bank := New(tc.shape, nil)
			bank.Upsert(batchOf(b, tc.shape, codes))
			probes := make([]pattern.Probe, 2048)
			for i := range probes {
				probes[i] = tc.probe(exactProbe(nearTo(rng, tc.shape, codes[rng.IntN(tc.count)], tc.noise)))
			}
			if tc.query.MaxDistance != nil || tc.query.BestOnly {
				benchSearch(b, bank.Snapshot(), probes, Query{TopK: 1, MaxDistance: new(31)}) // waits for the index
			}
			for _, size := range []int{1, 16, 128} {
				b.Run(strconv.Itoa(size), func(b *testing.B) {
					b.ReportAllocs()
					for i := 0; b.Loop(); i += size {
						benchSearch(b, bank.Snapshot(), probes[i%len(probes):][:size], tc.query)
					}
					b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*size), "µs/probe")
				})
			}
		})
	}
}

func benchSearch(b *testing.B, s *Snapshot, probes []pattern.Probe, q Query) {
	if _, err := s.Search(b.Context(), probes, q); err != nil {
		b.Fatal(err)
	}
}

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
				var names column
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
			if _, err := newPostings(b.Context(), s.parts[0].segment, "frame"); err != nil {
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
				benchSearch(b, where(b, s, fmt.Sprintf(format, strconv.Itoa(i%1000))),
					[]pattern.Probe{exactProbe(codes[0])}, Query{TopK: 3})
			}
		})
	}
}
