// Package speech drives a server's recognisers through HTTP, for the benchmarks.
package speech

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/testenv/corpus"
)

const benchPath = "/v1/recognisers/bench"

// Recogniser is one on a server.
type Recogniser struct {
	server *harness.Server
	path   string
}

// Match is a word or a phrase that was heard.
type Match struct {
	Word  string  `json:"word"`
	Text  string  `json:"text"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// Said returns the word, or the phrase's text.
func (m Match) Said() string { return cmp.Or(m.Text, m.Word) }

// Answer is the result of a recognition.
type Answer struct {
	Outcome    string `json:"outcome"`
	Match      Match  `json:"match"`
	Candidates []struct {
		Word  string  `json:"word"`
		Score float64 `json:"score"`
	} `json:"candidates"`
	Took time.Duration `json:"-"`
}

// Matched reports whether the first candidate was accepted.
func (a Answer) Matched() bool { return a.Outcome == "matched" }

// NewRecogniser makes a recogniser with settings given as JSON. Delete it before making another.
func NewRecogniser(ctx context.Context, server *harness.Server, settings string) (Recogniser, error) {
	r := Recogniser{server: server, path: benchPath}
	_, err := server.JSON(ctx, http.MethodPut, r.path, settings)
	return r, err
}

// Delete removes the recogniser.
func (r Recogniser) Delete(ctx context.Context) error {
	_, err := r.server.JSON(ctx, http.MethodDelete, r.path, "")
	return err
}

// Teach adds an example of a word, unless it is refused for holding none.
func (r Recogniser) Teach(ctx context.Context, word string, clip []byte) error {
	return r.teach(ctx, word, "", clip)
}

func (r Recogniser) teach(ctx context.Context, word, query string, clip []byte) error {
	_, err := r.Do(ctx, http.MethodPost, "/words/"+url.PathEscape(word)+"/examples?"+query, clip)
	if err != nil && strings.Contains(err.Error(), "holds no word") {
		return nil
	}
	return err
}

// Recognise asks about a clip, with a query such as model=spiking.
func (r Recogniser) Recognise(ctx context.Context, query string, clip []byte) (Answer, error) {
	began := time.Now()
	answer, err := harness.Decode[Answer](r.Do(ctx, http.MethodPost, "/recognise?"+query, clip))
	answer.Took = time.Since(began)
	return answer, err
}

// Do sends a request to a path under the recogniser's.
func (r Recogniser) Do(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	return r.server.Do(ctx, method, r.path+path, "application/octet-stream", bytes.NewReader(body))
}

// Tally counts the answers to a protocol.
type Tally struct {
	Clips        int
	Wrong        int // whose first candidate is another word
	Rejected     int // that are no_match
	WrongMatches int // that are matched as another word
	Times        []time.Duration
}

// Share writes a count as a percentage of the clips.
func (t Tally) Share(count int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(t.Clips))
}

// Ask recognises a clip of a word, and counts the answer.
func (t *Tally) Ask(ctx context.Context, r Recogniser, query, word string, clip []byte) error {
	answer, err := r.Recognise(ctx, query, clip)
	if err == nil {
		t.Count(word, answer)
	}
	return err
}

// Count adds the answer to a clip of a word.
func (t *Tally) Count(word string, a Answer) {
	t.Clips++
	t.Times = append(t.Times, a.Took)
	if !a.Matched() {
		t.Rejected++
	}
	if a.Candidates[0].Word != word {
		t.Wrong++
		if a.Matched() {
			t.WrongMatches++
		}
	}
}

// Run teaches and tests each trial in turn, recognising with the given query.
func Run(ctx context.Context, server *harness.Server, p corpus.Protocol, query string) (tally Tally, err error) {
	for _, trial := range p.Trials {
		if err := runTrial(ctx, server, trial, p.Settings, query, &tally); err != nil {
			return tally, err
		}
	}
	return tally, nil
}

func runTrial(ctx context.Context, server *harness.Server, t corpus.Trial, settings, query string, tally *Tally) error {
	r, err := NewRecogniser(ctx, server, settings)
	if err == nil {
		err = eachClip(t.Teach, func(word string, clip []byte) error { return r.Teach(ctx, word, clip) })
	}
	if err == nil {
		err = eachClip(t.Test, func(word string, clip []byte) error { return tally.Ask(ctx, r, query, word, clip) })
	}
	if err != nil {
		return err
	}
	return r.Delete(ctx)
}

func eachClip(recordings []corpus.Recording, use func(word string, clip []byte) error) error {
	for _, r := range recordings {
		clip, err := os.ReadFile(r.Path)
		if err == nil {
			err = use(r.Word, clip)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.Path, err)
		}
	}
	return nil
}
