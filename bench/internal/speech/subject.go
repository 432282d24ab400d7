package speech

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/testenv/corpus"
	"github.com/engram/engram/internal/testenv/trial"
)

// RawQuery describes what corpus.Sound.Bytes gives.
const RawQuery = "encoding=f32le&rate=16000"

// Subject is a server's recogniser, as the trials drive it.
type Subject struct{ Server *harness.Server }

// Recogniser returns the recogniser that Teach makes.
func (s Subject) Recogniser() Recogniser { return Recogniser{server: s.Server, path: benchPath} }

// Teach replaces the recogniser by one that knows only these examples.
func (s Subject) Teach(ctx context.Context, examples []trial.Example) error {
	_ = s.Recogniser().Delete(ctx) // There is none at first.
	r, err := NewRecogniser(ctx, s.Server, "{}")
	for _, e := range examples {
		err = errors.Join(err, r.teach(ctx, e.Word, RawQuery, e.Sound.Bytes()))
	}
	return err
}

// Configure sets the recogniser's phrases and wake words.
func (s Subject) Configure(ctx context.Context, phrases phrase.Set, wake []string) error {
	type step struct {
		Words []string `json:"words"`
		Min   int      `json:"min"`
		Max   int      `json:"max"`
	}
	var settings struct {
		Phrases map[string][]step   `json:"phrases"`
		Wake    map[string][]string `json:"wake,omitzero"`
	}
	settings.Phrases = map[string][]step{}
	for name, steps := range phrases {
		for _, s := range steps {
			settings.Phrases[name] = append(settings.Phrases[name], step(s))
		}
	}
	if len(wake) > 0 {
		settings.Wake = map[string][]string{"words": wake}
	}
	body, err := json.Marshal(settings)
	if err == nil {
		_, err = s.Recogniser().Do(ctx, http.MethodPut, "", body)
	}
	return err
}

// Recognise asks about a clip.
func (s Subject) Recognise(ctx context.Context, clip corpus.Sound) (word string, matched bool, err error) {
	answer, err := s.Recogniser().Recognise(ctx, RawQuery, clip.Bytes())
	if err != nil {
		return "", false, err
	}
	return cmp.Or(answer.Match.Said(), answer.Candidates[0].Word), answer.Matched(), nil
}

// Listen plays a stream as fast as the server takes it.
func (s Subject) Listen(ctx context.Context, stream corpus.Sound) (detections []hypothesis.Hypothesis, err error) {
	err = s.Stream(ctx, bytes.NewReader(stream.Bytes()), func(d hypothesis.Hypothesis) {
		detections = append(detections, d)
	})
	return detections, err
}

// Stream sends raw samples, and passes on each detection as it arrives.
func (s Subject) Stream(ctx context.Context, body io.Reader, heard func(hypothesis.Hypothesis)) error {
	return s.Recogniser().Stream(ctx, RawQuery, body, heard)
}

// Stream sends a stream with a query, and passes on each detection as it arrives.
func (r Recogniser) Stream(ctx context.Context, query string, body io.Reader, heard func(hypothesis.Hypothesis)) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.server.URL+r.path+"/stream?"+query, body)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		var line struct {
			Type string `json:"type"`
			Match
		}
		err := json.Unmarshal(lines.Bytes(), &line)
		switch {
		case err == nil && line.Type == "detection":
			heard(hypothesis.Hypothesis{Word: line.Said(), Span: hypothesis.Span{Start: line.Start, End: line.End}})
		case err == nil && line.Type == "warning":
		case err == nil && line.Type == "end":
			return nil
		default:
			return fmt.Errorf("stream: %s: %s", response.Status, lines.Text())
		}
	}
	return errors.Join(errors.New("stream: no end line"), lines.Err())
}
