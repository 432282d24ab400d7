package handlers

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

// fingerprints has a code that shares two of its six bits with 0x0003, and one that shares none but is nearer.
func fingerprints(t *testing.T) testNetwork {
	n := newTestNetwork(t, `{'length':16,'measure':'tanimoto'}`)
	n.addCodes(`{'id':'large','hex':'003f','metadata':{'k':1}},{'id':'tiny','hex':'8000','metadata':{'k':2}},{'id':'larger','hex':'00ff','metadata':{'k':2}}`)
	return n
}

type similar struct {
	ID         string  `json:"id"`
	Similarity float64 `json:"similarity"`
}

func TestATanimotoNetworkRanksBySimilarity(t *testing.T) {
	n := fingerprints(t)
	for options, want := range map[string][]similar{
		``:                       {{"large", 2.0 / 6}, {"larger", 0.25}, {"tiny", 0}},
		`,'top_k':1`:             {{"large", 2.0 / 6}},
		`,'min_similarity':0.25`: {{"large", 2.0 / 6}, {"larger", 0.25}},
		`,'max_distance':3`:      {{"tiny", 0}},
		`,'filter':{'k':2}`:      {{"larger", 0.25}, {"tiny", 0}},
		`,'max_shift':1`:         {{"tiny", 0.5}, {"large", 2.0 / 6}, {"larger", 0.25}},
	} {
		type result struct {
			Candidates []similar `json:"candidates"`
		}
		alone := decode[result](n.post("/recall", `{'probe':{'hex':'0003'}%s}`, requote(options)).want(http.StatusOK))
		batch := decode[map[string][]result](n.post("/recall/batch", `{'probes':[{'hex':'0003'}]%s}`, requote(options)).want(http.StatusOK))
		if !slices.Equal(alone.Candidates, want) || !slices.Equal(batch["results"][0].Candidates, want) {
			t.Errorf("%s: got %v alone and %v in a batch, want %v", options, alone, batch, want)
		}
	}
}

func TestTanimotoInPairsVotesAndDefaults(t *testing.T) {
	n := fingerprints(t)
	n.do("PATCH", testNetworkPath, `{"defaults":{"min_similarity":0.7}}`).want(http.StatusOK)
	for route, want := range map[[2]string]string{
		{"/pairs", `{}`}:                                `'a':'large','b':'larger','similarity':0.75`,
		{"/pairs", `{'clusters':true}`}:                 `'ids':['large','larger']`,
		{"/recall", `{'probe':{'hex':'007f'}}`}:         `'match':{'id':'larger','similarity':0.875`,
		{"/recall/vote", `{'probes':[{'hex':'001f'}]}`}: `'best':{'id':'large','similarity':0.8333`,
	} {
		if got := n.post(route[0], route[1]).want(http.StatusOK).body; !strings.Contains(string(got), requote(want)) {
			t.Errorf("%s: got %s, want %s in it", route, got, want)
		}
	}
	shown := n.do("GET", testNetworkPath, "").want(http.StatusOK)
	n.do("PUT", "/v1/networks/copy", string(shown.body)).want(http.StatusCreated)
	if copied := n.do("GET", "/v1/networks/copy", "").body; !strings.Contains(string(copied), `"measure":"tanimoto"`) {
		t.Errorf("the copy is %s", copied)
	}
}

func TestWhatATanimotoNetworkRefuses(t *testing.T) {
	n := fingerprints(t)
	n.post("/recall", `{'probe':{'hex':'0003'},'min_correlation':0.5}`).wantProblem(http.StatusBadRequest, "use min_similarity")
	n.post("/recall", `{'probe':{'hex':'0003'},'dynamics':{'model':'hopfield'}}`).wantProblem(http.StatusBadRequest, "only three_layer")
	n.post("/recall", `{'probe':{'values':[1,2%s]}}`, strings.Repeat(",-1", 14)).wantProblem(http.StatusBadRequest, "no confidences")
	n.post("/simulations", `{'noise':'gaussian'}`).wantProblem(http.StatusBadRequest, "confidences")
	n.do("GET", testNetworkPath+"/analysis", "").wantProblem(http.StatusBadRequest, "tanimoto")
	n.do("PUT", testNetworkPath, `{"measure":"correlation"}`).wantProblem(http.StatusConflict, "measure tanimoto")
	n.do("PUT", "/v1/networks/m", `{"length":8,"kind":"analogue","measure":"tanimoto"}`).wantProblem(http.StatusBadRequest, `["correlation"]`)
	n.do("PUT", "/v1/networks/m", `{"length":8,"measure":"dice"}`).wantProblem(http.StatusBadRequest, `["correlation" "tanimoto"]`)
	fourCodes(t, "").post("/recall", `{'probe':{'hex':'ffff0000'},'min_similarity':0.5}`).wantProblem(http.StatusBadRequest, "use min_correlation")
}
