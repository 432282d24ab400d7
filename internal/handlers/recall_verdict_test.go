package handlers

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/testenv/strangers"
)

// seenVerdict is what a result says of its chance and its group.
type seenVerdict struct {
	Outcome memory.Outcome `json:"outcome"`
	Match   struct {
		Group  jsontext.Value `json:"group"`
		Chance float64        `json:"false_match_probability"`
	} `json:"match"`
	Candidates []struct {
		Chance *float64 `json:"false_match_probability"`
	} `json:"candidates"`
}

func (n testNetwork) verdict(format string, args ...any) seenVerdict {
	n.t.Helper()
	return decode[seenVerdict](n.post("/recall", format, args...).want(http.StatusOK))
}

func TestANoMatchForChanceGivesTheLimitThatWouldPass(t *testing.T) {
	n := fourCodes(t, "")
	got := n.verdict(`{'probe':{'hex':'0f7f0380'}}`)
	if got.Outcome != memory.NoMatch || got.Candidates[0].Chance == nil || got.Candidates[1].Chance != nil {
		t.Fatalf("got %+v", got)
	}
	chance := *got.Candidates[0].Chance
	got = n.verdict(`{'probe':{'hex':'0f7f0380'},'max_false_match':%v}`, chance)
	if got.Outcome != memory.Matched || got.Match.Chance != chance || got.Candidates[0].Chance != nil {
		t.Errorf("at a limit of %v: %+v", chance, got)
	}
	if got := n.verdict(`{'probe':{'hex':'0000ffff'}}`); *got.Candidates[0].Chance != 1 {
		t.Errorf("a probe like no code has a chance of %v", *got.Candidates[0].Chance)
	}
}

func TestWhatCodesBothLackIsNoEvidence(t *testing.T) {
	n := newTestNetwork(t, `{'length':256}`)
	n.addHex([]string{fmt.Sprintf("%064x", 0xff)})
	if got := n.verdict(`{'probe':{'hex':'%064x'}}`, 0xff00); got.Outcome != memory.NoMatch {
		t.Errorf("a probe with no bit in common gives %+v", got)
	}
	n.addHex(append(randomHexCodes(1, 100, 256), fmt.Sprintf("%064x", 0)))
	if got := n.verdict(`{'probe':{'hex':'%064x'}}`, 0); got.Outcome != memory.Matched || got.Match.Chance != 1 {
		t.Errorf("an exact copy of a blank gives %+v", got)
	}
}

func TestGroupByMatchesNewPicturesOfKnownPeople(t *testing.T) {
	set := strangers.People(rand.New(rand.NewPCG(1, 1)), 100, 2)
	n := newTestNetwork(t, `{'length':512,'kind':'analogue','defaults':{'group_by':'person'}}`)
	var codes []string
	for i, values := range set.Stored {
		codes = append(codes, requote(`{'id':'%d','values':%s,'metadata':{'person':%d}}`, i, toJSON(t, values), set.Groups[i]))
	}
	n.addCodes("%s", strings.Join(codes, ","))
	for i := range 10 {
		got := n.verdict(`{'probe':{'values':%s}}`, toJSON(t, set.Copies[i]))
		if got.Outcome != memory.Matched || string(got.Match.Group) != fmt.Sprint(set.CopyGroups[i]) {
			t.Errorf("person %d gives %+v", i, got)
		}
		got = n.verdict(`{'probe':{'values':%s},'group_by':''}`, toJSON(t, set.Copies[i]))
		if got.Outcome != memory.NoMatch {
			t.Errorf("without groups, person %d gives %+v", i, got)
		}
		if got := n.verdict(`{'probe':{'values':%s}}`, toJSON(t, set.Strangers[i])); got.Outcome != memory.NoMatch {
			t.Errorf("an unknown person gives %+v", got)
		}
	}
}

func TestCodesOfOneGroupThatTieAreNotAmbiguous(t *testing.T) {
	n := newTestNetwork(t, `{'length':64}`)
	codes := randomHexCodes(1, 4, 64)
	for i := range 9 {
		n.addCodes(`{'id':'a%d','hex':'%s','metadata':{'g':['x','y']}},{'id':'b%[1]d','hex':'%[3]s','metadata':{'g':%d}}`,
			i, codes[0], codes[1], i/8)
	}
	n.addCodes(`{'id':'c1','hex':'%s'},{'id':'c2','hex':'%[1]s'},{'id':'d','hex':'%s'}`, codes[2], codes[3])
	for i, want := range []string{`matched "x"`, `ambiguous 0`, `ambiguous null`, `matched null`} {
		for _, topK := range []int{1, 3, 20} {
			got := n.verdict(`{'probe':{'hex':'%s'},'group_by':'g','top_k':%d}`, codes[i], topK)
			if got := fmt.Sprintf("%s %s", got.Outcome, got.Match.Group); got != want {
				t.Errorf("code %d among the top %d: got %s, want %s", i, topK, got, want)
			}
		}
	}
	if got := n.verdict(`{'probe':{'hex':'%s'}}`, codes[0]); got.Outcome != memory.Ambiguous || got.Match.Group != nil {
		t.Errorf("without group_by: %+v", got)
	}
}

func TestIdenticalProbesCountOnceInAVotesRanking(t *testing.T) {
	n := newTestNetwork(t, `{'length':256}`)
	frames, black := randomHexCodes(1, 30, 256), strings.Repeat("0", 64)
	for i, frame := range frames {
		n.addCodes(`{'id':'s%d','hex':'%s','metadata':{'video':'source'}}`, i, frame)
	}
	n.addCodes(`{'id':'black','hex':'%s','metadata':{'video':'other'}}`, black)
	var got []string
	for _, g := range n.vote(slices.Concat(slices.Repeat([]string{black}, 50), frames), `,'group_by':'video'`) {
		got = append(got, fmt.Sprint(g.Value, g.Distinct, g.Probes, g.Best.FalseMatchProbability == 1))
	}
	if want := []string{`"source" 30 30 false`, `"other" 1 50 true`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
