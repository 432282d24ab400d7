package search

import (
	"strconv"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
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
			network := bank.New(tc.shape, nil)
			network.Upsert(batchOf(b, tc.shape, codes))
			probes := make([]pattern.Probe, 2048)
			for i := range probes {
				probes[i] = tc.probe(exactProbe(nearTo(rng, tc.shape, codes[rng.IntN(tc.count)], tc.noise)))
			}
			if tc.query.MaxDistance != nil || tc.query.BestOnly {
				buildIndexes(b, network.Snapshot())
			}
			for _, size := range []int{1, 16, 128} {
				b.Run(strconv.Itoa(size), func(b *testing.B) {
					b.ReportAllocs()
					for i := 0; b.Loop(); i += size {
						benchSearch(b, network.Snapshot(), probes[i%len(probes):][:size], tc.query)
					}
					b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*size), "µs/probe")
				})
			}
		})
	}
}

func benchSearch(b *testing.B, s *bank.Snapshot, probes []pattern.Probe, q Query) {
	if _, err := Search(b.Context(), s, probes, q); err != nil {
		b.Fatal(err)
	}
}
