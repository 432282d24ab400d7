package handlers

import (
	"net/http"
	"strings"
	"testing"

	"github.com/engram/engram/internal/ram"
)

func TestOpenStreamsLeaveRoomForRequests(t *testing.T) {
	const capacity = 48 << 20
	s := newTestServer(t, func(s *setup) { s.Memory = ram.NewAccount(capacity) })
	s.teachHome()
	s.do("PUT", "/v1/networks/n", `{"length":8}`).want(http.StatusCreated)
	taken := s.memory.NewHold() // It stands for stored data, so that a few streams fill the rest.
	if err := taken.Grow(capacity * 3 / 4); err != nil {
		t.Fatal(err)
	}

	const idle = 60
	for range idle {
		openSocket(s, homeStream)
	}
	word := said(t, "lights-1", "")
	for busy := 0; ; busy++ {
		answer := s.do("POST", homeStream, word)
		if answer.status == http.StatusTooManyRequests || strings.Contains(string(answer.body), `"status":429`) {
			break
		}
		if busy == idle {
			t.Fatal("the streams never filled the account")
		}
		c := openSocket(s, homeStream)
		c.send(word)
		if _, err := c.receive(); err != nil {
			t.Fatal(err)
		}
	}

	s.do("POST", "/v1/networks/n/codes", `{"codes":[{"id":"a","hex":"0f"}]}`).want(http.StatusOK)
	s.do("POST", homePath+"/recognise", sampleWAV(t, "question")).want(http.StatusOK)
	s.do("GET", "/v1/backup", "").want(http.StatusOK)
}
