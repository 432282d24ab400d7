package handlers

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/engram/engram/internal/ram"
)

type namedResults struct {
	Results []struct {
		Name       string `json:"name"`
		Candidates []struct {
			ID string `json:"id"`
		} `json:"candidates"`
	} `json:"results"`
}

func TestABatchReadsTheFilesThatAnUploadDoes(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.do("PUT", testNetworkPath+"/codes", "id,hex,k\na,b4,1\nb,0f,1\nc,b5,2\n", asCSV).want(http.StatusOK)
	path := testNetworkPath + "/recall/batch?options=" + url.QueryEscape(`{"top_k":1,"filter":{"k":1}}`)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, "x,b5\ny,0e\n")
	if err := zipper.Close(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		query, file, want string
		headers           []string
	}{
		{"", "b5\n0e", "[{ [{a}]} { [{b}]}]", []string{"Content-Type: text/plain"}},
		{"", "id;hash;note\nx;b5;1\ny;0e;\n", "[{x [{a}]} {y [{b}]}]", []string{asCSV}},
		{"", "x,1,0,1,1,0,1,NA,1\n", "[{x [{a}]}]", []string{asCSV}},
		{"&spelling=integer", "x,181\n", "[{x [{a}]}]", []string{asCSV}},
		{"", zipped.String(), "[{x [{a}]} {y [{b}]}]", []string{asCSV, "Content-Encoding: gzip"}},
		{"", packedArray(0xb5, 0x0e), "[{0 [{a}]} {1 [{b}]}]", []string{asNPY}},
		{"", `{"id":"x","hex":"0e","metadata":{}}` + "\n" + `{"id":"c"}`, "[{x [{b}]} {c [{a}]}]", []string{"Content-Type: " + mediaNDJSON}},
	} {
		answer := decode[namedResults](n.do("POST", path+c.query, c.file, c.headers...).want(http.StatusOK))
		if got := fmt.Sprint(answer.Results); got != c.want {
			t.Errorf("%q: got %s, want %s", c.file, got, c.want)
		}
	}
}

func TestAFileAndJSONGiveTheSameAnswer(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.addCodes(`{'id':'a','hex':'b4'},{'id':'b','hex':'0f'}`)
	for route, body := range map[string]string{
		"/recall":       `{"probe":{"bits":"1011?101"},"max_distance":2}`,
		"/recall/trace": `{"probe":{"bits":"1011?101"},"max_distance":2}`,
		"/recall/batch": `{"probes":[{"bits":"1011?101"}],"max_distance":2}`,
		"/recall/vote":  `{"probes":[{"bits":"1011?101"}],"max_distance":2}`,
	} {
		const asText = "Content-Type: text/plain;charset=UTF-8" // as a browser sends any string
		path := testNetworkPath + route
		want := n.do("POST", path, body, asText).want(http.StatusOK).body
		got := n.do("POST", path+"?options="+url.QueryEscape(`{"max_distance":2}`), "1011?101", asText).body
		if !bytes.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", route, got, want)
		}
	}
}

func TestAVoteNamesTheProbeOfItsBestHit(t *testing.T) {
	n := newTestNetwork(t, `{'length':8,'defaults':{'max_distance':1}}`)
	n.addCodes(`{'id':'a','hex':'b4'}`)
	answer := n.do("POST", testNetworkPath+"/recall/vote", "near,b5\nsame,b4\n", asCSV).want(http.StatusOK)
	if !bytes.Contains(answer.body, []byte(`"probe_name":"same"`)) {
		t.Errorf("got %s", answer.body)
	}
}

func TestBadProbeFilesNameTheirCause(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	for _, c := range [][3]string{
		{"/recall/batch", "b4\nbz\n", "line 2"},
		{"/recall/batch", "", "empty"},
		{"/recall", "b4\nb5\n", "2 probes"},
		{"/recall/batch?spelling=octal", "b4", "spelling"},
		{`/recall/batch?options={"topk":1}`, "b4", "options: topk"},
		{`/recall/batch?options={"probes":[]}`, "b4", "may not hold probes"},
		{`/recall?options={"probe":{"hex":"b4"}}`, "b4", "may not hold probes"},
		{`/recall/batch?options={}`, `{"probes":[]}`, "go with a file"},
	} {
		n.do("POST", testNetworkPath+c[0], c[1], asCSV).wantProblem(http.StatusBadRequest, c[2])
	}
	n.do("POST", testNetworkPath+"/recall/batch", strings.Repeat("b4\n", 10_001), asCSV).
		wantProblem(http.StatusRequestEntityTooLarge, "10000")
}

func TestABatchThatCouldNeverFitIsNotToldToTryAgain(t *testing.T) {
	account := ram.NewAccount(48 << 20)
	s := newTestServer(t, func(s *setup) { s.Memory = account })
	s.do("PUT", testNetworkPath, `{"length":4096,"kind":"analogue"}`).want(http.StatusCreated)
	batch := func(probes int) reply {
		probe := `{"hex":"` + strings.Repeat("b4", 512) + `"}`
		return s.do("POST", testNetworkPath+"/recall/batch", `{"probes":[`+strings.Repeat(probe+",", probes-1)+probe+"]}")
	}
	others := account.NewHold()
	for _, c := range []struct {
		more            int64
		statusOfFitting int
	}{{50 << 10, http.StatusOK}, {35 << 20, http.StatusTooManyRequests}} {
		others.Demand(t.Context(), c.more) // which waits for the last request to let go
		batch(1500).wantProblem(http.StatusRequestEntityTooLarge, "memory")
		batch(400).want(c.statusOfFitting)
	}
}

func TestABodyThatCouldNeverFitIsNotToldToTryAgain(t *testing.T) {
	account := ram.NewAccount(16 << 20)
	s := newTestServer(t, func(s *setup) { s.Memory = account })
	s.do("PUT", testNetworkPath, `{"length":8}`).want(http.StatusCreated)
	account.NewHold().Demand(t.Context(), 12<<20)
	padding := strings.Repeat(" ", 9<<20)
	for path, body := range map[string]string{"/codes": `{"codes":[]}`, "/codes/delete": `{"ids":[]}`, "/recall/batch": `{"probes":[]}`} {
		s.do("POST", testNetworkPath+path, body+padding).wantProblem(http.StatusRequestEntityTooLarge, "memory")
	}
	byColumns := strings.Replace(packedArray(), "False, 'shape': (0, 1), }", "True,'shape':(5000000,8)}", 1)
	s.do("POST", testNetworkPath+"/codes", byColumns, asNPY).wantProblem(http.StatusRequestEntityTooLarge, "memory")
}
