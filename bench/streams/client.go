package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
)

const (
	recogniser = "/v1/recognisers/bench"
	rawQuery   = "?encoding=s16le&rate=16000"
)

type detection struct {
	Type  string  `json:"type"`
	Word  string  `json:"word"`
	Score float64 `json:"score"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// teach replaces the recogniser by one that knows only these examples.
func (s suite) teach(ctx context.Context, examples []recording) error {
	_, _ = s.server.JSON(ctx, http.MethodDelete, recogniser, "") // there is none at first
	_, err := s.server.JSON(ctx, http.MethodPut, recogniser, "{}")
	for _, e := range examples {
		err = errors.Join(err, s.post(ctx, "/words/"+e.word+"/examples", e.file))
	}
	return err
}

func (s suite) post(ctx context.Context, path string, body []byte) error {
	_, err := s.server.Do(ctx, http.MethodPost, recogniser+path, "application/octet-stream", bytes.NewReader(body))
	return err
}

// stream sends raw samples, and passes on each detection as it arrives.
func (s suite) stream(ctx context.Context, query string, body io.Reader, heard func(detection)) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.server.URL+recogniser+"/stream"+rawQuery+query, body)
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
		var line detection
		err := json.Unmarshal(lines.Bytes(), &line)
		switch {
		case err == nil && line.Type == "detection":
			heard(line)
		case err == nil && line.Type == "end":
			return nil
		default:
			return fmt.Errorf("stream: %s: %s", response.Status, lines.Text())
		}
	}
	return errors.Join(errors.New("stream: no end line"), lines.Err())
}

// listen plays a scene as fast as the server takes it.
func (s suite) listen(ctx context.Context, query string, scene *scene) (detections []detection, err error) {
	err = s.stream(ctx, query, bytes.NewReader(pcm(scene.samples)), func(d detection) { detections = append(detections, d) })
	return detections, err
}

// measure plays a scene with default settings.
func (s suite) measure(ctx context.Context, scene *scene) (result, error) {
	detections, err := s.listen(ctx, "", scene)
	return scene.judge(detections, 0), err
}
