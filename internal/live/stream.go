package live

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/input/samplefile"
	"github.com/engram/engram/internal/store"
)

// These bound the work between two looks at the store and the turns.
const (
	chunkSamples = audio.Rate / 4
	chunkRows    = 32
)

// Client is the far end of a stream, as a transport presents it.
type Client interface {
	// Read gives audio, events or samples, and fails if the client stays silent.
	io.Reader
	// Interrupt, from another goroutine, makes Read fail now and later.
	Interrupt()
	// Begin is called once the input has proved to be of a kind that is read.
	Begin()
	// Detect reports a word or a phrase. With FlushAfter, another goroutine may call it while Read waits.
	Detect(recogniser.Match) error
	// Warn reports something that went unheard, and why. It is called as Detect is.
	Warn(recogniser.Warning) error
}

// Stream is an open stream. It is not safe for concurrent use.
type Stream struct {
	// FlushAfter, unless it is 0, is how long the input may pause before what has been heard is decided.
	FlushAfter time.Duration
	// ExamineRaw makes the stream refuse a file that is said to be raw audio, and warn of raw audio that is wrongly described.
	ExamineRaw bool

	hub           *Hub
	subscriptions []*subscription
	pacer         pacer
	client        Client
	lost          bool // the client cannot be told anything more
	detections    int
	window        clip.Clip // the latest input, while raw audio is being examined
	examined      int       // windows
	crowded       bool      // more than mostExamined streams were open with it
}

// Seconds returns how much input has been heard.
func (s *Stream) Seconds() float64 { return s.subscriptions[0].counted }

// Detections returns how many words have been reported.
func (s *Stream) Detections() int { return s.detections }

// Close gives up the stream's place in the hub.
func (s *Stream) Close() {
	for _, sub := range s.subscriptions {
		sub.metrics.Close()
		if sub.spotter != nil {
			sub.spotter.Close()
		}
	}
	s.hub.leave()
}

// Listen spots words until the input ends, when it returns nil, or fails, or
// the hub is drained, when it returns ErrShutdown. In each case a word that was
// still undecided is reported first. Call it once. raw is as for audio.Open.
func (s *Stream) Listen(ctx context.Context, client Client, raw *audio.Raw) error {
	s.client = client
	stop := s.interruptOnDrain()
	defer stop()
	s.pacer.beginWork()
	defer s.pacer.endWork()

	var err error
	switch s.subscriptions[0].recogniser.Input() {
	case store.AudioInput:
		err = s.hearAudio(ctx, raw)
	case store.SamplesInput:
		err = s.hearSamples(ctx)
	case store.EventsInput:
		err = s.hearEvents(ctx)
	}
	err = cmp.Or(err, s.flush(), s.examine(ctx))
	if err != nil && s.hub.draining.Err() != nil {
		return ErrShutdown
	}
	return err
}

// interruptOnDrain interrupts the client if the hub is drained. Once stop has
// returned, the client is not touched.
func (s *Stream) interruptOnDrain() (stop func()) {
	var once sync.Once
	cancel := context.AfterFunc(s.hub.draining, func() { once.Do(s.client.Interrupt) })
	return func() {
		cancel()
		once.Do(func() {}) // waits for an Interrupt that has begun, and prevents a later one
	}
}

func (s *Stream) hearAudio(ctx context.Context, raw *audio.Raw) error {
	var input io.Reader = pacedReader{s}
	if s.ExamineRaw && raw != nil {
		if !s.crowded {
			s.window.Raw = raw
		}
		buffered := bufio.NewReaderSize(input, audio.RawPeekBytes)
		if err := audio.CheckRaw(buffered); err != nil {
			return err
		}
		input = buffered
	}
	decoder, err := audio.Open(ctx, input, raw)
	if err != nil {
		return err
	}
	s.waitFor(s.client.Begin)
	samples := make([]float32, chunkSamples)
	for {
		n, err := decoder.Read(samples)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := s.checkpoint(ctx); err != nil {
			return err
		}
		for _, sub := range s.subscriptions {
			if err := s.report(sub, sub.spotter.Feed(samples[:n])); err != nil {
				return err
			}
		}
		if len(s.window.Data) >= windowBytes {
			if err := s.examine(ctx); err != nil {
				return err
			}
		}
	}
}

func (s *Stream) hearEvents(ctx context.Context) error {
	sub := s.subscriptions[0]
	take := func(detections []recogniser.Match, refusal error) error {
		return cmp.Or(s.report(sub, detections), refusal)
	}
	begin := sync.OnceFunc(func() { s.waitFor(s.client.Begin) })
	return eventfile.Lines(pacedReader{s}, sub.recogniser.Settings, func(line eventfile.Line) error {
		begin()
		for _, event := range line.Events {
			if err := s.checkpoint(ctx); err != nil {
				return err
			}
			if err := take(sub.spotter.Event(event)); err != nil {
				return err
			}
		}
		if line.Clock == nil {
			return nil
		}
		if err := s.checkpoint(ctx); err != nil {
			return err
		}
		return take(sub.spotter.Advance(*line.Clock))
	})
}

func (s *Stream) hearSamples(ctx context.Context) error {
	sub := s.subscriptions[0]
	shape := samplefile.Shape{Channels: sub.recogniser.Settings.Channels, Columns: sub.recogniser.Columns}
	begin := sync.OnceFunc(func() { s.waitFor(s.client.Begin) })
	return samplefile.Lines(pacedReader{s}, shape, func(values []float64) error {
		begin()
		for rows := range slices.Chunk(values, chunkRows*shape.Channels) {
			if err := s.checkpoint(ctx); err != nil {
				return err
			}
			detections, refusal := sub.spotter.Rows(rows)
			if err := cmp.Or(s.report(sub, detections), refusal); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkpoint comes before each piece of spotting: it stops, yields and takes up
// changes as needed. A few compressed bytes can hold hours, so doing this at each read
// would not be often enough.
func (s *Stream) checkpoint(ctx context.Context) error {
	if err := cmp.Or(ctx.Err(), s.hub.draining.Err()); err != nil {
		return err
	}
	s.pacer.endWork() // lets another stream have a turn
	s.pacer.beginWork()
	for _, sub := range s.subscriptions {
		if err := sub.refresh(ctx, s.hub.store); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stream) report(sub *subscription, detections []recogniser.Match) error {
	sub.count(len(detections))
	for _, detection := range detections {
		if err := s.tell(func() error { return s.client.Detect(detection) }); err != nil {
			return err
		}
		s.detections++
	}
	for _, span := range sub.spotter.Overruns() {
		message := fmt.Sprintf("the utterance from %.2f s to %.2f s was not heard, since it is longer than a phrase may be",
			span.Start, span.End)
		if err := s.warn(string(recogniser.TooLong), message); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stream) warn(code, message string) error {
	return s.tell(func() error { return s.client.Warn(recogniser.Warning{Code: code, Message: message}) })
}

// tell sends the client something, and notes if it has gone.
func (s *Stream) tell(send func() error) (err error) {
	s.waitFor(func() { err = send() })
	s.lost = err != nil
	return err
}

// waitFor makes a call that may wait for the client, and so does not count as work.
func (s *Stream) waitFor(call func()) {
	s.pacer.endWork()
	defer s.pacer.beginWork()
	call()
}

// pacedReader reads from the stream's client, and tells the pacer that this is waiting.
type pacedReader struct{ *Stream }

func (r pacedReader) Read(p []byte) (n int, err error) {
	r.waitFor(func() {
		stop := r.flushWhileWaiting()
		n, err = r.client.Read(p)
		err = cmp.Or(stop(), err)
	})
	if r.window.Raw != nil {
		r.window.Data = append(r.window.Data, p[:n]...)
	}
	return n, err
}

// flushWhileWaiting decides what has been heard if stop is not called within FlushAfter.
// Until stop returns, the stream belongs to the timer. The error is that of telling the client.
func (s *Stream) flushWhileWaiting() (stop func() error) {
	if s.FlushAfter == 0 {
		return func() error { return nil }
	}
	flushed := make(chan error, 1)
	timer := time.AfterFunc(s.FlushAfter, func() {
		s.pacer.beginWork()
		err := s.flush()
		s.pacer.endWork()
		flushed <- err
	})
	return func() error {
		if timer.Stop() {
			return nil
		}
		return <-flushed
	}
}

// flush reports whatever is still undecided, unless the client has gone.
func (s *Stream) flush() (err error) {
	for _, sub := range s.subscriptions {
		if !s.lost && sub.spotter != nil {
			err = cmp.Or(err, s.report(sub, sub.spotter.Flush()))
		}
	}
	return err
}
