package handlers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
)

type seenGroup struct {
	Value    jsontext.Value `json:"value"`
	Probes   int            `json:"probes"`
	Distinct int            `json:"distinct"`
	Codes    int            `json:"codes"`
	Best     struct {
		seenCandidate
		Probe                 int     `json:"probe"`
		FalseMatchProbability float64 `json:"false_match_probability"`
	} `json:"best"`
}

// vote is recallAll for a vote.
func (n testNetwork) vote(hexProbes []string, options string) []seenGroup {
	n.t.Helper()
	type election struct {
		Groups []seenGroup `json:"groups"`
	}
	answer := n.post("/recall/vote", `{'probes':[{'hex':'%s'}]`+options+`}`, strings.Join(hexProbes, `"},{"hex":"`))
	return decode[election](answer.want(http.StatusOK)).Groups
}

func TestAVideosFramesElectTheirSource(t *testing.T) {
	n := newTestNetwork(t, `{'length':256}`)
	file := []byte("id,hex,video\n")
	for i, frame := range corpusHex(t, "video-original.csv") {
		file = fmt.Appendf(file, "f%d,%s,v0\n", i, frame)
	}
	for i, other := range randomHexCodes(1, 500, 256) {
		file = fmt.Appendf(file, "r%d,%s,v%d\n", i, other, 1+i/100)
	}
	n.do("PUT", testNetworkPath+"/codes", string(file), asCSV).want(http.StatusOK)
	logo, unrelated := corpusHex(t, "video-small-logo.csv"), corpusHex(t, "video-unrelated.csv")
	for _, options := range []string{`,'group_by':'video'`, `,'group_by':'video','max_distance':31`} {
		got := n.vote(logo, options)
		if len(got) != 1 || string(got[0].Value) != `"v0"` || got[0].Probes < len(logo)*9/10 || got[0].Codes < len(logo)*9/10 {
			t.Errorf("%s: the video with a logo gives %+v", options, got)
		}
		if got := n.vote(unrelated, options); len(got) != 0 {
			t.Errorf("%s: another video gives %+v", options, got)
		}
	}
}

func TestAVotesChanceCountsAllItsProbes(t *testing.T) {
	n := newTestNetwork(t, `{'length':64}`)
	codes, orientations := randomHexCodes(1, 20, 64), randomHexCodes(2, 8, 64)
	n.addHex(codes)
	orientations[5] = codes[3][:14] + orientations[5][14:]
	alone := n.recall(`{'probe':{'hex':'%s'}}`, orientations[5]).Match.FalseMatchProbability
	got := n.vote(orientations, ``)
	if len(got) != 1 || string(got[0].Value) != `"00003"` || got[0].Best.Probe != 5 || math.Abs(got[0].Best.FalseMatchProbability/alone-8) > 1e-9 {
		t.Errorf("got %+v, where the chance of one probe is %v", got, alone)
	}
	if got := n.vote(orientations, fmt.Sprintf(`,'max_false_match':%v`, 7*alone)); len(got) != 0 {
		t.Errorf("under seven times that chance: %+v", got)
	}
	n.post("/recall/vote", `{'probes':[],'dynamics':{}}`).wantProblem(http.StatusBadRequest, "dynamics")
	if got := n.post("/recall/vote", `{'probes':[]}`).want(http.StatusOK); string(got.body) != `{"groups":[]}`+"\n" {
		t.Errorf("no probes: %s", got.body)
	}
}

func TestACodeIsFoundAtAnUnknownPhase(t *testing.T) {
	const length = 1023
	rng := rand.New(rand.NewPCG(1, 1))
	random := func() []byte {
		bits := make([]byte, length)
		for i := range bits {
			bits[i] = '0' + byte(rng.IntN(2))
		}
		return bits
	}
	n, codes := newTestNetwork(t, `{'length':1023}`), make([][]byte, 32)
	for i := range codes {
		codes[i] = random()
		n.addCodes(`{'id':'%d','bits':'%s'}`, i, codes[i])
	}
	for i, code := range codes {
		shift := rng.IntN(length) - length/2
		cut := (length - shift) % length
		probe := slices.Concat(code[cut:], code[:cut])
		for _, position := range rng.Perm(length)[:length*35/100] {
			probe[position] ^= 1
		}
		got := n.recall(`{'probe':{'bits':'%s'},'max_shift':512}`, probe)
		if got.Match == nil || got.Match.ID != fmt.Sprint(i) || *got.Match.Shift != shift || len(got.Candidates) != 3 {
			t.Errorf("code %d at %d: got %s, %+v", i, shift, got, got.Match)
		}
		if got := n.recall(`{'probe':{'bits':'%s'},'max_shift':512,'max_false_match':0.001}`, random()); got.Reason != memory.Chance {
			t.Errorf("noise: got %s", got)
		}
	}
}

func TestAStoredCodeAsTheProbe(t *testing.T) {
	n := fourCodes(t, "")
	for request, want := range map[string]string{
		`{'id':'a'}`:                         "matched d [d b c]",
		`{'id':'a'},'max_distance':3`:        "no_match - []",
		`{'id':'a'},'top_k':1,'max_shift':1`: "matched d [d]",
		`{'id':'a'},'filter':{'source':'y'}`: "no_match - [b]",
	} {
		if got := n.recall(`{'probe':` + request + `}`); got.String() != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
	if got := n.recall(`{'probe':{'id':'a'},'filter':{'source':'x'}}`); got.Reason != memory.Empty {
		t.Errorf("with no other code: %s for the reason %q", got, got.Reason)
	}
	n.post("/recall/batch", `{'probes':[{'id':'a'},{'id':'zz'}]}`).wantProblem(http.StatusNotFound, "probes[1]", `"zz"`)
	n.post("/recall", `{'probe':{'id':'a','hex':'ffff0000'}}`).wantProblem(http.StatusBadRequest, "only one")
	n.post("/recall", `{'probe':{'id':'a'},'dynamics':{'model':'dense'}}`).wantProblem(http.StatusBadRequest, "three_layer")
}

func TestAStoredCodeAsTheProbeNeedsTheFullKey(t *testing.T) {
	const asOwner, asReader = "Authorization: Bearer owner-secret", "Authorization: Bearer reader-secret"
	s := newTestServer(t, withKeys)
	s.do("PUT", testNetworkPath, `{"length":8}`, asOwner).want(http.StatusCreated)
	s.do("PUT", testNetworkPath+"/codes", "a,b4\n", asCSV, asOwner).want(http.StatusOK)
	for path, body := range map[string]string{
		"/recall":       `{"probe":{"id":"a"}}`,
		"/recall/trace": `{"probe":{"id":"a"}}`,
		"/recall/batch": `{"probes":[{"id":"a"}]}`,
		"/recall/vote":  `{"probes":[{"id":"a"}]}`,
	} {
		s.do("POST", testNetworkPath+path, body, asOwner).want(http.StatusOK)
		s.do("POST", testNetworkPath+path, body, asReader).wantProblem(http.StatusForbidden)
		s.do("POST", testNetworkPath+path, strings.Replace(body, `"a"`, `"absent"`, 1), asReader).wantProblem(http.StatusForbidden)
	}
}
