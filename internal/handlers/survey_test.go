package handlers

import (
	"bytes"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/survey"
)

// simulate returns the level lines, having checked that the stream ends properly.
func (n testNetwork) simulate(format string, args ...any) []levelLine {
	n.t.Helper()
	lines := decodeLines[levelLine](n.post("/simulations", format, args...).want(http.StatusOK))
	if lines[len(lines)-1].Type != "end" {
		n.t.Fatalf("the simulation ends with %+v", lines[len(lines)-1])
	}
	return lines[:len(lines)-1]
}

func (n testNetwork) analysis() survey.Analysis {
	n.t.Helper()
	return decode[survey.Analysis](n.do("GET", testNetworkPath+"/analysis", "").want(http.StatusOK))
}

func (n testNetwork) hopfieldUnderFlips(flips float64, dynamics string) levelLine {
	n.t.Helper()
	return n.simulate(`{'levels':[%v],'trials':500,'dynamics':{'model':'hopfield'`+dynamics+`}}`, flips)[0]
}

func TestTheDiagonalStopsOscillationAndAnnealingMeltsSpuriousStates(t *testing.T) {
	n := newTestNetwork(t, `{'length':252}`)
	n.addHex(n.codebook(252, 64))
	hollow := n.hopfieldUnderFlips(0.25, `,'self_connections':false`)
	hard := n.hopfieldUnderFlips(0.25, ``)
	if hollow.Outcomes[memory.Oscillating] == 0 || hard.Outcomes[memory.Oscillating] != 0 {
		t.Errorf("diagonal 0: %v; diagonal M: %v", hollow.Outcomes, hard.Outcomes)
	}
	annealed := n.hopfieldUnderFlips(0.25, `,'threshold':'annealed'`)
	if annealed.Recalled < 0.97 || math.Abs(hard.Recalled-0.42) > 0.1 {
		t.Errorf("annealed recalls %v, and hard %v", annealed.Recalled, hard.Recalled)
	}
}

func TestAnnealingKeepsUpWithAHardThresholdOnRandomCodes(t *testing.T) {
	for seed := range uint64(4) {
		n := newTestNetwork(t, `{'length':256}`)
		n.addHex(randomHexCodes(seed, 20, 256))
		hard := n.hopfieldUnderFlips(0.2, ``)
		annealed := n.hopfieldUnderFlips(0.2, `,'threshold':'annealed'`)
		if annealed.Recalled < hard.Recalled-0.03 || hard.Recalled < 0.8 {
			t.Errorf("seed %d: annealed recalls %v, and hard %v", seed, annealed.Recalled, hard.Recalled)
		}
	}
}

func TestProjectionAndDenseRecallPastTheHopfieldLimit(t *testing.T) {
	n := newTestNetwork(t, `{'length':256}`)
	codes := randomHexCodes(1, 64, 256)
	n.addHex(codes)
	for model, works := range map[memory.Model]bool{
		memory.Hopfield:   false,
		memory.Projection: true,
		memory.Dense:      true,
	} {
		if got := n.simulate(`{'levels':[0.15],'dynamics':{'model':'%s'}}`, model)[0]; (got.Recalled > 0.97) != works {
			t.Errorf("%s recalls %v", model, got.Recalled)
		}
	}
}

func (n testNetwork) onePass(input []float64) []float64 {
	n.t.Helper()
	return n.recall(`{'probe':{'values':%s},'dynamics':{'model':'hopfield','threshold':'linear','max_iterations':1}}`,
		toJSON(n.t, input)).State.Values
}

func TestOnePassHasThePapersProcessingGain(t *testing.T) {
	const length = 256
	rng := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{8, 64, length} {
		n := newTestNetwork(t, `{'length':256}`)
		n.addHex(n.codebook(length, count))
		var in, out float64
		for range 100 {
			noise := make([]float64, length)
			for position := range noise {
				noise[position] = rng.NormFloat64()
			}
			passed := n.onePass(noise)
			if count == length && !floats.EqualApprox(passed, noise, 1e-12) {
				t.Fatalf("a complete set changed %v to %v", noise, passed)
			}
			in += floats.Dot(noise, noise)
			out += floats.Dot(passed, passed)
		}
		got, want := 10*math.Log10(in/out), 10*math.Log10(length/float64(count))
		a := n.analysis()
		if math.Abs(got-want) > 0.5 || *a.ProcessingGainDB != want || !a.Orthogonal || *a.CorrectableBits != 63 {
			t.Errorf("%d codes: measured %v dB, want %v; analysis %s", count, got, want, toJSON(t, a))
		}
	}
}

func TestAnalysisOfAFewCodes(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	for _, c := range []struct{ add, want string }{
		{``,
			`{'count':0,'load':0,'processing_gain_db':null,'orthogonal':true,'exact':true,'sampled':0,` +
				`'closest_pair':null,'min_distance':null,'correctable_bits':null,` +
				`'cross_correlation':null,'skew':null}`},
		{`{'id':'b','hex':'fc'},{'id':'a','hex':'e0'}`,
			`{'count':2,'load':0.25,'processing_gain_db':6.020599913279624,'orthogonal':false,` +
				`'exact':true,'sampled':2,'closest_pair':['a','b'],'min_distance':3,'correctable_bits':1,` +
				`'cross_correlation':{'max':0.25,'mean':0.25,'rms':0.25},` +
				`'skew':{'ones':0.5625,'mean_bias':0.625,'max_bias':1}}`},
	} {
		if c.add != "" {
			n.addCodes(c.add)
		}
		got := bytes.TrimSpace(n.do("GET", testNetworkPath+"/analysis", "").want(http.StatusOK).body)
		if string(got) != requote(c.want) {
			t.Errorf("got  %s\nwant %s", got, requote(c.want))
		}
	}
}

func TestAnalysisFindsTheMinimumDistanceOfRealCodes(t *testing.T) {
	n := newTestNetwork(t, `{'length':36}`)
	n.addHex(corpusHex(t, "tag36h11.hex"))
	if a := n.analysis(); *a.MinDistance != 11 || *a.CorrectableBits != 5 || !a.Exact {
		t.Errorf("got %s", toJSON(t, a))
	}
	// At most 5 of 36 bits flip in 85.5% of trials, and then the code must come back.
	if got := n.simulate(`{'levels':[0.1],'trials':5000,'max_distance':5}`)[0]; math.Abs(got.Recalled-0.855) > 0.02 {
		t.Errorf("with a tenth of the bits flipped: %+v", got)
	}
}

func TestSimulationsAreSeededAndFallWithTheNoise(t *testing.T) {
	for _, kind := range []string{"binary", "analogue"} {
		n := newTestNetwork(t, `{'length':128,'kind':'`+kind+`'}`)
		n.addHex(randomHexCodes(1, 30, 128))
		for _, noise := range []survey.Noise{survey.Flip, survey.Erase, survey.Gaussian} {
			levels := n.simulate(`{'noise':'%s','trials':40}`, noise)
			first, last := levels[0], levels[len(levels)-1]
			if first.Recalled != 1 || first.Outcomes[memory.Matched] != 40 || first.Iterations.Min != 1 ||
				last.Recalled > 0.2 {
				t.Errorf("%s, %s: from %+v to %+v", kind, noise, first, last)
			}
			run := func(seed int) []byte {
				return n.post("/simulations", `{'noise':'%s','trials':40,'seed':%d}`, noise, seed).body
			}
			if first := run(1); !slices.Equal(first, run(1)) || slices.Equal(first, run(2)) {
				t.Errorf("%s, %s: the seed does not decide the trials", kind, noise)
			}
		}
		got := n.simulate(`{'noise':'erase','levels':[1]}`)[0]
		if got.Outcomes[memory.NoMatch] != 100 || got.Iterations != nil {
			t.Errorf("%s, all erased: %+v", kind, got)
		}
	}
}

func TestBadSimulationsAndCodebooks(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.post("/simulations", `{}`).wantProblem(http.StatusBadRequest, "no code")
	n.addHex([]string{"b4"})
	for body, phrase := range map[string]string{
		`{'noise':'pink'}`:  "noise",
		`{'levels':[]}`:     "levels",
		`{'levels':[25]}`:   "levels",
		`{'levels':[-0.1]}`: "levels",
		`{'trials':0}`:      "trials",
	} {
		n.post("/simulations", body).wantProblem(http.StatusBadRequest, phrase)
	}
	n.post("/simulations", `{'trials':100000,'dynamics':{'anneal_rate':1e-9,'max_iterations':100000}}`).
		wantProblem(http.StatusRequestEntityTooLarge, "trials")
	n.do("POST", "/v1/codebooks", `{"length":250,"count":4}`).wantProblem(http.StatusBadRequest, "248", "252")
	n.do("POST", "/v1/codebooks", `{"length":8}`).wantProblem(http.StatusBadRequest, "count")

	book := n.do("POST", "/v1/codebooks", `{"length":8,"count":8}`).want(http.StatusOK)
	n.do("PUT", testNetworkPath+"/codes", string(book.body)).want(http.StatusOK)
	if a := n.analysis(); a.Count != 8 || !a.Orthogonal {
		t.Errorf("a codebook posted as it came: %s", toJSON(t, a))
	}
}
