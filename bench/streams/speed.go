package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/testenv/trial"
)

const (
	liveStreams = 200
	chunk       = 20 * time.Millisecond
	chunkBytes  = 4 * audio.Rate * int(chunk/time.Millisecond) / 1000
)

func (s suite) speed(ctx context.Context) error {
	title := fmt.Sprintf("One word with five examples, on one core; delay with %d live streams in %v chunks",
		liveStreams, chunk)
	table := harness.NewTable(title,
		"Word", "Seconds of audio a second", "Median delay", "95th percentile", "Words timed")
	for _, word := range trial.WakePhrases {
		scene, err := s.wake(ctx, word)
		if err != nil {
			return err
		}
		err = errors.Join(
			s.timeScene(ctx, table, word, scene),
			s.Configure(ctx, phrase.Set{"only": {{Words: []string{word}, Min: 1, Max: 1}}}, nil),
			s.timeScene(ctx, table, word+", as a phrase", scene),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// timeScene adds a row for a scene, played at once and then live.
func (s suite) timeScene(ctx context.Context, table harness.Table, name string, scene *trial.Scene) error {
	body, began := scene.Sound.Bytes(), time.Now()
	if err := s.Stream(ctx, bytes.NewReader(body), func(hypothesis.Hypothesis) {}); err != nil {
		return err
	}
	rate := scene.Sound.Seconds() / time.Since(began).Seconds()
	delays, err := s.delays(ctx, scene)
	if err != nil {
		return err
	}
	table.Row(name, fmt.Sprintf("%.0f", rate), harness.Duration(harness.Quantile(delays, 0.5)),
		harness.Duration(harness.Quantile(delays, 0.95)), strconv.Itoa(len(delays)))
	return nil
}

// delays plays the seconds round each occurrence in real time, many at once,
// and returns how long after its end each word's detection arrived.
func (s suite) delays(ctx context.Context, scene *trial.Scene) ([]time.Duration, error) {
	const before, after = 3.0, 1.0 // seconds, from the word's end
	delays, errs := make([][]time.Duration, liveStreams), make([]error, liveStreams)
	var streams sync.WaitGroup
	for i := range liveStreams {
		o := scene.Spans[i%len(scene.Spans)]
		samples := scene.Sound[int((o.End-before)*audio.Rate):int((o.End+after)*audio.Rate)]
		live := &microphone{data: samples.Bytes(), began: time.Now()}
		streams.Go(func() {
			errs[i] = s.Stream(ctx, live, func(d hypothesis.Hypothesis) {
				if middle := (d.Start + d.End) / 2; before-(o.Length()) <= middle && middle <= before {
					delays[i] = append(delays[i], time.Since(live.began)-before*time.Second)
				}
			})
		})
		time.Sleep(3 * time.Millisecond)
	}
	streams.Wait()
	return slices.Concat(delays...), errors.Join(errs...)
}

// microphone gives each chunk of its data when that has had time to be said.
type microphone struct {
	data   []byte
	began  time.Time
	chunks int
}

func (m *microphone) Read(p []byte) (int, error) {
	if len(m.data) == 0 {
		return 0, io.EOF
	}
	m.chunks++
	time.Sleep(time.Until(m.began.Add(time.Duration(m.chunks) * chunk)))
	n := copy(p[:min(len(p), chunkBytes)], m.data)
	m.data = m.data[n:]
	return n, nil
}

// memory plays a scene again and again through one stream, and reads the server's size on the way.
func (s suite) memory(ctx context.Context, hours int) error {
	scene, err := s.wake(ctx, trial.WakePhrases[0])
	if err != nil {
		return err
	}
	body := scene.Sound.Bytes()
	repeats := make([]io.Reader, int(float64(hours)*3600/scene.Sound.Seconds())+2)
	for i := range repeats {
		repeats[i] = bytes.NewReader(body)
	}
	table := harness.NewTable("One long stream", "Hours of audio", "Detections", "Server's RAM")
	var count, hour int
	var sizeErr error
	err = s.Stream(ctx, io.MultiReader(repeats...), func(d hypothesis.Hypothesis) {
		if count++; int(d.End/3600) > hour {
			hour++
			size, err := s.Server.RSS()
			sizeErr = errors.Join(sizeErr, err)
			if hour == 1 || hour%4 == 0 || hour == hours {
				table.Row(strconv.Itoa(hour), strconv.Itoa(count), fmt.Sprintf("%.1f MB", float64(size)/1e6))
			}
		}
	})
	return errors.Join(err, sizeErr)
}
