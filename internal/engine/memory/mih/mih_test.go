package mih

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

func randomRows(rng *rand.Rand, codes, length int) []uint64 {
	rows := make([]uint64, codes*pattern.Words(length))
	for i := range rows {
		rows[i] = rng.Uint64()
	}
	for row := range slices.Chunk(rows, pattern.Words(length)) {
		row[len(row)-1] &^= 1<<(63-(length-1)%64) - 1
	}
	return rows
}

// The hardest errors for an index are those spread evenly over the chunks.
func TestAnIndexFindsEveryCodeAtItsRadius(t *testing.T) {
	for _, length := range []int{32, 48, 100, 256, 600} {
		rng := rand.New(rand.NewPCG(1, uint64(length)))
		rows := randomRows(rng, 1<<15+length, length)
		short := ForIndex(1<<15+length, length)
		long := short
		long.longTests = true
		var l Lookup
		for _, x := range []*Index{NewIndex(short, rows), NewIndex(long, rows)} {
			for trial := range 12 * maxQuota * x.chunks {
				radius := trial / 12
				errors := make([]int, x.chunks)
				for i := range radius {
					errors[[]int{(i + trial) % x.chunks, rng.IntN(x.chunks)}[trial%2]]++
				}
				number := rng.IntN(x.codes)
				probe := slices.Clone(x.Row(number))
				for chunk, n := range errors {
					for _, at := range rng.Perm(x.width)[:min(n, x.width)] {
						probe.Flip(chunk*x.width + at)
					}
				}
				if found, _ := l.Candidates(x, probe, radius, math.MaxInt32); !slices.Contains(found, uint32(number)) {
					t.Fatalf("length %d: a code with errors %v is not within %d", length, errors, radius)
				}
			}
		}
	}
}

func TestEveryGeometryJoinsEachPairOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		g := Geometry{codes: 200, length: 16 + rng.IntN(300), longTests: true}
		radius := rng.IntN(g.length / 6)
		g.chunks = max(2, radius/maxQuota+1) + rng.IntN(radius/2+2)
		g.width = min(g.length/g.chunks, maxJoinKeyBits)
		g.keyBits = 1 + rng.IntN(min(g.width, 12))
		rows := randomRows(rng, g.codes, g.length)
		row := func(i int) pattern.Bits { return flat.Row(rows, pattern.Words(g.length), i) }
		var got, want []Pair
		for b := 1; b < g.codes; b++ {
			copy(row(b), row(rng.IntN(b)))
			for range rng.IntN(radius + 3) {
				row(b).Flip(rng.IntN(g.length))
			}
			for a := range b {
				if distance := row(a).Distance(row(b)); distance <= radius {
					want = append(want, Pair{uint32(a), uint32(b), distance})
				}
			}
		}
		g.Join(t.Context(), rows, radius, func(pairs []Pair, _ float64) { got = append(got, pairs...) })
		slices.SortFunc(got, func(x, y Pair) int { return cmp.Or(cmp.Compare(x.B, y.B), cmp.Compare(x.A, y.A)) })
		if !slices.Equal(got, want) {
			t.Fatalf("%+v within %d: got %d pairs, want %d", g, radius, len(got), len(want))
		}
	}
}

func TestTheStepsOfALookupAreAsEstimated(t *testing.T) {
	const codes, length, probes = 70_000, 256, 100
	rng := rand.New(rand.NewPCG(4, 1))
	for _, skewed := range []bool{false, true} {
		rows := randomRows(rng, codes+probes, length)
		for i := 0; i < len(rows) && skewed; i++ {
			rows[i] &= rng.Uint64()
		}
		x := NewIndex(ForIndex(codes, length).FittedTo(rows), rows)
		if x.longTests != skewed {
			t.Errorf("skewed is %v, and long tests %v", skewed, x.longTests)
		}
		for i := codes * pattern.Words(length); i < len(rows); i++ {
			rows[i] ^= rng.Uint64() & rng.Uint64() & rng.Uint64()
		}
		for _, radius := range []int{15, 31, 47, 63} {
			var l Lookup
			var got Steps
			for i := range probes {
				l.chooseBuckets(x, x.row(codes+i), radius)
				got.Buckets += float64(len(l.buckets)) / probes
				got.Entries += float64(l.open(x)) / probes
				got.Candidates += float64(l.sift(x)) / probes
			}
			want := x.LookupSteps(radius)
			for _, ratio := range []float64{got.Buckets / want.Buckets, got.Entries / want.Entries, (1 + got.Candidates) / (1 + want.Candidates)} {
				if ratio < 0.6 || ratio > 1.6 {
					t.Errorf("within %d: the steps are %v, and the estimate %v", radius, got, want)
				}
			}
		}
	}
}
