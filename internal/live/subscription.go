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
	options    recogniser.Options
	spotter    *recogniser.Spotter // nil until input comes, so that an idle stream takes little memory
	metrics    *metrics.Stream
	counted    float64 // seconds that metrics has been told of
	behind     bool    // whether it has given up waiting for a change
}

// subscribe refuses a stream that could not listen if its input came now.
func subscribe(ctx context.Context, r *store.Recogniser, options recogniser.Options) (*subscription, error) {
	sub := &subscription{recogniser: r, options: options}
	trial, err := sub.listen(ctx)
	if err != nil {
		return nil, err
	}
	trial.Close()
	return sub, nil
}

func (sub *subscription) listen(ctx context.Context) (*recogniser.Spotter, error) {
	vocabulary, err := sub.recogniser.Vocabulary()
	if err != nil {
		return nil, err
	}
	sub.options.Rules = sub.recogniser.Rules
	spotter, err := vocabulary.Listen(ctx, sub.options)
	if err != nil {
		return nil, err // The spotter that comes with an error cannot be used.
	}
	return spotter, nil
}

// refresh starts the spotter, and takes up whatever has been taught, deleted or set since the last call.
func (sub *subscription) refresh(ctx context.Context, s *store.Store) (err error) {
	if sub.spotter == nil {
		sub.spotter, err = sub.listen(ctx)
		if err != nil {
			return err
		}
	}
	latest, err := s.LocalRecogniser(sub.recogniser.Name)
	switch {
	case err != nil || latest == sub.recogniser:
		return err
	case latest.Settings != sub.recogniser.Settings:
		return fault.New(fault.Conflict,
			"the recogniser's input, channels, rate or resolution changed while the stream was open")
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
