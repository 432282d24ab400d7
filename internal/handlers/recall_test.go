package handlers

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/limits"
)

// fourCodes are 16 bits apart, but for a and d, which are 4.
func fourCodes(t *testing.T, settings string) testNetwork {
	n := newTestNetwork(t, `{'length':32`+settings+`}`)
	n.addCodes(`{'id':'a','hex':'ffff0000','output':{'values':[0.5,1]},'metadata':{'source':'x'}},
		{'id':'b','hex':'ff00ff00','metadata':{'source':'y','year':2020}},
		{'id':'c','hex':'f0f0f0f0'},
		{'id':'d','hex':'ffff000f','metadata':{'source':'z'}}`)
	return n
}

func TestARecallsWholeAnswer(t *testing.T) {
	n := fourCodes(t, "")
	got := n.post("/recall", `{'probe':{'hex':'7fff0000'},'top_k':4}`).want(http.StatusOK)
	// Three things, since d is a near copy of a. For each, 1 + 32 of the 2³² patterns fit this well.
	probability := decode[seenResult](got).Match.FalseMatchProbability
	if ofSigns := 3 * 33 / math.Exp2(32); probability < ofSigns || probability > 0.001 {
		t.Errorf("false_match_probability %v, want from %v to 0.001", probability, ofSigns)
	}
	want := requote(`{'outcome':'matched','iterations':1,`+
		`'match':{'id':'a','correlation':0.9375,'distance':1,'false_match_probability':%s,`+
		`'code':{'hex':'ffff0000'},'output':{'values':[0.5,1]},'metadata':{'source':'x'}},'candidates':[`+
		`{'id':'a','correlation':0.9375,'distance':1,'metadata':{'source':'x'}},`+
		`{'id':'d','correlation':0.6875,'distance':5,'metadata':{'source':'z'}},`+
		`{'id':'b','correlation':-0.0625,'distance':17,'metadata':{'source':'y','year':2020}},`+
		`{'id':'c','correlation':-0.0625,'distance':17}]}`+"\n", toJSON(t, probability))
	if string(got.body) != want || got.header.Get("Content-Type") != mediaJSON {
		t.Errorf("got  %s\nwant %s", got.body, want)
	}
}

func TestRulesBoundsAndFilters(t *testing.T) {
	n := fourCodes(t, "")
	for request, want := range map[string]string{
		`{'hex':'f0f0f0f1'}`:                                                        "matched c [c a b]",
		`{'base64':'8PDw8Q=='},'top_k':1`:                                           "matched c [c]",
		`{'bits':'1111111111111111000000000000???1'}`:                               "matched d [d a b]",
		`{'bits':'1111111111111111000000000000????'}`:                               "ambiguous a [a d b]",
		`{'hex':'ffff0003'},'top_k':1`:                                              "ambiguous a [a]",
		`{'hex':'ffff0003'},'max_false_match':1e-9`:                                 "no_match - [a d b]",
		`{'hex':'f0f0f0f0'},'max_false_match':0`:                                    "matched c [c a b]",
		`{'bits':'1111000011110000111100001111000?'},'max_false_match':0,'top_k':1`: "no_match - [c]",
		`{'hex':'0f7f0380'},'top_k':1`:                                              "no_match - [a]",
		`{'hex':'0f7f0380'},'top_k':1,'max_false_match':0.5`:                        "matched a [a]",
		`{'hex':'0f7f0380'},'max_distance':8`:                                       "matched a [a]",
		`{'hex':'0f7f0380'},'max_distance':7`:                                       "no_match - []",
		`{'hex':'0f7f0380'},'min_correlation':0.5`:                                  "matched a [a]",
		`{'hex':'0f7f0380'},'min_correlation':0.25`:                                 "matched a [a d]",
		`{'hex':'0f7f0380'},'min_correlation':0.25,'max_distance':8`:                "matched a [a]",
		`{'hex':'0f7f0380'},'max_distance':8,'max_false_match':0.01`:                "no_match - [a]",
		`{'hex':'ffff0000'},'max_distance':32`:                                      "matched a [a d b c]",
		`{'hex':'0000ffff'},'max_distance':16`:                                      "no_match - [b c]",
		`{'hex':'ffff0000'},'filter':{'source':['y','z']}`:                          "matched d [d b]",
		`{'hex':'ff00ff00'},'filter':{'source':'y','year':[2020]}`:                  "matched b [b]",
		`{'hex':'ffff0000'},'filter':{'source':['none']}`:                           "no_match - []",
	} {
		got := n.recall(`{'probe':` + request + `}`)
		if got.String() != want || got.Truncated || got.State != nil ||
			(got.Iterations > 0) != (got.Outcome == memory.Matched) {
			t.Errorf("%s: got %s after %d iterations, want %s", request, got, got.Iterations, want)
		}
	}
}

func TestNoMatchSaysWhy(t *testing.T) {
	n := fourCodes(t, "")
	for request, want := range map[string]memory.Reason{
		`{'hex':'ffff0000'}`:                                                     "",
		`{'hex':'ffff0000'},'filter':{'source':'none'}`:                          memory.Empty,
		`{'hex':'0f7f0380'},'max_distance':7`:                                    memory.OutOfBounds,
		`{'hex':'0f7f0380'},'min_correlation':0.6`:                               memory.OutOfBounds,
		`{'hex':'0f7f0380'},'max_distance':7,'dynamics':{'model':'dense'}`:       memory.OutOfBounds,
		`{'hex':'0f7f0380'}`:                                                     memory.Chance,
		`{'hex':'0000ffff'}`:                                                     memory.Chance,
		`{'hex':'0f7f0380'},'max_false_match':0.01,'dynamics':{'model':'dense'}`: memory.Chance,
	} {
		got := n.recall(`{'probe':` + request + `}`)
		if got.Reason != want || (want != "") != (got.Outcome == memory.NoMatch) {
			t.Errorf("%s: got %s for the reason %q, want %q", request, got, got.Reason, want)
		}
	}
}

func TestAnIncompleteProbeMustPassTheRuleAsWellAsTheBound(t *testing.T) {
	n := newTestNetwork(t, `{'length':256,'defaults':{'max_distance':31}}`)
	n.addHex(append(randomHexCodes(1, 1000, 256), strings.Repeat("b4", 32)))
	unknown := strings.Repeat("?", 192)
	stranger := n.recall(`{'probe':{'bits':'%s'}}`, strings.Repeat("11000101", 8)+unknown)
	if stranger.Reason != memory.Chance || len(stranger.Candidates) < 100 {
		t.Errorf("a stranger gives %s for the reason %q, with %d candidates",
			stranger.Outcome, stranger.Reason, len(stranger.Candidates))
	}
	got := n.recall(`{'probe':{'bits':'%s'}}`, strings.Repeat("10110100", 8)+unknown)
	if got.Outcome != memory.Matched {
		t.Errorf("a quarter of a code gives %s", got.Outcome)
	}
}

func TestARequestsFilterReplacesTheDefaultKeyByKey(t *testing.T) {
	n := newTestNetwork(t, `{'length':8,'defaults':{'filter':{'enabled':true}}}`)
	n.addCodes(`{'id':'on','hex':'b4','metadata':{'bank':'spam','enabled':true}},
		{'id':'off','hex':'b4','metadata':{'bank':'spam','enabled':false}},
		{'id':'other','hex':'b4','metadata':{'bank':'ham','enabled':true}}`)
	for filter, want := range map[string]string{
		`null`:              "ambiguous on [on other]",
		`{'bank':'spam'}`:   "matched on [on]",
		`{'enabled':false}`: "matched off [off]",
		`{}`:                "ambiguous off [off on other]",
	} {
		got := n.recall(`{'probe':{'hex':'b4'},'filter':%s}`, strings.ReplaceAll(filter, "'", `"`))
		if got.String() != want {
			t.Errorf("%s: got %s, want %s", filter, got, want)
		}
	}
}

func TestTruncatedSaysThatMoreLieWithinTheBound(t *testing.T) {
	n := fourCodes(t, "")
	for options, want := range map[string]bool{
		`'top_k':1`:                     false,
		`'top_k':1,'max_distance':3`:    false,
		`'top_k':1,'max_distance':4`:    true,
		`'top_k':2,'max_distance':4`:    false,
		`'top_k':3,'min_correlation':0`: true,
		`'top_k':4,'min_correlation':0`: false,
	} {
		if got := n.recall(`{'probe':{'hex':'ffff0000'},` + options + `}`); got.Truncated != want {
			t.Errorf("%s: truncated is %v", options, got.Truncated)
		}
	}
}

func TestUnsignedValuesAreRefusedAsABinaryProbe(t *testing.T) {
	n := newTestNetwork(t, `{'length':4}`)
	for _, values := range []string{`0,1,1,0`, `0,255,255,0`, `0,null,0.5,0.5`, `0,12,240,255`} {
		n.post("/recall", `{'probe':{'values':[%s]}}`, values).
			wantProblem(http.StatusBadRequest, "0 could mean −1 or unknown")
	}
	n.recall(`{'probe':{'values':[0,255,-255,0]}}`)
}

func TestConfidencesOutweighTheCountOfSigns(t *testing.T) {
	n := fourCodes(t, "")
	probe := strings.Repeat("1,", 16) + strings.Repeat("-1,", 11) + "null,-0.1,-0.1,-0.1,2"
	got := n.recall(`{'probe':{'values':[%s]},'top_k':2}`, probe)
	cosine := (27 - 0.3 + 2) / math.Sqrt(31*(27+0.03+4))
	if got.String() != "matched d [d a]" || *got.Match.Distance != 3 || math.Abs(got.Match.Correlation-cosine) > 1e-12 {
		t.Errorf("got %s: %+v", got, got.Match)
	}
	// The net settles on d, the nearest code, which the bound then rules out.
	dense := n.recall(`{'probe':{'values':[%s]},'max_distance':1,'dynamics':{'model':'dense'}}`, probe)
	if dense.String() != "no_match - [a]" {
		t.Errorf("dense within one bit: got %s", dense)
	}
}

func TestANetworksDefaults(t *testing.T) {
	n := fourCodes(t, `,'defaults':{'max_distance':8,'filter':{'source':['x','y']},`+
		`'dynamics':{'model':'hopfield','threshold':'soft','gain':3}}`)
	for options, want := range map[string]string{
		``:                                 "matched a [a]",
		`,'max_distance':7`:                "no_match - []",
		`,'dynamics':{'threshold':'hard'}`: "matched a [a]",
		`,'dynamics':{'gain':0.1}`:         "spurious - [a]",
		`,'dynamics':{'model':'three_layer','gate':2},'filter':{},'max_distance':12`: "matched a [a d]",
	} {
		if got := n.recall(`{'probe':{'hex':'0f7f0380'}` + options + `}`); got.String() != want || got.State == nil {
			t.Errorf("%s: got %s with state %v, want %s", options, got, got.State, want)
		}
	}
}

func TestAnEmptyNetworkMatchesNothingUnderAnyModel(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	for _, model := range []memory.Model{memory.ThreeLayer, memory.Hopfield, memory.Projection, memory.Dense} {
		steps, got := n.trace(`{'probe':{'hex':'b4'},'dynamics':{'model':'%s'}}`, model)
		if got.String() != "no_match - []" || got.State.Hex != "b4" || steps[0].State.Hex != "b4" {
			t.Errorf("%s: got %s after %+v", model, got, steps)
		}
	}
}

func TestAssociationOfAnaloguePatterns(t *testing.T) {
	n := newTestNetwork(t, `{'length':4,'kind':'analogue'}`)
	n.addCodes(`{'id':'ramp','values':[0,1,2,3e0],'output':{'bits':'10110'}},` +
		`{'id':'flat','values':[1e300,1e300,1e300,1e300]}`)
	got := n.recall(`{'probe':{'values':[0,2,null,6]},'min_correlation':0.9,'max_false_match':1}`)
	if got.String() != "matched ramp [ramp]" || got.Match.Distance != nil || got.Match.Output.Bits != "10110" ||
		!slices.Equal(got.Match.Code.Values, []float64{0, 1, 2, 3}) || string(got.Match.Metadata) != "{}" {
		t.Errorf("got %s: %+v", got, got.Match)
	}
	_, traced := n.trace(`{'probe':{'bits':'1111'},'dynamics':{'gate':0}}`)
	if traced.String() != "matched flat [flat ramp]" || traced.State.Values[0] != 1e300 {
		t.Errorf("an exact copy: got %s, %v", traced, traced.State)
	}
	for options, phrase := range map[string]string{
		`'max_distance':1`:                "max_distance",
		`'dynamics':{'model':'hopfield'}`: "dynamics.threshold",
		`'dynamics':{'model':'dense'}`:    `code "flat"`,
	} {
		n.post("/recall/trace", `{'probe':{'bits':'1111'},`+options+`}`).wantProblem(http.StatusBadRequest, phrase)
	}
}

func TestAllWithinABoundAreListedUpToTheLimit(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.addHex(append(slices.Repeat([]string{"b4"}, limits.TopK), "b5"))
	truncates := map[string]bool{
		`'max_distance':0`:              false,
		`'max_distance':1`:              true,
		`'max_distance':1,'top_k':1000`: true,
	}
	for options, truncated := range truncates {
		got := n.recall(`{'probe':{'hex':'b4'},` + options + `}`)
		if len(got.Candidates) != limits.TopK || got.Truncated != truncated || got.Outcome != memory.Ambiguous ||
			got.Match.ID != "00000" {
			t.Errorf("%s: %d candidates, truncated %v, %s", options, len(got.Candidates), got.Truncated, got.Outcome)
		}
	}
}

func TestABadRecallNamesItsCause(t *testing.T) {
	n := fourCodes(t, "")
	for options, phrase := range map[string]string{
		`'topk':1`:                                              "topk: unknown",
		`'top_k':0`:                                             "top_k",
		`'top_k':1001`:                                          "top_k",
		`'max_false_match':2`:                                   "max_false_match",
		`'max_distance':-1`:                                     "max_distance",
		`'min_correlation':80`:                                  "min_correlation",
		`'filter':{'source':{}}`:                                "filter",
		`'dynamics':{'modle':'dense'}`:                          "dynamics.modle",
		`'dynamics':{'model':'boltzmann'}`:                      "dynamics.model",
		`'dynamics':{'threshold':'step'}`:                       "dynamics.threshold",
		`'dynamics':{'update':'parallel'}`:                      "dynamics.update",
		`'dynamics':{'gain':0}`:                                 "dynamics.gain",
		`'dynamics':{'anneal_rate':1.5}`:                        "dynamics.anneal_rate",
		`'dynamics':{'gate':-1}`:                                "dynamics.gate",
		`'dynamics':{'max_iterations':0}`:                       "dynamics.max_iterations",
		`'dynamics':{'beta':1}`:                                 "dynamics.beta: applies only",
		`'dynamics':{'threshold':'soft','start_gain':2}`:        "dynamics.start_gain: applies only",
		`'dynamics':{'model':'hopfield','gate':8}`:              "dynamics.gate: applies only",
		`'dynamics':{'model':'hopfield','gain':2}`:              "dynamics.gain: applies only",
		`'dynamics':{'model':'dense','self_connections':false}`: "dynamics.self_connections: applies only",
	} {
		n.post("/recall", `{'probe':{'hex':'ffff0000'},`+options+`}`).wantProblem(http.StatusBadRequest, phrase)
		n.post("/recall/trace", `{'probe':{'hex':'ffff0000'},`+options+`}`).wantProblem(http.StatusBadRequest, phrase)
		n.post("/recall/batch", `{'probes':[],`+options+`}`).wantProblem(http.StatusBadRequest, phrase)
		n.post("/simulations", `{`+options+`}`).wantProblem(http.StatusBadRequest, phrase)
	}
	n.post("/recall", `{}`).wantProblem(http.StatusBadRequest, "probe:")
	n.post("/recall", `{'probe':{'hex':'ff'}}`).wantProblem(http.StatusBadRequest, "probe: hex")
	n.post("/recall", `{'probe':{'values':[%s1e200]},'dynamics':{'model':'hopfield'}}`, strings.Repeat("1,", 31)).
		wantProblem(http.StatusBadRequest, "probe:", "magnitude")
	n.post("/recall/trace", `{'probe':{'hex':'ffff0000'},'include':['all']}`).
		wantProblem(http.StatusBadRequest, "include")
	n.do("POST", "/v1/networks/other/recall", `{"probe":{"hex":"ffff0000"}}`).wantProblem(http.StatusNotFound, "other")
}

func TestRecallsAreCountedAndSimulationsAreNot(t *testing.T) {
	n := fourCodes(t, "")
	n.recall(`{'probe':{'hex':'f0f0f0f0'}}`)
	n.recallAll([]string{"f0f0f0f0", "ffff0003", "0f7f0380"}, "")
	n.trace(`{'probe':{'hex':'0f0f0f0f'},'dynamics':{'model':'hopfield'}}`)
	n.post("/simulations", `{'trials':5}`).want(http.StatusOK)

	page := string(n.do("GET", "/metrics", "").want(http.StatusOK).body)
	for _, want := range []string{
		`engram_recalls_total{model="three_layer",network="n",outcome="matched"} 2`,
		`engram_recalls_total{model="three_layer",network="n",outcome="ambiguous"} 1`,
		`engram_recalls_total{model="three_layer",network="n",outcome="no_match"} 1`,
		`engram_recalls_total{model="hopfield",network="n",outcome="inverted"} 1`,
		`engram_recall_iterations_count{model="three_layer",network="n"} 2`,
		`engram_recall_duration_seconds_count{model="three_layer",network="n",operation="single"} 1`,
		`engram_recall_duration_seconds_count{model="three_layer",network="n",operation="batch"} 1`,
		`engram_recall_duration_seconds_count{model="hopfield",network="n",operation="trace"} 1`,
	} {
		if !strings.Contains(page, want+"\n") {
			t.Errorf("/metrics lacks %s", want)
		}
	}
}
