package memory

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/strangers"
)

func roll(values []float64, shift int) []float64 {
	rolled := make([]float64, len(values))
	for t, value := range values {
		rolled[((t+shift)%len(values)+len(values))%len(values)] = value
	}
	return rolled
}

// cosine is taken over the probe's known positions, to nine places.
func cosine(probe, code []float64) float64 {
	var dot, probeSquares, codeSquares float64
	for t, p := range probe {
		if !math.IsNaN(p) {
			dot += p * code[t]
			probeSquares += p * p
			codeSquares += code[t] * code[t]
		}
	}
	return toNinePlaces(dot / math.Sqrt(probeSquares*codeSquares))
}

func toNinePlaces(x float64) float64 { return math.Round(x*1e9) / 1e9 }

type shifted struct {
	id          string
	shift       int
	correlation float64
}

func bestShift(id string, probe, code []float64, most int) shifted {
	best := shifted{id: id, correlation: -2}
	for size := range min(most, len(code)/2) + 1 {
		for _, shift := range []int{size, -size} {
			if fit := cosine(probe, roll(code, shift)); fit > best.correlation {
				best = shifted{id, shift, fit}
			}
		}
	}
	return best
}

func TestShiftsAgreeWithRollingEveryCode(t *testing.T) {
	for _, length := range []int{12, 63, 64, 130} {
		forEachSortOfProbe(t, 20, length, func(t *testing.T, f *fixture, values []float64) {
			for _, most := range []int{0, 3, length / 2, 10 * length} {
				probes := [][]float64{roll(values, -2), roll(values, length/2)}
				for i, result := range f.recall(f.recaller(`{'max_shift':%d,'top_k':7}`, most), probes...) {
					var got, want []shifted
					for c, code := range f.codes {
						want = append(want, bestShift(idOf(c), probes[i], code, most))
					}
					slices.SortStableFunc(want, func(a, b shifted) int {
						return cmp.Compare(b.correlation, a.correlation)
					})
					for _, hit := range result.Candidates {
						got = append(got, shifted{hit.ID, hit.Shift, toNinePlaces(hit.Correlation)})
					}
					if !slices.Equal(got, want[:7]) {
						t.Fatalf("length %d, up to %d: got %v, want %v", length, most, got, want[:7])
					}
				}
			}
		})
	}
}

func TestTheChanceCountsTheShifts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	f := newFixture(t, pattern.Binary, drawCodes(100, 100, coin(rng)))
	probe := flipped(rng, f.codes[0], 0.1)
	unshifted := f.recall(f.recaller(`{}`), probe)[0].FalseMatchProbability
	for most, shifts := range map[int]float64{0: 1, 4: 9, 49: 99, 50: 100, 1000: 100} {
		got := f.recall(f.recaller(`{'max_shift':%d}`, most), probe)[0].FalseMatchProbability
		if math.Abs(got/unshifted-shifts) > 1e-9 {
			t.Errorf("up to %d: the chance is %v times that of no shift", most, got/unshifted)
		}
	}
}

// A stored code that is the probe must not count against its own near copy.
func TestAStoredProbeIsJudgedAsIfItWereNotStored(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	codes := strangers.Repeated(rng, 50, 64, 4, 0).Stored
	f := newFixture(t, pattern.Binary, append(codes, flipped(rng, codes[7], 0.2)))
	for _, pair := range [][2]int{{7, 50}, {50, 7}} {
		probe := f.probe(f.codes[pair[0]])
		probe.ID = idOf(pair[0])
		results, err := f.recaller(`{}`).Recall(t.Context(), []pattern.Probe{probe})
		if match, ok := results[0].Match(); err != nil || !ok || match.ID != idOf(pair[1]) {
			t.Errorf("code %d gives %s: %v", pair[0], results[0].Outcome, err)
		}
	}
}

func TestVotesAgreeWithCountingEveryPair(t *testing.T) {
	rng, shape := rand.New(rand.NewPCG(3, 3)), pattern.Shape{Length: 64, Kind: pattern.Binary}
	centres := drawCodes(6, shape.Length, coin(rng))
	near := func(centre int) pattern.Bits {
		return appendSigns(nil, flipped(rng, centres[centre], 0.1*rng.Float64()))
	}
	// Groups cut across the centres, and some codes are in two or in none.
	memberships := map[string][]string{
		`{"g":1}`:            {"1"},
		`{"g":"x"}`:          {`"x"`},
		`{"g":[1,true,1.0]}`: {"1", "true"},
		`{}`:                 {"null"},
	}
	batch, b := bank.NewBatch(shape), bank.New(shape, nil)
	for i := range 2000 {
		metadata := slices.Sorted(maps.Keys(memberships))[rng.IntN(1+i%4)]
		err := batch.Add(bank.Code{ID: idOf(i), Bits: near(i % 5 % (1 + i%7)), Metadata: []byte(metadata)})
		if err != nil {
			t.Fatal(err)
		}
	}
	b.Upsert(batch)
	f, probes := &fixture{t: t, bank: b.Snapshot()}, make([]pattern.Probe, 40)
	for i := range probes {
		probes[i].Signs = near(i % 6)
	}

	for _, radius := range []int{1, 4, 12} {
		type tally struct {
			voters, codes map[string]bool
			best          string
		}
		tallies := map[string]*tally{}
		for code := range f.bank.All() {
			for voter, probe := range probes {
				for _, value := range memberships[string(code.Metadata)] {
					if distance := probe.Signs.Distance(code.Bits); distance <= radius {
						tallies[value] = cmp.Or(tallies[value], &tally{map[string]bool{}, map[string]bool{}, "~"})
						tallies[value].voters[fmt.Sprint(voter)] = true
						tallies[value].codes[code.ID] = true
						tallies[value].best = min(tallies[value].best,
							fmt.Sprintf("%02d %s %02d", distance, code.ID, voter))
					}
				}
			}
		}
		var got, want []string
		for value, tally := range tallies {
			want = append(want, fmt.Sprint(value, " ", len(tally.voters), len(tally.codes), " ", tally.best))
		}
		groups, err := f.recaller(`{'max_distance':%d,'group_by':'g'}`, radius).Vote(t.Context(), probes, func(time.Duration) error { return nil })
		for _, g := range groups {
			got = append(got,
				fmt.Sprintf("%s %d %d %02d %s %02d", g.Value, g.Probes, g.Codes, g.Best.Distance, g.Best.ID, g.Probe))
		}
		slices.Sort(got)
		slices.Sort(want)
		if err != nil || !slices.Equal(got, want) ||
			!slices.IsSortedFunc(groups, func(a, b *Group) int { return b.Distinct - a.Distinct }) {
			t.Errorf("within %d: got\n%s\nwant\n%s\n%v", radius, strings.Join(got, "\n"), strings.Join(want, "\n"), err)
		}
	}
}
