package handlers

import (
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/input/codefile"
)

const (
	codesPath = "/v1/networks/n/codes"
	asCSV     = "Content-Type: text/csv"
	asNDJSON  = "Content-Type: application/x-ndjson"
)

func serverWithNetwork(t *testing.T, settings string, changes ...func(*setup)) *testServer {
	t.Helper()
	s := newTestServer(t, changes...)
	s.do("PUT", "/v1/networks/n", settings).want(http.StatusCreated)
	return s
}

func (s *testServer) exported() string {
	s.t.Helper()
	return string(s.do("GET", codesPath, "", "Accept: application/x-ndjson").want(http.StatusOK).body)
}

func TestUploadsCountWhatTheyChange(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`)
	for _, step := range []struct {
		method, body, header string
		want                 codesStored
	}{
		{
			"POST", `{"codes":[{"id":"b","hex":"b4"},{"id":"a","bits":"00001111"},{"id":"b","base64":"tA=="}]}`,
			"Content-Type: application/x-www-form-urlencoded", codesStored{Created: 2, IDs: []string{"b", "a", "b"}},
		},
		{"POST", "a,ff\nc,0e\n", asCSV, codesStored{Created: 1, Replaced: 1}},
		{"POST", "1f\n2f\n1f\n", "Content-Type: text/plain; charset=utf-8", codesStored{Created: 2}},
		{"POST", `{"bits":"00011111"}`, asNDJSON, codesStored{Replaced: 1}},
		{"PUT", "a,aa\nd,dd\n", asCSV, codesStored{Created: 1, Replaced: 1, Deleted: 4}},
	} {
		got := decode[codesStored](s.do(step.method, codesPath, step.body, step.header).want(http.StatusOK))
		if !reflect.DeepEqual(got, step.want) {
			t.Errorf("%s %q: got %+v, want %+v", step.method, step.body, got, step.want)
		}
	}
	if got, want := s.exported(), "{\"id\":\"a\",\"hex\":\"aa\"}\n{\"id\":\"d\",\"hex\":\"dd\"}\n"; got != want {
		t.Errorf("left %s", got)
	}
	deletion := s.do("POST", codesPath+"/delete", `{"ids":["a","a","x"]}`).want(http.StatusOK)
	if got := decode[codesDeleted](deletion); got.Deleted != 1 {
		t.Errorf("deleted %d", got.Deleted)
	}
}

func TestARefusedUploadChangesNothing(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`)
	s.do("POST", codesPath, "a,b4\n", asCSV).want(http.StatusOK)
	before := s.exported()
	for _, method := range []string{"POST", "PUT"} {
		s.do(method, codesPath, "a,ff\nb,f\n", asCSV).wantProblem(http.StatusBadRequest, "line 2")
		s.do(method, codesPath, "a,ff\na,fe\n", asCSV).wantProblem(http.StatusBadRequest, "line 2", `"a"`)
		s.do(method, codesPath, "", asCSV).wantProblem(http.StatusBadRequest, "empty")
		s.do(method, codesPath, "\n", asNDJSON).wantProblem(http.StatusBadRequest, "empty")
		s.do(method, codesPath, "a,ff\n").wantProblem(http.StatusBadRequest, "text/csv")
		s.do(method, codesPath, `{"codes":[{"id":"a","hex":"ff"}],"x":1}`).
			wantProblem(http.StatusBadRequest, "x: unknown field")
	}
	if after := s.exported(); after != before {
		t.Errorf("the codes are now %s", after)
	}
}

func TestAnUploadPastTheBudgetIsRefused(t *testing.T) {
	s := serverWithNetwork(t, `{"length":65536}`, func(s *setup) { s.store.MemoryBudget = 1 << 20 })
	var file strings.Builder // small as sent, big when decoded
	for i := range 1000 {
		fmt.Fprintf(&file, "%d,0x1\n", i)
	}
	s.do("POST", codesPath, file.String(), asCSV).wantProblem(http.StatusInsufficientStorage, "budget")
	s.do("POST", codesPath, "a,0x1\n", asCSV).want(http.StatusOK)
}

func TestAnExportCanBePostedAgain(t *testing.T) {
	for settings, line := range map[string]string{
		`{"length":9}`: `{"id":"a","hex":"1b4","output":{"bits":"101"},` +
			`"metadata":{"big":12345678901234567890,"tags":["<b>"]}}`,
		`{"length":2,"kind":"analogue"}`: `{"id":"a","values":[0.1234567890123,0],"output":{"values":[0.5,1]}}`,
	} {
		s := serverWithNetwork(t, settings)
		s.do("PUT", codesPath, line, asNDJSON).want(http.StatusOK)
		one := string(s.do("GET", codesPath+"/a", "").want(http.StatusOK).body)
		if one != line+"\n" || s.exported() != one {
			t.Errorf("stored %s\ngot %s and %s", line, one, s.exported())
		}
	}
}

func TestAnyTextIsAnID(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`)
	for _, id := range []string{"delete", "photos/a b.jpg", "100%", "%41", "日本?#", "a\nb"} {
		path := codesPath + "/" + url.PathEscape(id)
		s.do("POST", codesPath, `{"id":`+toJSON(t, id)+`,"hex":"b4"}`, asNDJSON).want(http.StatusOK)
		if got := decode[codefile.Entry](s.do("GET", path, "").want(http.StatusOK)); got.ID != id {
			t.Errorf("asked for %q, got %q", id, got.ID)
		}
		s.do("DELETE", path, "").want(http.StatusNoContent)
		s.do("GET", path, "").wantProblem(http.StatusNotFound)
	}
}

type codePage struct {
	Codes      []codefile.Entry `json:"codes"`
	NextCursor string           `json:"next_cursor"`
}

func TestPagesMissNothingWhileCodesAreDeleted(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`)
	var want, got []string
	for i := range 50 {
		want = append(want, fmt.Sprint(i))
	}
	s.do("POST", codesPath, strings.Join(want, ",b4\n")+",b4\n", asCSV).want(http.StatusOK)
	for cursor, more := "", true; more; more = cursor != "" {
		page := decode[codePage](s.do("GET", codesPath+"?limit=7&cursor="+cursor, "").want(http.StatusOK))
		for _, code := range page.Codes {
			got = append(got, code.ID)
		}
		s.do("DELETE", codesPath+"/"+got[len(got)-1], "").want(http.StatusNoContent)
		cursor = page.NextCursor
	}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("paged through %q", got)
	}
	s.do("GET", codesPath+"?limit=0", "").wantProblem(http.StatusBadRequest, "limit")
	s.do("GET", codesPath+"?cursor=*", "").wantProblem(http.StatusBadRequest, "cursor")
}

func TestATableMayNameItsEncoding(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`)
	s.do("PUT", codesPath, "caf\xe9,b4\n", asCSV+"; charset=utf-8").
		wantProblem(http.StatusBadRequest, "line 1", "charset")
	s.do("PUT", codesPath, "caf\xe9,b4\n", asCSV+"; charset=klingon").
		wantProblem(http.StatusUnsupportedMediaType, "klingon")
	s.do("PUT", codesPath, "caf\xe9,b4\n", asCSV+"; charset=windows-1252").want(http.StatusOK)
	s.do("GET", codesPath+"/café", "").want(http.StatusOK)
}
