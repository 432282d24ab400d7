package handlers

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/engram/engram/internal/testenv"
)

func TestAFileSentAsRawSamplesIsRefused(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	memo := fileText(t, filepath.Join(testenv.Root(), "internal", "input", "audio", "testdata", "tone.m4a"))
	const raw = "?encoding=s16le&rate=16000"
	for _, route := range []string{"/words/tone/examples", "/counter-examples", "/recognise", "/stream"} {
		s.do("POST", homePath+route+raw, memo).wantProblem(http.StatusUnsupportedMediaType, "MP4", "leave out")
	}
	form, header := formOf(t, memo)
	s.do("POST", homePath+"/words/tone/examples"+raw, form, header).
		wantProblem(http.StatusUnsupportedMediaType, "part 1", "MP4")
}
