package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/verdict"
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

// sharesMatched returns the mean shares of some sets' copies and strangers that default options match.
func sharesMatched(t *testing.T, sets ...strangers.Set) (copies, others float64) {
	t.Helper()
	for _, set := range sets {
		f := newFixture(t, set.Kind, set.Stored)
		r := f.recaller(`{}`)
		copies += shareMatched(f.recall(r, set.Copies...)) / float64(len(sets))
		others += shareMatched(f.recall(r, set.Strangers...)) / float64(len(sets))
	}
	return copies, others
}

func wantVerdicts(t *testing.T, name string, leastCopies, mostStrangers float64, sets ...strangers.Set) {
	t.Helper()
	copies, others := sharesMatched(t, sets...)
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
		wantVerdicts(t, "stamps by "+hash, copies, 0.02, stamps)
		wantVerdicts(t, "20 stamps by "+hash, copies, 0.04, stamps.First(20))
		wantVerdicts(t, "clip art by "+hash, copies, 0.03, hashed(t, "clipart", "animals", hash))
		wantVerdicts(t, "clip art with many variants by "+hash, copies-0.05, 0.03, hashed(t, "clipart", "food", hash))
		wantVerdicts(t, "partial stamps by "+hash, 0.95, 0.03, stamps.WithProbes(rng, strangers.Hide(0.25)))
		wantVerdicts(t, "soft stamps by "+hash, 0.85, 0.02, stamps.WithProbes(rng, strangers.Gaussian(0.5)))

		repeated := stamps.First(40)
		repeated.Stored = strangers.Edited(rng, repeated.Stored, 400, strangers.Flip(0.01))
		wantVerdicts(t, "ten variants of each stamp by "+hash, 0.95, 0.04, repeated)
	}
}

func TestTheVerdictOnPictures(t *testing.T) {
	rng, pictures := rand.New(rand.NewPCG(2, 2)), fashion(t)
	for _, codes := range []int{100, 500, 4000} {
		vectors := pictures.Vectors(rng, codes)
		wantVerdicts(t, fmt.Sprint(codes, " vectors"), 0.95, 0.02, vectors)
		wantVerdicts(t, fmt.Sprint(codes, " centred vectors"), 0.95, 0.02, vectors.Centred())
	}
	vectors := pictures.Vectors(rng, 500)
	wantVerdicts(t, "uniform noise", 0.95, 0.02, vectors.AgainstNoise(rng))
	wantVerdicts(t, "centred uniform noise", 0.95, 0.02, vectors.AgainstNoise(rng).Centred())
	wantVerdicts(t, "partial vectors", 0.95, 0.03, vectors.WithProbes(rng, strangers.Hide(0.5)))
	wantVerdicts(t, "silhouettes", 0.9, 0.06, pictures.Silhouettes(rng, 500, 0.2))
	wantVerdicts(t, "speckled strangers", 0.95, 0.08, pictures.Silhouettes(rng, 500, 0).WithProbes(rng, strangers.Flip(0.15)))
}

func TestTheVerdictOnRedundantAndClusteredCodes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	wantVerdicts(t, "repeated bits", 0.97, 0.02, strangers.Repeated(rng, 500, 256, 8, 0.25))
	wantVerdicts(t, "20 clusters", 0.97, 0.02, strangers.Clustered(rng, 1000, 20))
	wantVerdicts(t, "200 clusters", 0.97, 0.02, strangers.Clustered(rng, 1000, 200))
}

func TestTheVerdictOnFewCodes(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	sparse := strangers.Biased(rng, 100, 2048, 0.02, 0.002)
	for name, set := range map[string]strangers.Set{"redundant": strangers.Repeated(rng, 100, 24, 4, 0.03), "sparse": sparse} {
		wantVerdicts(t, "1 to 4 "+name, 0.95, 0.03, set.Draws(rng, 10, 1, 2, 4)...)
		wantVerdicts(t, "5 to 20 "+name, 0.95, 0.03, set.Draws(rng, 5, 5, 20)...)
	}
	wantVerdicts(t, "12 random codes", 0.95, 0.02, strangers.Repeated(rng, 100, 256, 1, 0.3).Draws(rng, 10, 12)...)
	for _, hash := range strangers.Hashes {
		stamps := hashed(t, "stamps", "animals", hash)
		copies := 0.95
		if hash == "pdq" { // whose edited copies lose up to a quarter of their bits
			copies = 0.85
		}
		wantVerdicts(t, "1 to 4 by "+hash, copies, 0.03, stamps.Draws(rng, 20, 1, 2, 4)...)
		wantVerdicts(t, "5 to 20 by "+hash, 0.95, 0.03, stamps.Draws(rng, 10, 5, 10, 20)...)
	}
}

func TestTheVerdictOnBiasedBits(t *testing.T) {
	wantVerdicts(t, "a quarter set", 0.9, 0.02, strangers.Biased(rand.New(rand.NewPCG(1, 2)), 20_000, 256, 0.25, 0.2))
}

func TestACrowdOfNearCopiesCountsAsOneThing(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	for _, set := range []strangers.Set{strangers.Repeated(rng, 72, 16, 4, 0.04), strangers.Clustered(rng, 72, 20)} {
		edit := strangers.Flip(0.04)
		if set.Kind == pattern.Analogue {
			edit = strangers.Gaussian(0.2)
		}
		copies, others := sharesMatched(t, set)
		for _, crowds := range []int{1, 3} {
			crowded := set.Beside(strangers.Edited(rng, set.Stored[:crowds], 3000, edit))
			wantVerdicts(t, fmt.Sprint(crowds, " crowds, ", set.Kind), copies-0.03, others+0.03, crowded)
		}
	}
}

// The chance for codes like fair coins is exactly that of random signs.
func TestFairAndWellSpacedCodesAreJudgedByTheirSigns(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	bySigns := func(codes [][]float64) bool {
		f := newFixture(t, pattern.Binary, codes)
		probe := flipped(rng, codes[1], 0.05)
		want := float64(len(codes)) * verdict.ChanceOfSigns(f.bank.Shape(), f.probe(probe), f.probe(codes[1]), 0)
		return f.recall(f.recaller(`{}`), probe)[0].FalseMatchProbability <= want
	}
	const trials = 100
	fair := 0
	for trial := range trials {
		if bySigns(drawCodes([]int{60, 300}[trial%2], []int{64, 256, 1000}[trial%3], coin(rng))) {
			fair++
		}
	}
	if fair < trials*9/10 {
		t.Errorf("only %d of %d sets of fair codes were taken for such", fair, trials)
	}
	for _, size := range [][2]int{{16, 64}, {64, 252}} {
		if !bySigns(orthogonalCodes(t, size[0], size[1])) {
			t.Errorf("%d orthogonal codes of %d bits were taken for a kind", size[0], size[1])
		}
	}
}

func TestEveryCodeOfACodebookSurvivesHeavyNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	for _, count := range []int{5, 8, 64} {
		f := newFixture(t, pattern.Binary, orthogonalCodes(t, count, 256))
		for i, code := range f.codes {
			if got := f.recall(f.recaller(`{}`), flipped(rng, code, 0.3))[0]; got.Outcome != Matched {
				t.Errorf("code %d of %d: %s at a chance of %v", i, count, got.Outcome, got.FalseMatchProbability)
			}
		}
	}
}

func TestTheChanceIsNeverBelowThatOfRandomSigns(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, set := range []strangers.Set{strangers.Repeated(rng, 50, 32, 4, 0.2), strangers.Clustered(rng, 50, 5)} {
		f := newFixture(t, set.Kind, set.Stored)
		probes := slices.Concat(set.Copies[:50], set.Strangers[:50], set.Stored, strangers.Edited(rng, set.Copies, 50, strangers.Hide(0.8)))
		for i, result := range f.recall(f.recaller(`{}`), probes...) {
			fair := min(1, 50*verdict.ChanceOfSigns(f.bank.Shape(), f.probe(probes[i]), result.Nearest.Probe(), 0))
			if got := result.FalseMatchProbability; !(fair <= got && got <= 1) {
				t.Fatalf("%s probe %d: the chance is %v, and that of random signs %v", set.Kind, i, got, fair)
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
