package recogniser

import (
	"context"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
	"github.com/engram/engram/internal/fault"
)

// wireSpiking returns a network with a column for each example, and none for a counter-example.
func wireSpiking(examples []*Example) *spiking.Network {
	var taught []spiking.Example
	for _, e := range examples {
		if e.Word != "" {
			taught = append(taught, spiking.Example{ID: e.ID, Word: e.Word, Events: e.spikes})
		}
	}
	return spiking.New(taught)
}

// spikingHearing is an utterance as Wills's network hears it.
type spikingHearing struct {
	question
	network *spiking.Network
	options spiking.Options
}

func newSpikingHearing(q question) (hearing, error) {
	if q.vocabulary.settings.Samples() {
		return nil, fault.Invalidf("model: only %s hears samples", Coincidence)
	}
	options := spiking.Options{Words: q.words, Threshold: q.threshold(""), Seed: q.Seed, CutLateral: q.CutLateral}
	return &spikingHearing{question: q, network: q.vocabulary.spiking(), options: options}, nil
}

func (h *spikingHearing) recognise(ctx context.Context) (Result, error) {
	ranked, err := h.network.Recognise(ctx, h.utterance.Events(Bands), h.options)
	return h.result(hypothesis.Ranking{Words: ranked}), err
}

func (h *spikingHearing) trace(ctx context.Context) (Trace, error) {
	trace := h.newTrace(Bands)
	workings, err := h.network.Trace(ctx, trace.Events, h.options)
	trace.Result = h.result(hypothesis.Ranking{Words: workings.Hypotheses})
	for _, c := range workings.Columns {
		column := Column{
			Example:     c.Example,
			Word:        c.Word,
			Score:       c.Score,
			MeetingTime: c.PeakTime,
			Spikes:      &Spikes{Gamma: c.Gamma},
		}
		for _, row := range c.Rows {
			cell := Cell{Channel: row.Channel, DecayRate: row.DecayRate, Onsets: row.Onsets}
			column.Cells = append(column.Cells, cell)
			column.Spikes.Alpha = append(column.Spikes.Alpha, row.Alpha)
			column.Spikes.Beta = append(column.Spikes.Beta, row.Beta)
		}
		trace.Columns = append(trace.Columns, column)
	}
	return trace, err
}
