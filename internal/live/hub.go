// Package live runs the streams in which words are spotted, whatever carries
// them: HTTP, a WebSocket or Wyoming.
//
// A stream is one goroutine that reads, decodes, spots and reports in turn. It
// has no queue, so a client that is slow to take detections slows its own input.
package live

import (
	"context"
	"sync"
	"time"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
)

const closeWait = 3 * time.Second

// ErrShutdown ends the streams of a hub that is drained, and refuses new ones.
var ErrShutdown = fault.New(fault.Unavailable, "the server is stopping")

// Hub holds what a server's streams share. It is safe for concurrent use.
type Hub struct {
	store   *store.Store
	metrics *metrics.Metrics
	limit   int
	turns   *parallel.Semaphore // see pacer

	draining context.Context
	drain    context.CancelFunc

	mu     sync.Mutex
	open   int
	closed sync.WaitGroup
}

// NewHub returns a hub that allows limit streams to be open at once.
func NewHub(s *store.Store, m *metrics.Metrics, limit int) *Hub {
	turns := parallel.NewSemaphore(func(cores int) int { return max(1, cores-1) })
	h := &Hub{store: s, metrics: m, limit: limit, turns: turns}
	h.draining, h.drain = context.WithCancel(context.Background())
	return h
}

// Open starts a stream that each of the recognisers hears. They must all take
// audio, unless there is only one. Its memory is reserved from ctx, and the caller closes it.
func (h *Hub) Open(ctx context.Context, options recogniser.Options, recognisers ...*store.Recogniser) (*Stream, error) {
	ram.From(ctx).MarkLasting()
	s := &Stream{hub: h, pacer: pacer{turns: h.turns}}
	for _, r := range recognisers {
		sub, err := subscribe(ctx, r, options)
		if err != nil {
			return nil, err
		}
		s.subscriptions = append(s.subscriptions, sub)
	}
	if err := h.enter(s); err != nil {
		return nil, err
	}
	for _, sub := range s.subscriptions {
		sub.metrics = h.metrics.OpenStream(sub.recogniser.Name)
	}
	return s, nil
}

// Recognise hears a whole utterance that a live client has sent, by the recogniser's
// own rules, and counts it in the metrics as a clip. A long one takes turns as a replayed
// recording does, and a command is heard at once.
func (h *Hub) Recognise(ctx context.Context, r *store.Recogniser, u *recogniser.Utterance) (recogniser.Result, error) {
	const workPerSecond = time.Millisecond
	pacer := newPacer(h.turns, time.Duration(u.Seconds()*float64(workPerSecond)))
	pacer.beginWork()
	defer pacer.endWork()

	began := time.Now()
	vocabulary, err := r.Vocabulary()
	if err != nil {
		return recogniser.Result{}, err
	}
	result, err := vocabulary.Recognise(ctx, u, recogniser.Options{Rules: r.Rules})
	if err != nil {
		return recogniser.Result{}, err
	}
	h.metrics.Recognition(r.Name, string(recogniser.Coincidence), result.Outcome(), time.Since(began))
	return result, nil
}

func (h *Hub) enter(s *Stream) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.draining.Err() != nil {
		return ErrShutdown
	}
	if h.open >= h.limit {
		return fault.New(fault.Overloaded, "%d streams are open already, which is this server's limit", h.limit)
	}
	h.open++
	s.crowded = h.open > mostExamined
	h.closed.Add(1)
	return nil
}

func (h *Hub) leave() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open--
	h.closed.Done()
}

// Drain ends every stream as if its input had ended.
func (h *Hub) Drain() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.drain()
}

// Close drains the hub, and gives its streams a moment to send their last lines. An
// http.Server that shuts down does not wait for its WebSockets.
func (h *Hub) Close() {
	h.Drain()
	ctx, done := context.WithTimeout(context.Background(), closeWait)
	go func() {
		h.closed.Wait()
		done()
	}()
	<-ctx.Done()
}
