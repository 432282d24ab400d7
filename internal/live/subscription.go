package live

import (
	"context"
	"time"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/store"
)

// changeWait is the longest that a stream waits for a changed recogniser. One
// that takes longer to derive is taken up when it is ready.
const changeWait = 100 * time.Millisecond

// subscription is one recogniser's part in a stream.
type subscription struct {
	recogniser *store.Recogniser
	spotter    *recogniser.Spotter
	metrics    *metrics.Stream
	counted    float64 // seconds that metrics has been told of
	behind     bool    // whether it has given up waiting for a change
}

func subscribe(ctx context.Context, r *store.Recogniser, options recogniser.Options) (*subscription, error) {
	vocabulary, err := r.Vocabulary()
	if err != nil {
		return nil, err
	}
	sub := &subscription{recogniser: r}
	options.Rules = r.Rules
	sub.spotter, err = vocabulary.Listen(ctx, options)
	return sub, err
}

// refresh takes up whatever has been taught, deleted or set since the last call.
func (sub *subscription) refresh(s *store.Store) error {
	latest, err := s.LocalRecogniser(sub.recogniser.Name)
	switch {
	case err != nil || latest == sub.recogniser:
		return err
	case latest.Settings != sub.recogniser.Settings:
		return fault.New(fault.Conflict,
			"the recogniser's input, channels or resolution changed while the stream was open")
	}
	sub.behind = !sub.await(latest.Prepared())
	if sub.behind {
		return nil
	}
	vocabulary, err := latest.Vocabulary()
	if err != nil {
		return err
	}
	sub.recogniser = latest
	return sub.spotter.Swap(vocabulary, latest.Rules)
}

// await reports whether a change is ready. It waits for one only once.
func (sub *subscription) await(prepared <-chan struct{}) bool {
	if !sub.behind {
		select {
		case <-prepared:
		case <-time.After(changeWait):
		}
	}
	select {
	case <-prepared:
		return true
	default:
		return false
	}
}

// count tells the metrics of the input taken since the last call, and its detections.
func (sub *subscription) count(detections int) {
	seconds := sub.spotter.Seconds()
	sub.metrics.Heard(seconds-sub.counted, detections)
	sub.counted = seconds
}
