package handlers

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// seenResult is a result as a client reads it.
type seenResult struct {
	Type       string            `json:"type"`
	Outcome    memory.Outcome    `json:"outcome"`
	Reason     memory.Reason     `json:"reason"`
	Iterations int               `json:"iterations"`
	Period     int               `json:"period"`
	SettledOn  string            `json:"settled_on"`
	Match      *seenMatch        `json:"match"`
	Candidates []seenCandidate   `json:"candidates"`
	Truncated  bool              `json:"truncated"`
	State      *pattern.Spelling `json:"state"`
}

type seenCandidate struct {
	ID          string         `json:"id"`
	Correlation float64        `json:"correlation"`
	Distance    *int           `json:"distance"`
	Shift       *int           `json:"shift"`
	Metadata    jsontext.Value `json:"metadata"`
}

type seenMatch struct {
	seenCandidate
	FalseMatchProbability float64           `json:"false_match_probability"`
	Code                  pattern.Spelling  `json:"code"`
	Output                *pattern.Spelling `json:"output"`
}

// String gives the outcome, the match and the candidates, as in "matched a [a b]".
func (r seenResult) String() string {
	ids, match := []string{}, "-"
	for _, candidate := range r.Candidates {
		ids = append(ids, candidate.ID)
	}
	if r.Match != nil {
		match = r.Match.ID
	}
	return fmt.Sprintf("%s %s %v", r.Outcome, match, ids)
}

// testNetwork is a network on a server of its own. Its methods take JSON as a
// format in which ' stands for ".
type testNetwork struct{ *testServer }

const testNetworkPath = "/v1/networks/n"

func requote(format string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(format, "'", `"`), args...)
}

func newTestNetwork(t *testing.T, settings string, changes ...func(*setup)) testNetwork {
	t.Helper()
	n := testNetwork{newTestServer(t, changes...)}
	n.do("PUT", testNetworkPath, strings.ReplaceAll(settings, "'", `"`)).want(http.StatusCreated)
	return n
}

func (n testNetwork) post(path, format string, args ...any) reply {
	n.t.Helper()
	return n.do("POST", testNetworkPath+path, requote(format, args...))
}

func (n testNetwork) addCodes(format string, args ...any) {
	n.t.Helper()
	n.post("/codes", `{'codes':[`+format+`]}`, args...).want(http.StatusOK)
}

// addHex stores codes whose ids are their numbers, written with five digits.
func (n testNetwork) addHex(codes []string) {
	n.t.Helper()
	file := []byte("id,hex\n")
	for i, code := range codes {
		file = fmt.Appendf(file, "%05d,%s\n", i, code)
	}
	n.do("POST", testNetworkPath+"/codes", string(file), "Content-Type: text/csv").want(http.StatusOK)
}

func (n testNetwork) codebook(length, count int) (codes []string) {
	n.t.Helper()
	made := n.do("POST", "/v1/codebooks", requote(`{'length':%d,'count':%d}`, length, count)).want(http.StatusOK)
	for _, code := range decode[codebookView](made).Codes {
		codes = append(codes, code.Hex)
	}
	return codes
}

func (n testNetwork) recall(format string, args ...any) seenResult {
	n.t.Helper()
	return decode[seenResult](n.post("/recall", format, args...).want(http.StatusOK))
}

// recallAll sends a batch. Each option has a comma before it.
func (n testNetwork) recallAll(hexProbes []string, options string) []seenResult {
	n.t.Helper()
	type batch struct {
		Results []seenResult `json:"results"`
	}
	answer := n.post("/recall/batch", `{'probes':[{'hex':'%s'}]`+options+`}`, strings.Join(hexProbes, `"},{"hex":"`))
	return decode[batch](answer.want(http.StatusOK)).Results
}

func (n testNetwork) trace(format string, args ...any) ([]iterationLine, seenResult) {
	n.t.Helper()
	answer := n.post("/recall/trace", format, args...).want(http.StatusOK)
	lines := decodeLines[jsontext.Value](answer)
	steps, result := make([]iterationLine, len(lines)-1), seenResult{}
	for i := range steps {
		err := json.Unmarshal(lines[i], &steps[i])
		if err != nil || steps[i].Type != "iteration" || steps[i].Iteration != i {
			n.t.Fatalf("line %d: %v: %.300s", i, err, lines[i])
		}
	}
	err := json.Unmarshal(lines[len(steps)], &result)
	if err != nil || result.Type != "result" || result.Iterations != len(steps)-1 {
		n.t.Fatalf("after %d iteration lines: %v: %.300s", len(steps), err, lines[len(steps)])
	}
	return steps, result
}

func randomHexCodes(seed uint64, count, length int) []string {
	rng, codes := rand.New(rand.NewPCG(seed, seed)), make([]string, count)
	for i := range codes {
		digits := make([]byte, length/4)
		for d := range digits {
			digits[d] = "0123456789abcdef"[rng.IntN(16)]
		}
		codes[i] = string(digits)
	}
	return codes
}
