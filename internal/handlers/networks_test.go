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
