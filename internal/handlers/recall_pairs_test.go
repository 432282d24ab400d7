package handlers

import (
	"net/http"
	"strings"
	"testing"
)

func TestPairsAndClusters(t *testing.T) {
	n := fourCodes(t, `,'defaults':{'max_distance':4}`)
	n.addCodes(`{'id':'e','hex':'ffff00ff'}`)
	const ad, de = `{'type':'pair','a':'a','b':'d','correlation':0.75,'distance':4}`, `{'type':'pair','a':'d','b':'e','correlation':0.75,'distance':4}`
	for body, lines := range map[string][]string{
		`{}`:                                    {ad, de, `{'type':'end','pairs':2}`},
		`{'filter':{'source':{'exists':true}}}`: {ad, `{'type':'end','pairs':1}`},
		`{'min_correlation':0.8}`:               {`{'type':'end','pairs':0}`},
		`{'clusters':true}`:                     {`{'type':'cluster','ids':['a','d']}`, `{'type':'end','clusters':1}`},
	} {
		if got, want := n.post("/pairs", body).want(http.StatusOK).body, strings.ReplaceAll(strings.Join(lines, "\n"), "'", `"`)+"\n"; string(got) != want {
			t.Errorf("%s: got\n%swant\n%s", body, got, want)
		}
	}
	events := n.do("POST", testNetworkPath+"/pairs", `{}`, "Accept: "+mediaSSE).want(http.StatusOK)
	if want := requote("data: " + ad + "\n\ndata: " + de + "\n\ndata: {'type':'end','pairs':2}\n\n"); string(events.body) != want {
		t.Errorf("as events: %s", events.body)
	}
	analogue := newTestNetwork(t, `{'length':2,'kind':'analogue'}`)
	analogue.post("/pairs", `{}`).wantProblem(http.StatusBadRequest, "min_correlation")
	analogue.post("/pairs", `{'max_distance':1}`).wantProblem(http.StatusBadRequest, "binary networks")
	analogue.post("/pairs", `{'min_correlation':0.9}`).want(http.StatusOK)
}

func TestPairsFollowADefaultMaxShift(t *testing.T) {
	n := newTestNetwork(t, `{'length':32,'defaults':{'max_distance':1,'max_shift':4}}`)
	n.addCodes(`{'id':'a','hex':'1234abcd'},{'id':'b','hex':'d1234abc'},{'id':'c','hex':'00ff00ff'}`)
	for body, want := range map[string]string{
		`{}`:                `{'type':'pair','a':'a','b':'b','correlation':1,'distance':0,'shift':-4}` + "\n" + `{'type':'end','pairs':1}`,
		`{'clusters':true}`: `{'type':'cluster','ids':['a','b']}` + "\n" + `{'type':'end','clusters':1}`,
		`{'max_shift':0}`:   `{'type':'end','pairs':0}`,
	} {
		if got := n.post("/pairs", body).want(http.StatusOK).body; string(got) != requote(want+"\n") {
			t.Errorf("%s: got\n%swant\n%s", body, got, want)
		}
	}
}
