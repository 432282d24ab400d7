package handlers

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

func TestMistakesInTheURLAreNamed(t *testing.T) {
	s := newTestServer(t)
	s.do("GET", "/v1/network", "").wantProblem(http.StatusNotFound, "/v1/network")
	s.do("POST", "/v1/networks/n", "").wantProblem(http.StatusMethodNotAllowed, "GET, PUT, PATCH, DELETE")
	s.do("GET", "/v1/networks?limt=1", "").wantProblem(http.StatusBadRequest, "limt")
	s.do("GET", codesPath+"?limit=1&limit=2", "").wantProblem(http.StatusBadRequest, "limit", "twice")
}

func TestRequestIDsReachTheAnswerAndTheLog(t *testing.T) {
	s := newTestServer(t)
	given := s.do("GET", "/v1/networks", "", "X-Request-Id: trace-7").header.Get(requestIDHeader)
	made := decode[problem](s.do("GET", "/v1/networks/n", "", "X-Request-Id: not tidy")).RequestID
	if given != "trace-7" || len(made) != 36 {
		t.Errorf("ids %q and %q", given, made)
	}
	for _, id := range []string{given, made} {
		if !strings.Contains(s.logs.String(), `"request_id":"`+id+`"`) {
			t.Errorf("the log lacks %s: %s", id, s.logs)
		}
	}
}

func TestPagesAndProbes(t *testing.T) {
	s := newTestServer(t)
	for path, want := range map[string]string{
		"/healthz": "ok", "/readyz": "ready", "/openapi.yaml": "openapi: 3.1", "/": "Engram",
		"/docs": "/openapi.yaml", "/docs/swagger-ui-bundle.js": "SwaggerUIBundle",
	} {
		if body := s.do("GET", path, "").want(http.StatusOK).body; !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
	s.Drain()
	s.do("GET", "/readyz", "").wantProblem(http.StatusServiceUnavailable, "shutting down")
	s.do("GET", "/healthz", "").want(http.StatusOK)
}

func TestADeletedNetworkTakesItsSeries(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`)
	s.do("POST", codesPath, "a,b4\n", asCSV).want(http.StatusOK)
	scrape := string(s.do("GET", "/metrics", "").body)
	for _, series := range []string{
		`engram_codes{network="n"} 1`,
		`engram_http_requests_total{code="201",method="PUT",route="/v1/networks/{name}"} 1`,
	} {
		if !strings.Contains(scrape, series) {
			t.Errorf("no %s", series)
		}
	}
	s.do("DELETE", "/v1/networks/n", "").want(http.StatusNoContent)
	s.metrics.Recall("n", "three_layer", "matched", 1) // as a recall does that outlives its network
	if scrape := string(s.do("GET", "/metrics", "").body); strings.Contains(scrape, `network="n"`) {
		t.Error("series are left")
	}
}

func TestMetricsStayBoundedAndLoseNoCount(t *testing.T) {
	s := newTestServer(t)
	const networks = limits.MetricNames + 50
	for i := range networks {
		path := fmt.Sprint("/v1/networks/n", i)
		s.do("PUT", path, `{"length":8}`).want(http.StatusCreated)
		s.do("POST", path+"/codes", "a,b4\n", asCSV).want(http.StatusOK)
		s.metrics.Recall(fmt.Sprint("n", i), "three_layer", "matched", 0)
	}
	scrape := string(s.do("GET", "/metrics", "").body)
	for _, series := range []string{
		`engram_codes{network="(others)"} 50`,
		`engram_recalls_total{model="three_layer",network="(others)",outcome="matched"} 50`,
		`engram_store_errors_total{operation="write"} 0`,
	} {
		if !strings.Contains(scrape, series) {
			t.Errorf("no %s", series)
		}
	}
	if got := strings.Count(scrape, `network="n`); got != 2*limits.MetricNames {
		t.Errorf("%d series have names", got)
	}

	s.do("DELETE", "/v1/networks/n0", "").want(http.StatusNoContent)
	s.metrics.Recall("n249", "three_layer", "matched", 0)
	if scrape := string(s.do("GET", "/metrics", "").body); !strings.Contains(scrape, `network="n249",outcome`) {
		t.Error("a deleted network's place was not given to another")
	}
}

// withHandler returns a client for a server whose only route is handle.
func withHandler(t *testing.T, handle handler) *testServer {
	s := newTestServer(t)
	only := httptest.NewServer(s.serve(route{handle: handle}))
	t.Cleanup(only.Close)
	s.url = only.URL + "/undescribed"
	return s
}

func TestAnInternalCauseGoesOnlyToTheLog(t *testing.T) {
	s := withHandler(t, func(*request) (response, error) { panic("a secret") })
	got := s.do("GET", "/", "").want(http.StatusInternalServerError)
	if strings.Contains(string(got.body), "a secret") || !strings.Contains(s.logs.String(), "a secret") {
		t.Errorf("answered %s, logged %s", got.body, s.logs)
	}
}

func TestAFailedStreamEndsWithAnError(t *testing.T) {
	s := withHandler(t, func(*request) (response, error) {
		return streamed(func(lines *lineWriter) error {
			return errors.Join(sendLine(lines, status{"first"}), fault.Invalidf("no more"))
		}), nil
	})
	const first, last = `{"status":"first"}`, `{"type":"error","status":400,"title":"Bad Request","detail":"no more"}`
	for accept, want := range map[string]string{
		"*/*":    first + "\n" + last + "\n",
		mediaSSE: "data: " + first + "\n\ndata: " + last + "\n\n",
	} {
		if got := string(s.do("GET", "/", "", "Accept: "+accept).body); got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestHalfAnAnswerCannotPassForAWholeOne(t *testing.T) {
	s := withHandler(t, func(*request) (response, error) {
		return func(r *request) error {
			_, _ = r.writer.Write(make([]byte, 1<<20))
			return errors.New("broken")
		}, nil
	})
	answer, err := http.Get(s.url)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if _, err := io.ReadAll(answer.Body); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("reading gave %v", err)
	}
}

// promise sends an upload that is shorter than it says, and returns the status.
func (s *testServer) promise(length int64, hangUp bool) int {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		s.t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprintf(conn, "PUT %s HTTP/1.1\r\nHost: localhost\r\n%s\r\nContent-Length: %d\r\n\r\na,b4\n",
		codesPath, asCSV, length)
	if hangUp {
		_ = conn.(*net.TCPConn).CloseWrite()
	}
	answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	defer answer.Body.Close()
	return answer.StatusCode
}

func TestUnfinishedUploadsStoreNothing(t *testing.T) {
	s := newTestServer(t, func(s *setup) { s.Patience = 500 * time.Millisecond })
	s.do("PUT", "/v1/networks/n", `{"length":8}`).want(http.StatusCreated)
	for want, got := range map[int]int{
		http.StatusRequestTimeout:        s.promise(100, false),
		http.StatusBadRequest:            s.promise(100, true),
		http.StatusRequestEntityTooLarge: s.promise(limits.CodeFileBytes+1, false),
	} {
		if got != want {
			t.Errorf("status %d, want %d", got, want)
		}
	}
	if codes := s.exported(); codes != "" {
		t.Errorf("stored %s", codes)
	}
}

func TestBigBodiesShareBoundedMemory(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`, func(s *setup) { s.Memory = ram.NewAccount(16 << 20) })
	big := `{"ids":[]}` + strings.Repeat(" ", 4<<20)
	for range 5 {
		s.do("POST", codesPath+"/delete", big).want(http.StatusOK)
	}
	s.do("POST", codesPath+"/delete", big+strings.Repeat(" ", 12<<20)).
		wantProblem(http.StatusRequestEntityTooLarge, "--memory-limit")
	manyValues := `{"ids":[` + strings.Repeat(`"",`, 1<<20) + `""]}`
	s.do("POST", codesPath+"/delete", manyValues).wantProblem(http.StatusRequestEntityTooLarge, "--memory-limit")

	if err := s.memory.NewHold().Grow(14 << 20); err != nil {
		t.Fatal(err)
	}
	refused := s.do("POST", codesPath+"/delete", big).want(http.StatusTooManyRequests)
	if refused.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.do("POST", codesPath+"/delete", `{"ids":[]}`).want(http.StatusOK)
}

func TestAClientThatSendsEverythingFirstGetsItsRefusal(t *testing.T) {
	s := serverWithNetwork(t, `{"length":8}`)
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	upload, _ := http.NewRequest(http.MethodPost, s.url+codesPath,
		strings.NewReader("a,zz\n"+strings.Repeat("a,b4\n", 4<<20)))
	upload.Header.Set("Content-Type", "text/csv")
	if err := upload.Write(conn); err != nil {
		t.Fatal(err)
	}
	if answer, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(answer, "400") {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestWorkThatTheServerStopsSaysWhy(t *testing.T) {
	s := newTestServer(t)
	ctx, stop := context.WithCancelCause(t.Context())
	stop(fault.New(fault.Unavailable, "shutting down"))
	answer := httptest.NewRecorder()
	s.serve(route{access: anyone, handle: func(r *request) (response, error) { return nil, r.Context().Err() }})(
		answer, httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil))
	if answer.Code != http.StatusServiceUnavailable || !strings.Contains(answer.Body.String(), "shutting down") {
		t.Errorf("got %d %s", answer.Code, answer.Body)
	}
}
