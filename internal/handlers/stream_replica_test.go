package handlers

import (
	"net/http"
	"testing"
	"time"

	"github.com/engram/engram/internal/testenv/pgtest"
)

func TestAStreamHearsWhatAnotherReplicaTeachesAndOutlivesTheDatabase(t *testing.T) {
	t.Parallel()
	cluster, err := pgtest.New()
	pgtest.Require(t, err)
	t.Cleanup(func() { _ = cluster.Close() })
	url, err := cluster.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	shared := func(s *setup) { s.store.Location = url }
	teacher := newTestServer(t, shared)
	listener := newTestServer(t, shared)
	teacher.do("PUT", homePath, `{}`).want(http.StatusCreated)
	c := openDuplex(listener, homeStream)

	teacher.do("POST", homePath+"/words/lights/examples", sampleWAV(t, "lights-1")).want(http.StatusCreated)
	// A request to the listener would make it catch up, which it must do unasked.
	for ctx := patient(t); listener.store.Stats().Examples["home"] == 0 && ctx.Err() == nil; {
		time.Sleep(5 * time.Millisecond)
	}
	cluster.Crash()
	c.send(said(t, "", "lights-1", ""))
	c.wantWord("lights")
}
