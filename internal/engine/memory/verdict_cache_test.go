package memory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/verdict"
	"github.com/engram/engram/internal/testenv/strangers"
)

// network is a fixture that takes writes.
type network struct {
	*fixture
	writer *bank.Bank
}

func newNetwork(t *testing.T, set strangers.Set) network {
	t.Helper()
	b := bank.New(pattern.Shape{Length: len(set.Stored[0]), Kind: set.Kind}, nil)
	return network{fixture: &fixture{t: t, bank: b.Snapshot()}, writer: b}
}

// store writes codes under the ids prefix+i.
func (n network) store(prefix, metadata string, codes ...[]float64) {
	n.t.Helper()
	batch := bank.NewBatch(n.bank.Shape())
	for i, code := range codes {
		bits, values, err := pattern.Spelling{Values: code}.Code(n.bank.Shape())
		if err == nil {
			err = batch.Add(bank.Code{ID: prefix + idOf(i), Bits: bits, Values: values, Metadata: []byte(metadata)})
		}
		if err != nil {
			n.t.Fatal(err)
		}
	}
	n.writer.Upsert(batch)
	n.bank = n.writer.Snapshot()
}

// verdicts returns the chance of each of some probes of every sort, and whether it matches.
func (n network) verdicts(set strangers.Set, options string) (verdicts []string) {
	n.t.Helper()
	rng := rand.New(rand.NewPCG(1, 1))
	probes := slices.Concat(set.Copies[:10], set.Strangers[:10])
	probes = slices.Concat(probes,
		strangers.Edited(rng, probes, 20, strangers.Hide(0.2)), strangers.Edited(rng, probes, 20, strangers.Gaussian(0.3)))
	parsed := parseOptions(n.t, "%s", options)
	codes, err := n.bank.Where(n.t.Context(), parsed.Filter)
	if err != nil {
		n.t.Fatal(err)
	}
	r, err := New(codes, parsed, &n.cache)
	if err != nil {
		n.t.Fatal(err)
	}
	for _, result := range n.recall(r, probes...) {
		verdicts = append(verdicts, fmt.Sprint(result.Outcome == NoMatch, result.FalseMatchProbability))
	}
	return verdicts
}

// forRandomSets runs a test on sets of many kinds and sizes, each with a network of it alone.
func forRandomSets(t *testing.T, test func(t *testing.T, rng *rand.Rand, set strangers.Set, alone network)) {
	t.Helper()
	for seed, size := range []int{1, 2, 3, 7, 20, 72, 255, 257, 600, 4095, 6000, 9000} {
		rng := rand.New(rand.NewPCG(uint64(seed), 25))
		var set strangers.Set
		switch seed % 3 {
		case 0:
			set = strangers.Clustered(rng, size, 1+rng.IntN(50))
		case 1:
			set = strangers.Repeated(rng, size, 32, 1+rng.IntN(4), 0.1)
		default:
			set = strangers.Biased(rng, size, 100, 0.1+0.4*rng.Float64(), 0.05)
		}
		t.Run(fmt.Sprint(size, set.Kind), func(t *testing.T) {
			alone := newNetwork(t, set)
			alone.store("a", `{"tenant":1}`, set.Stored...)
			test(t, rng, set, alone)
		})
	}
}

func wantSameVerdicts(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the verdicts are\n%v, want\n%v", got, want)
	}
}

func TestAFilterGivesTheVerdictsOfANetworkOfTheCodesThatPass(t *testing.T) {
	forRandomSets(t, func(t *testing.T, rng *rand.Rand, set strangers.Set, alone network) {
		shared := newNetwork(t, set)
		shared.store("b", `{"tenant":2}`, drawCodes(1+rng.IntN(12_000), len(set.Stored[0]), coin(rng))...)
		shared.store("a", `{"tenant":1}`, set.Stored...)
		shared.verdicts(set, `{}`)
		shared.verdicts(set, `{'filter':{'tenant':2}}`)
		wantSameVerdicts(t, shared.verdicts(set, `{'filter':{'tenant':1}}`), alone.verdicts(set, `{}`))
	})
}

func TestRepeatsChangeNoVerdict(t *testing.T) {
	forRandomSets(t, func(t *testing.T, rng *rand.Rand, set strangers.Set, n network) {
		want := n.verdicts(set, `{}`)
		n.store("b", ``, slices.Repeat(set.Stored[:1], 1350)...)
		n.store("c", ``, slices.Repeat(set.Stored[rng.IntN(len(set.Stored)):], 2)...)
		wantSameVerdicts(t, n.verdicts(set, `{}`), want)
	})
}

func TestTheVerdictsDependOnlyOnWhatIsStored(t *testing.T) {
	forRandomSets(t, func(t *testing.T, rng *rand.Rand, set strangers.Set, alone network) {
		grown := newNetwork(t, set)
		grown.store("passing", ``, set.Strangers[:1+rng.IntN(900)]...)
		passing := grown.bank.IDs()
		for i, some := range slices.Collect(slices.Chunk(set.Stored, 1+len(set.Stored)/5)) {
			grown.store(fmt.Sprint(i), ``, set.Strangers[:min(len(some), 50)]...)
			grown.verdicts(set, `{}`)
			grown.store(fmt.Sprint(i), ``, some...)
		}
		grown.writer.Delete(passing)
		grown.bank = grown.writer.Snapshot()
		wantSameVerdicts(t, grown.verdicts(set, `{}`), alone.verdicts(set, `{}`))
	})
}

func TestTheModelIsFittedAgainOnlyWhenItsSampleChanges(t *testing.T) {
	set := strangers.Repeated(rand.New(rand.NewPCG(1, 1)), 100, 32, 4, 0.1)
	n := newNetwork(t, set)
	model := func(options string) *verdict.Model {
		r := n.recaller("%s", options)
		n.recall(r, set.Copies[0])
		return r.fitted.model
	}
	n.store("a", `{"person":1}`, set.Stored...)
	plain, grouped := model(`{}`), model(`{'group_by':'person'}`)
	n.store("a", `{"person":2}`, set.Stored[0])
	if model(`{}`) != plain || model(`{'group_by':'person'}`) == grouped {
		t.Error("a code's new group must change the model with group_by, and no other")
	}
	n.store("a", ``, set.Strangers[0])
	if model(`{}`) == plain {
		t.Error("a new pattern did not change the model")
	}
}
