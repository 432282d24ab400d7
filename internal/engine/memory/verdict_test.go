package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/strangers"
)

func shareMatched(results []Result) float64 {
	matched := 0
	for _, result := range results {
		if _, ok := result.Match(); ok {
			matched++
		}
	}
	return float64(matched) / float64(len(results))
}

// wantVerdicts fails unless default options match at least a share of the
// set's copies, and at most a share of its strangers.
func wantVerdicts(t *testing.T, name string, set strangers.Set, leastCopies, mostStrangers float64) {
	t.Helper()
	f := newFixture(t, set.Kind, set.Stored)
	r := f.recaller(`{}`)
	copies, others := shareMatched(f.recall(r, set.Copies...)), shareMatched(f.recall(r, set.Strangers...))
	report := t.Logf
	if copies < leastCopies || others > mostStrangers {
		report = t.Errorf
	}
	report("%s: %.1f%% of copies (at least %.0f%%), %.1f%% of strangers (at most %.0f%%)",
		name, 100*copies, 100*leastCopies, 100*others, 100*mostStrangers)
}

func hashed(t *testing.T, table, subject, hash string) strangers.Set {
	t.Helper()
	set, err := strangers.Hashed(testenv.Data(t, "codes/pictures-"+table+".csv"), subject, hash)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func fashion(t *testing.T) strangers.Fashion {
	t.Helper()
	pictures, err := strangers.ReadFashion(strangers.FashionPath)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("needs Debian's dataset-fashion-mnist")
	}
	if err != nil {
		t.Fatal(err)
	}
	return pictures
}

func TestTheVerdictOnImageHashes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, hash := range strangers.Hashes {
		copies := 0.95
		if hash == "ahash" {
			copies = 0.85
		}
		stamps := hashed(t, "stamps", "animals", hash)
		wantVerdicts(t, "stamps by "+hash, stamps, copies, 0.02)
		wantVerdicts(t, "20 stamps by "+hash, stamps.First(20), copies, 0.04)
		wantVerdicts(t, "clip art by "+hash, hashed(t, "clipart", "animals", hash), copies, 0.03)
		wantVerdicts(t, "clip art with many variants by "+hash, hashed(t, "clipart", "food", hash), copies-0.03, 0.03)
		wantVerdicts(t, "partial stamps by "+hash, stamps.WithProbes(rng, strangers.Hide(0.25)), 0.85, 0.02)
		wantVerdicts(t, "soft stamps by "+hash, stamps.WithProbes(rng, strangers.Gaussian(0.5)), 0.85, 0.02)

		repeated := stamps.First(40)
		repeated.Stored = strangers.Edited(rng, repeated.Stored, 400, strangers.Flip(0.01))
		wantVerdicts(t, "ten variants of each stamp by "+hash, repeated, 0.85, 0.02)
	}
}

func TestTheVerdictOnPictures(t *testing.T) {
	rng, pictures := rand.New(rand.NewPCG(2, 2)), fashion(t)
	for _, codes := range []int{100, 500, 4000} {
		vectors := pictures.Vectors(rng, codes)
		wantVerdicts(t, fmt.Sprint(codes, " vectors"), vectors, 0.95, 0.02)
		wantVerdicts(t, fmt.Sprint(codes, " centred vectors"), vectors.Centred(), 0.95, 0.02)
	}
	vectors := pictures.Vectors(rng, 500)
	wantVerdicts(t, "uniform noise", vectors.AgainstNoise(rng), 0.95, 0.02)
	wantVerdicts(t, "centred uniform noise", vectors.AgainstNoise(rng).Centred(), 0.95, 0.02)
	wantVerdicts(t, "partial vectors", vectors.WithProbes(rng, strangers.Hide(0.5)), 0.95, 0.02)
	wantVerdicts(t, "silhouettes", pictures.Silhouettes(rng, 500, 0.2), 0.9, 0.06)
	wantVerdicts(t, "speckled strangers", pictures.Silhouettes(rng, 500, 0).WithProbes(rng, strangers.Flip(0.15)), 0.95, 0.08)
}

func TestTheVerdictOnRedundantAndClusteredCodes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	wantVerdicts(t, "repeated bits", strangers.Repeated(rng, 500, 256, 8, 0.25), 0.97, 0.02)
	wantVerdicts(t, "20 clusters", strangers.Clustered(rng, 1000, 20), 0.97, 0.02)
	wantVerdicts(t, "200 clusters", strangers.Clustered(rng, 1000, 200), 0.97, 0.02)
}

// The chance for codes like fair coins is exactly that of random signs.
func TestFairAndWellSpacedCodesHaveNoPopulation(t *testing.T) {
	rng, unfair := rand.New(rand.NewPCG(4, 4)), 0
	const trials = 600
	for trial := range trials {
		count, length := []int{2, 3, 5, 12, 60, 300}[trial%6], []int{16, 36, 64, 256, 1000}[trial%5]
		kind, draw := pattern.Binary, coin(rng)
		if trial%7 == 0 {
			kind, draw = pattern.Analogue, rng.NormFloat64
		}
		if newFixture(t, kind, drawCodes(count, length, draw)).bank.Population() != nil {
			unfair++
		}
	}
	if unfair > 2 {
		t.Errorf("%d of %d sets of fair codes were taken for another kind", unfair, trials)
	}
	withBlanks := append(drawCodes(100, 256, coin(rng)), slices.Repeat([][]float64{slices.Repeat([]float64{-1}, 256)}, 150)...)
	if newFixture(t, pattern.Binary, withBlanks).bank.Population() != nil {
		t.Error("fair codes among blanks have a population")
	}
	for _, size := range [][2]int{{5, 8}, {16, 16}, {8, 64}, {64, 252}} {
		if newFixture(t, pattern.Binary, orthogonalCodes(t, size[0], size[1])).bank.Population() != nil {
			t.Errorf("%d orthogonal codes of %d bits have a population", size[0], size[1])
		}
	}
}

func TestTheChanceIsNeverBelowThatOfRandomSigns(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, set := range []strangers.Set{strangers.Repeated(rng, 50, 32, 4, 0.2), strangers.Clustered(rng, 50, 5)} {
		f := newFixture(t, set.Kind, set.Stored)
		probes := slices.Concat(set.Copies[:50], set.Strangers[:50], set.Stored, strangers.Edited(rng, set.Copies, 50, strangers.Hide(0.8)))
		for i, result := range f.recall(f.recaller(`{'max_false_match':1}`), probes...) {
			best := fit{codes: f.bank, probe: f.probe(probes[i]), hit: result.Candidates[0], code: result.Nearest, tries: 1, limit: 1}
			fair, err := best.chanceOfSigns(t.Context())
			if got := result.FalseMatchProbability; err != nil || !(fair <= got && got <= 1) {
				t.Fatalf("%s probe %d: the chance is %v, and that of random signs %v: %v", set.Kind, i, got, fair, err)
			}
		}
	}
}

// Where a probe knows only what many codes share, even a perfect fit says nothing.
func TestAPerfectFitOfWhatCodesShareIsChance(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for kind, draw := range map[pattern.Kind]func() float64{pattern.Binary: coin(rng), pattern.Analogue: rng.NormFloat64} {
		codes := drawCodes(100, 256, draw)
		for _, code := range codes {
			copy(code, codes[0][:128])
		}
		f := newFixture(t, kind, codes)
		shared, own := slices.Clone(codes[7]), slices.Clone(codes[7])
		for t := range 128 {
			shared[128+t] = unknown
			own[t] = unknown
		}
		results := f.recall(f.recaller(`{}`), shared, own)
		if results[0].Reason != Chance || results[1].Outcome != Matched {
			t.Errorf("%s: the shared half gives %s, and the code's own half %s", kind, results[0].Outcome, results[1].Outcome)
		}
	}
}

func TestTheChanceDependsOnlyOnWhatIsStored(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	set := strangers.Repeated(rng, 3000, 32, 4, 0.1)
	whole := newFixture(t, pattern.Binary, set.Stored)
	codes := slices.Collect(whole.bank.All())
	upsert := func(b *bank.Bank, codes []bank.Code) {
		batch := bank.NewBatch(whole.bank.Shape())
		for _, code := range codes {
			if err := batch.Add(code); err != nil {
				t.Fatal(err)
			}
		}
		b.Upsert(batch)
		b.Snapshot().Population()
	}

	// The same ids first hold other codes, and strangers come and go.
	grown := bank.New(whole.bank.Shape(), nil)
	var passing []string
	for i, other := range set.Strangers {
		passing = append(passing, fmt.Sprint("passing", i))
		signs := appendSigns(nil, other)
		if i%10 == 0 {
			upsert(grown, []bank.Code{{ID: passing[i], Bits: signs}, {ID: codes[i].ID, Bits: signs}})
		}
	}
	rng.Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
	for some := range slices.Chunk(codes, 170) {
		upsert(grown, some)
	}
	grown.Delete(passing)

	replica := &fixture{t: t, bank: grown.Snapshot()}
	want := whole.recall(whole.recaller(`{'max_false_match':1}`), set.Copies...)
	for i, got := range replica.recall(replica.recaller(`{'max_false_match':1}`), set.Copies...) {
		if got.FalseMatchProbability != want[i].FalseMatchProbability {
			t.Fatalf("probe %d: the chance is %v, and after one write %v", i, got.FalseMatchProbability, want[i].FalseMatchProbability)
		}
	}
}

func TestDenseRecallsHalfHiddenPictures(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	pictures := drawCodes(24, 200, rng.Float64)
	for i, picture := range pictures { // some are bright where the probes are blind
		floats.Scale(0.3+float64(i)/8, picture[100:])
	}
	f := newFixture(t, pattern.Analogue, pictures)
	for _, update := range []Update{Synchronous, Asynchronous} {
		r := f.recaller(`{'dynamics':{'model':'dense','update':%q}}`, update)
		for i, picture := range pictures {
			probe := slices.Concat(picture[:100], slices.Repeat([]float64{unknown}, 100))
			_, traced := f.trace(r, probe)
			for _, result := range []Result{f.recall(r, probe)[0], traced} {
				if match, ok := result.Match(); !ok || match.ID != idOf(i) {
					t.Errorf("%s, picture %d: %s on %q", update, i, result.Outcome, result.SettledOn)
				}
			}
		}
	}
}
