package handlers

import (
	"cmp"
	"fmt"
	"math/bits"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/testenv"
)

func TestABatchIsItsRecallsInOrder(t *testing.T) {
	n := newTestNetwork(t, `{'length':64}`)
	codes := randomHexCodes(1, 6, 64)
	n.addHex(codes)
	probes := randomHexCodes(2, 1100, 64) // more than one group
	for i := range probes {
		probes[i] = codes[i%6][:i%16] + probes[i][i%16:]
	}
	optionSets := []string{``, `,'max_distance':24`, `,'dynamics':{'model':'hopfield','self_connections':false}`}
	for _, options := range optionSets {
		results := n.recallAll(probes, options)
		for i := 0; i < len(probes); i += 37 {
			want := n.recall(`{'probe':{'hex':'%s'}`+options+`}`, probes[i])
			if len(results) != len(probes) || !reflect.DeepEqual(results[i], want) {
				t.Fatalf("%s: result %d of %d is %s, want %s", options, i, len(results), results[i], want)
			}
		}
	}
	if got := n.post("/recall/batch", `{'probes':[]}`).want(http.StatusOK); string(got.body) != `{"results":[]}`+"\n" {
		t.Errorf("an empty batch: %s", got.body)
	}
}

func TestABadBatchNamesItsProbe(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	for body, phrase := range map[string]string{
		`{}`:                                     "probes: is missing",
		`{'probes':{'hex':'b4'}}`:                "probes: must be an array",
		`{'probes':['b4']}`:                      "probes[0]: must be an object",
		`{'probes':[{'hex':'b4'},{'hex':'b'}]}`:  "probes[1]: hex",
		`{'probes':[{'hex':'b4'},{'hexx':'b'}]}`: "probes[1].hexx: unknown",
		`{'probes':[{'hex':'b4'},null]}`:         "probes[1]: needs exactly one",
		`{'probes':[{'hex':'b4'},`:               "cut short",
	} {
		n.post("/recall/batch", body).wantProblem(http.StatusBadRequest, phrase)
	}
}

func TestWhatIsTooBigIsRefused(t *testing.T) {
	n := newTestNetwork(t, `{'length':16}`, func(s *setup) { s.Memory = ram.NewAccount(4 << 20) })
	n.addHex(randomHexCodes(1, limits.ProjectionCodes+1, 16))
	batch := func(probes int, options string) reply {
		return n.post("/recall/batch", `{'probes':[%s{'hex':'beef'}]`+options+`}`,
			strings.Repeat(`{"hex":"beef"},`, probes-1))
	}
	batch(limits.BatchProbes+1, ``).wantProblem(http.StatusRequestEntityTooLarge, "probes", "10000")
	batch(limits.BatchProbes, `,'top_k':1000`).wantProblem(http.StatusRequestEntityTooLarge, "answer", "top_k")
	batch(100, `,'max_distance':16`).wantProblem(http.StatusRequestEntityTooLarge, "memory")
	batch(1, `,'dynamics':{'model':'projection'}`).wantProblem(http.StatusBadRequest, "projection", "4096")
	batch(1, `,'dynamics':{'gate':0}`).wantProblem(http.StatusBadRequest, "dynamics.gate", "2048")
	batch(limits.BatchProbes, `,'dynamics':{'gate':2048}`).
		wantProblem(http.StatusRequestEntityTooLarge, "probes", "at most")
	for range 3 { // so each has given its memory back
		batch(20, `,'max_distance':16`).want(http.StatusOK)
	}
}

// corpusHex returns the last column of a file in the public corpora.
func corpusHex(t *testing.T, name string) (codes []string) {
	t.Helper()
	text, err := os.ReadFile(testenv.Data(t, "codes/"+name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.FieldsSeq(string(text)) {
		codes = append(codes, line[strings.LastIndex(line, ",")+1:])
	}
	return codes
}

// bruteForce returns the best three as id:distance, and whether the first two tie.
func bruteForce(codes []string, probe string) (best []string, tied bool) {
	distances, order := make([]int, len(codes)), make([]int, len(codes))
	for i, code := range codes {
		order[i] = i
		for d := 0; d < len(code); d += 16 {
			a, _ := strconv.ParseUint(code[d:min(d+16, len(code))], 16, 64)
			b, _ := strconv.ParseUint(probe[d:min(d+16, len(code))], 16, 64)
			distances[i] += bits.OnesCount64(a ^ b)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(distances[a]-distances[b], a-b) })
	for _, i := range order[:3] {
		best = append(best, fmt.Sprintf("%05d:%d", i, distances[i]))
	}
	return best, distances[order[0]] == distances[order[1]]
}

func TestRealCodesGiveTheSameCandidatesAsBruteForce(t *testing.T) {
	for _, c := range []struct {
		codes, probes string
		allPass       bool
	}{
		{"tag36h11.hex", "tag36h11.hex", true},
		{"font8x8.csv", "font8x8.csv", true},
		{"pdq-haystack.hex", "pdq-needles.hex", true},
		{"video-original.csv", "video-small-logo.csv", true},
		{"video-original.csv", "video-unrelated.csv", false},
	} {
		codes, probes := corpusHex(t, c.codes), corpusHex(t, c.probes)
		n := newTestNetwork(t, fmt.Sprintf(`{'length':%d}`, 4*len(codes[0])))
		n.addHex(codes)
		missed := 0
		for i, result := range n.recallAll(probes, "") {
			want, tied := bruteForce(codes, probes[i])
			var got []string
			for _, candidate := range result.Candidates {
				got = append(got, fmt.Sprintf("%s:%d", candidate.ID, *candidate.Distance))
			}
			outcome := map[bool]memory.Outcome{false: memory.Matched, true: memory.Ambiguous}[tied]
			if result.Outcome == memory.NoMatch && missed < len(probes)/100 && slices.Equal(got, want) {
				missed++ // The logo changes some frames by a sixth of their bits.
				continue
			}
			if !slices.Equal(got, want) ||
				c.allPass && (result.Outcome != outcome || result.Match.ID != result.Candidates[0].ID) {
				t.Fatalf("%s, probe %d: got %s %v, want %s %v", c.probes, i, result.Outcome, got, outcome, want)
			}
		}
	}
}

func TestEveryGlyphRecallsItself(t *testing.T) {
	glyphs := corpusHex(t, "font8x8.csv")
	n := newTestNetwork(t, `{'length':64}`)
	n.addHex(glyphs)
	for _, options := range []string{``, `,'dynamics':{'model':'dense'}`, `,'dynamics':{'model':'projection'}`} {
		for i, result := range n.recallAll(glyphs, options) {
			if len(glyphs) != 94 || result.Outcome != memory.Matched || result.Match.Code.Hex != glyphs[i] {
				t.Errorf("%s: glyph %d of %d: %s", options, i, len(glyphs), result)
			}
		}
	}
}
