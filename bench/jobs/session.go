package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/engram/engram/bench/internal/harness"
)

// result is a row of the table, at one size.
type result struct {
	job, against string
	ours, theirs time.Duration
}

// session is one group's run. Its first failure cancels its context, which
// makes all later steps fail at once, so the jobs need no checks of their own.
type session struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	folder  string
	server  *harness.Server
	results []result
}

func newSession(ctx context.Context) *session {
	s := &session{}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	var err error
	s.folder, err = os.MkdirTemp("", "engram-bench")
	s.check(err)
	return s
}

func (s *session) check(err error) {
	if err != nil {
		s.cancel(err)
	}
}

func (s *session) err() error { return context.Cause(s.ctx) }

func (s *session) close() {
	s.stop()
	s.cancel(nil)
	_ = os.RemoveAll(s.folder) // It is among the system's temporary files.
}

func (s *session) path(name string) string { return filepath.Join(s.folder, name) }

// start runs a server in place of the last, and returns how long it took to be ready.
func (s *session) start(flags ...string) time.Duration {
	s.stop()
	s.check(harness.Build())
	return s.time(func() (err error) {
		s.server, err = harness.Start(s.ctx, 1, flags...)
		return err
	})
}

func (s *session) stop() {
	if s.server != nil {
		s.server.Stop()
		s.server = nil
	}
}

// time times a step, unless an earlier one has failed.
func (s *session) time(step func() error) time.Duration {
	if s.err() != nil {
		return 0
	}
	began := time.Now()
	s.check(step())
	return time.Since(began)
}

// request is one to the server. Its body is JSON unless the header says otherwise.
type request struct {
	method, path string
	header       http.Header
	body         []byte
}

func post(path, format string, args ...any) request {
	return request{method: http.MethodPost, path: path, body: fmt.Appendf(nil, format, args...)}
}

func put(path, body string) request {
	return request{method: http.MethodPut, path: path, body: []byte(body)}
}

func get(path string) request { return request{method: http.MethodGet, path: path} }

// send times a request up to the last byte of its answer.
func (s *session) send(r request) time.Duration { return s.receive(r, io.Discard) }

// receive is send, and passes the answer on.
func (s *session) receive(r request, answer io.Writer) time.Duration {
	return s.time(func() error { return r.do(s.ctx, s.server.URL, answer) })
}

func (r request) do(ctx context.Context, url string, answer io.Writer) error {
	sent, err := http.NewRequestWithContext(ctx, r.method, url+r.path, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	if r.header != nil {
		sent.Header = r.header
	}
	response, err := http.DefaultClient.Do(sent)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		problem, _ := io.ReadAll(response.Body) // The status says enough without it.
		return fmt.Errorf("%s %s: %s: %.300s", r.method, r.path, response.Status, problem)
	}
	_, err = io.Copy(answer, response.Body)
	return err
}

func (s *session) report(job string, ours time.Duration, against string, theirs time.Duration) {
	s.results = append(s.results, result{job: job, against: against, ours: ours, theirs: theirs})
}

// compare reports the medians of two requests, sent in turn so that both meet the same machine.
func (s *session) compare(
	turns int, job string, ours func(turn int) request, against string, theirs func(turn int) request,
) {
	var ourTimes, theirTimes []time.Duration
	for turn := range turns {
		ourTimes = append(ourTimes, s.send(ours(turn)))
		theirTimes = append(theirTimes, s.send(theirs(turn)))
	}
	s.report(job, harness.Quantile(ourTimes, 0.5), against, harness.Quantile(theirTimes, 0.5))
}

// median returns the median time of a request.
func (s *session) median(turns int, next func(turn int) request) time.Duration {
	times := make([]time.Duration, turns)
	for turn := range times {
		times[turn] = s.send(next(turn))
	}
	return harness.Quantile(times, 0.5)
}

// always makes the same request at every turn.
func always(r request) func(int) request { return func(int) request { return r } }
