package handlers

import (
	"bufio"
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/internal/engine/memory"
)

func TestEachBehaviourOfTheHopfieldNetHasItsOutcome(t *testing.T) {
	for _, c := range []struct {
		codes           []string
		probe, dynamics string
		want, state     string
	}{
		{[]string{"ff00", "f0f0", "cccc"}, "7f00", ``, "matched", "ff00"},
		{[]string{"ff00", "f0f0", "cccc"}, "00ff", ``, "inverted 00000", "00ff"},
		{[]string{"ff00", "f0f0", "cccc"}, "fcc0", ``, "spurious", "fcc0"},
		{[]string{"ff00", "f0f0", "cccc"}, "7f00", `,'max_iterations':1`, "max_iterations", "ff00"},
		{[]string{"ff00", "ff01", "ff02"}, "ff01", ``, "other_code 00000", "ff00"},
		{[]string{"ff00", "ff00"}, "7f00", ``, "ambiguous", "ff00"},
		{[]string{"ff00"}, "f0f0", `,'self_connections':false`, "oscillating", "f0f0"},
		{[]string{"ff00"}, "f0f0", ``, "spurious", "f0f0"}, // every input is 0
	} {
		n := newTestNetwork(t, `{'length':16}`)
		n.addHex(c.codes)
		_, got := n.trace(`{'probe':{'hex':'%s'},'dynamics':{'model':'hopfield'`+c.dynamics+`}}`, c.probe)
		hasMatch := got.Outcome == memory.Matched || got.Outcome == memory.Ambiguous
		if strings.TrimSpace(string(got.Outcome)+" "+got.SettledOn) != c.want || got.State.Hex != c.state ||
			(got.Period == 2) != (got.Outcome == memory.Oscillating) || (got.Match != nil) != hasMatch {
			t.Errorf("%+v: got %s on %q, state %s, period %d", c, got, got.SettledOn, got.State.Hex, got.Period)
		}
	}
}

func TestOnlyTheCallersRuleRejectsWhatAnotherModelRecalls(t *testing.T) {
	n := newTestNetwork(t, `{'length':16}`)
	n.addHex([]string{"ff00"})
	for _, model := range []memory.Model{memory.Hopfield, memory.Projection, memory.Dense} {
		for rule, want := range map[string]memory.Outcome{
			``: memory.Matched, `,'max_false_match':0.01`: memory.NoMatch,
			`,'max_distance':6`: memory.Matched, `,'max_distance':5`: memory.NoMatch,
		} {
			got := n.recall(`{'probe':{'hex':'0300'},'dynamics':{'model':'%s'}`+rule+`}`, model)
			if got.Outcome != want || got.Iterations == 0 || got.State.Hex != "ff00" {
				t.Errorf("%s%s: got %s after %d iterations, want %s", model, rule, got, got.Iterations, want)
			}
		}
	}
}

func TestAModelSeesEachWriteAndFilter(t *testing.T) {
	n := newTestNetwork(t, `{'length':16}`)
	for _, model := range []memory.Model{memory.Hopfield, memory.Projection} {
		for _, hex := range []string{"ff00", "ff01"} {
			n.addCodes(`{'id':'a','hex':'%s','metadata':{'set':1}},{'id':'b','hex':'0ff0','metadata':{'set':2}}`, hex)
			for set, want := range []string{hex, "0ff0"} {
				got := n.recall(`{'probe':{'hex':'ffe0'},'filter':{'set':%d},'dynamics':{'model':'%s'}}`, set+1, model)
				if got.State.Hex != want {
					t.Errorf("%s on set %d: state %s, want %s", model, set+1, got.State.Hex, want)
				}
			}
		}
	}
}

func TestATracesWholeLine(t *testing.T) {
	n := newTestNetwork(t, `{'length':4}`)
	n.addCodes(`{'id':'a','hex':'c'}`)
	body := requote(`{'probe':{'bits':'1?00'},'dynamics':{'model':'hopfield'},'include':['sum','spectrum']}`)
	got := n.do("POST", testNetworkPath+"/recall/trace", body, "Accept: text/event-stream").want(http.StatusOK)
	events := strings.Split(string(got.body), "\n\n")
	want := []string{
		requote(`data: {'type':'iteration','iteration':0,'state':{'values':[1,0,-1,-1]},'gain':null,'flips':0,'energy':-3,'io_correlation':0.5625,` +
			`'overlaps':[{'id':'a','overlap':0.75}],'sum':[0.75,0.75,-0.75,-0.75],'spectrum':[{'id':'a','overlap':0.75}]}`),
		requote(`data: {'type':'iteration','iteration':1,'state':{'hex':'c'},'gain':null,'flips':1,'energy':-6,'io_correlation':1,` +
			`'overlaps':[{'id':'a','overlap':1}],'sum':[1,1,-1,-1],'spectrum':[{'id':'a','overlap':1}]}`),
	}
	if len(events) != 5 || !slices.Equal(events[:2], want) || !strings.HasPrefix(events[3], `data: {"type":"result","outcome":"matched"`) {
		t.Errorf("got %s", got.body)
	}
}

func TestATraceStreamsAndStopsWithItsClient(t *testing.T) {
	n := newTestNetwork(t, `{'length':1024}`)
	codes := randomHexCodes(1, 2000, 1024)
	n.addHex(codes)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	// The gain never arrives, so this would go on for minutes.
	body := requote(`{'probe':{'hex':'%s'},'dynamics':{'model':'hopfield','threshold':'annealed','update':'asynchronous',`+
		`'anneal_rate':1e-9,'max_iterations':100000}}`, codes[0])
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.url+testNetworkPath+"/recall/trace", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if line, err := bufio.NewReader(response.Body).ReadString('\n'); err != nil || !strings.Contains(line, `"iteration":0`) {
		t.Fatalf("the first line: %.100s, %v", line, err)
	}
	for hangUp(); n.inFlight.Load() > 0; {
		time.Sleep(time.Millisecond)
	}
	if page := n.do("GET", "/metrics", "").body; strings.Contains(string(page), "engram_recalls_total{") {
		t.Error("the recall ran to its end")
	}
}
