package main

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/engram/engram/bench/internal/harness"
)

// syncedWrite times writing a file and syncing it.
func (s *session) syncedWrite(name string, data []byte) time.Duration {
	return s.time(func() error {
		file, err := os.Create(s.path(name))
		if err != nil {
			return err
		}
		_, err = file.Write(data)
		return errors.Join(err, file.Sync(), file.Close())
	})
}

// fileRead times reading a file into memory.
func (s *session) fileRead(name string) time.Duration {
	return s.time(func() error {
		_, err := os.ReadFile(s.path(name))
		return err
	})
}

// download reports a request beside fetching its answer from a server that has it ready, and returns the answer.
func (s *session) download(job string, r request) []byte {
	var answer bytes.Buffer
	s.receive(r, &answer)
	ready := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(answer.Bytes()) // The client reports a failure.
	}))
	defer ready.Close()
	copied := s.time(func() error { return r.do(s.ctx, ready.URL, io.Discard) })
	s.report(job, s.median(3, always(r)), "Sending the same bytes", copied)
	return answer.Bytes()
}

// rangeSearch returns how long FAISS would take to search round every row of a .npy file, and its name.
func (s *session) rangeSearch(array []byte, bound string) (name string, took time.Duration) {
	type timing struct {
		Version string  `json:"version"`
		Seconds float64 `json:"seconds"`
	}
	peer := harness.Python(s.ctx, 1, "jobs/range_search.py", bound)
	peer.Stdin = bytes.NewReader(array)
	t, err := harness.Decode[timing](peer.Output())
	s.check(err)
	return "FAISS " + t.Version + ", range search", time.Duration(t.Seconds * float64(time.Second))
}
