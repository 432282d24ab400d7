package handlers

import (
	"compress/gzip"
	"net/http"
	"strings"
	"testing"

	"github.com/engram/engram/internal/ram"
)

const asGzip = "Content-Encoding: gzip"

func gzipped(text string) string {
	var compressed strings.Builder
	w := gzip.NewWriter(&compressed)
	_, _ = w.Write([]byte(text)) // a strings.Builder never fails
	_ = w.Close()
	return compressed.String()
}

func TestAnyBodyMayBeCompressed(t *testing.T) {
	s := newTestServer(t)
	s.do("PUT", "/v1/networks/n", gzipped(`{"length":8}`), asGzip).want(http.StatusCreated)
	s.do("POST", codesPath, gzipped("a,b4\n")+gzipped("b,0f\n"), asCSV, "Content-Encoding: GZIP").want(http.StatusOK)
	s.do("POST", codesPath, gzipped(`{"codes":[{"id":"c","hex":"ff"}]}`), asGzip).want(http.StatusOK)
	if got := strings.Count(s.exported(), "\n"); got != 3 {
		t.Errorf("%d codes are stored", got)
	}
}

func TestBadCompressionIsNamedAndStoresNothing(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`, func(s *setup) { s.Memory = ram.NewAccount(16 << 20) })
	table := gzipped("a,b4\nb,0f\n")
	altered := table[:len(table)-8] + "\x00\x00\x00\x00" + table[len(table)-4:]
	for _, body := range []string{"a,b4\nb,0f\nc,ff\n", table[:len(table)-4], altered} {
		s.do("POST", codesPath, body, asCSV, asGzip).wantProblem(http.StatusBadRequest, "gzip")
	}
	s.do("POST", codesPath, table, asCSV, "Content-Encoding: br").
		wantProblem(http.StatusUnsupportedMediaType, "br", "gzip")
	s.do("POST", codesPath, table, asCSV).wantProblem(http.StatusUnsupportedMediaType, "Content-Encoding: gzip")
	s.do("PUT", "/v1/networks/m", gzipped(`{"length":8}`)).
		wantProblem(http.StatusUnsupportedMediaType, "Content-Encoding: gzip")

	padded := gzipped(`{"ids":[]}` + strings.Repeat(" ", 32<<20))
	s.do("POST", codesPath+"/delete", padded, asGzip).wantProblem(http.StatusRequestEntityTooLarge, "memory")
	if codes := s.exported(); codes != "" {
		t.Errorf("stored %s", codes)
	}
}
