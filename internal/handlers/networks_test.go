package handlers

import (
	"net/http"
	"testing"
)

func TestNetworkLifeCycle(t *testing.T) {
	s := newTestServer(t)
	const path = "/v1/networks/tags"
	s.do("GET", path, "").wantProblem(http.StatusNotFound, "tags")
	s.do("PUT", path, `{"length":36,"defaults":{"max_distance":5}}`).want(http.StatusCreated)
	s.do("POST", path+"/codes", `{"codes":[{"hex":"d7e00984b"}]}`).want(http.StatusOK)

	kept := decode[networkView](s.do("PUT", path, `{"length":36}`).want(http.StatusOK))
	if kept.Count != 1 || kept.Kind != "binary" || *kept.Defaults.MaxDistance != 5 {
		t.Errorf("putting it again gave %+v", kept)
	}
	s.do("PUT", path, `{"length":37}`).wantProblem(http.StatusConflict, "36")
	s.do("PUT", path, `{"kind":"analogue"}`).wantProblem(http.StatusConflict, "binary")

	list := decode[networkList](s.do("GET", "/v1/networks", "").want(http.StatusOK))
	if len(list.Networks) != 1 || list.Networks[0].Name != "tags" {
		t.Errorf("listed %+v", list)
	}
	s.do("DELETE", path, "").want(http.StatusNoContent)
	s.do("DELETE", path, "").wantProblem(http.StatusNotFound)
	if body := string(s.do("GET", "/v1/networks", "").body); body != "{\"networks\":[]}\n" {
		t.Errorf("an empty list is %s", body)
	}
}

func TestBadNetworksAreNotMade(t *testing.T) {
	s := newTestServer(t)
	for body, cause := range map[string]string{
		`{}`:                                   "length",
		`{"length":0}`:                         "length",
		`{"length":65537}`:                     "length",
		`{"length":8,"kind":"ternary"}`:        "kind",
		`{"length":8,"size":1}`:                "size: unknown field",
		`{"length":8,"defaults":{"top_k":-1}}`: "top_k",
	} {
		s.do("PUT", "/v1/networks/n", body).wantProblem(http.StatusBadRequest, cause)
	}
	for _, name := range []string{"a%0Ab", "%FF", "%20a"} {
		s.do("PUT", "/v1/networks/"+name, `{"length":8}`).wantProblem(http.StatusBadRequest, "name")
	}
	if list := decode[networkList](s.do("GET", "/v1/networks", "")); len(list.Networks) != 0 {
		t.Errorf("made %+v", list)
	}
}

func TestANameIsTheSameFromEveryKeyboard(t *testing.T) {
	s := newTestServer(t)
	s.do("PUT", "/v1/networks/cafe\u0301", `{"length":8}`).want(http.StatusCreated)
	s.do("GET", "/v1/networks/caf\u00e9", "").want(http.StatusOK)
}

func TestANetworksAnswerCanBeSentBack(t *testing.T) {
	n := newTestNetwork(t, `{'length':8,'defaults':{'top_k':2,'filter':{'a':{'gt':1}},'dynamics':{'model':'hopfield'}}}`)
	n.addCodes(`{'hex':'b4'}`)
	shown := string(n.do("GET", testNetworkPath, "").want(http.StatusOK).body)
	if again := string(n.do("PUT", testNetworkPath, shown).want(http.StatusOK).body); again != shown {
		t.Errorf("%s became %s", shown, again)
	}
}

func TestAPatchChangesOnlyTheDefaultsThatItNames(t *testing.T) {
	n := newTestNetwork(t, `{'length':8,'defaults':{'top_k':2,'max_distance':1,'filter':{'a':1}}}`)
	for _, step := range [][2]string{
		{`{}`, `{"top_k":2,"max_distance":1,"filter":{"a":1}}`},
		{`{"defaults":{"top_k":null,"max_shift":1}}`, `{"max_distance":1,"max_shift":1,"filter":{"a":1}}`},
		{`{"defaults":{"filter":{"b":null}}}`, `{"max_distance":1,"max_shift":1,"filter":{"b":null}}`},
		{`{"defaults":{"filter":null,"max_shift":null}}`, `{"max_distance":1}`},
	} {
		n.do("PATCH", testNetworkPath, `{"defaults":{"max_distance":2,"top_k":0}}`).wantProblem(http.StatusBadRequest, "top_k")
		patched := decode[networkView](n.do("PATCH", testNetworkPath, step[0]).want(http.StatusOK))
		if got := toJSON(t, patched.Defaults); got != step[1] {
			t.Errorf("%s gave %s, want %s", step[0], got, step[1])
		}
	}
	n.do("PATCH", testNetworkPath, `{"defaults":{"topk":null}}`).wantProblem(http.StatusBadRequest, "topk")
	n.do("DELETE", testNetworkPath, "").want(http.StatusNoContent)
	n.do("PATCH", testNetworkPath, `{"defaults":{"top_k":1}}`).wantProblem(http.StatusNotFound)
	n.do("GET", testNetworkPath, "").wantProblem(http.StatusNotFound)
}
