package words

import (
	"context"

	"github.com/engram/engram/internal/engine/features"
)

// Trace shows how a result came about.
type Trace struct {
	Events  []features.Event // that were heard
	Columns []ColumnTrace    // best first
	Result  Result
}

// ColumnTrace is one example's answer to an utterance, in Wills's terms: each
// event starts a current that falls from 1 at its cell's rate, and the currents
// meet if the events came as they were taught.
type ColumnTrace struct {
	Example, Word string
	Coincidence   float64 // the share of events that coincide, from 0 to 1
	Similarity    float64 // that with the matched filter's verdict, for audio
	MeetingTime   float64 // when the currents come closest, on the utterance's clock
	Cells         []Cell  // of the example's strongest events, in the order taught
}

// Cell listens for one of an example's events.
type Cell struct {
	Channel   int
	DecayRate float64 // a second
	Heard     bool    // whether its channel fired near the expected time
	Onset     float64 // when, if so; its current at t is 1 − DecayRate·(t − Onset)
}

// Trace is Recognise with its workings.
func (v *Vocabulary) Trace(ctx context.Context, u *Utterance, o Options) (Trace, error) {
	result, err := v.Recognise(ctx, u, o)
	return Trace{Events: u.Events(), Result: result}, err
}
