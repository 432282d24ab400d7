package recogniser

import (
	"context"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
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

func (o *Options) forSpiking(words []string) spiking.Options {
	return spiking.Options{Words: words, Threshold: o.threshold(""), Seed: o.Seed, CutLateral: o.CutLateral}
}

func (v *Vocabulary) traceSpiking(ctx context.Context, u *Utterance, o Options) (Trace, error) {
	words, err := v.admit(ctx, u, &o)
	if err != nil {
		return Trace{}, err
	}
	trace := v.newTrace(u, Bands, &o)
	workings, err := v.spiking().Trace(ctx, trace.Events, o.forSpiking(words))
	trace.Result = o.result(u, hypothesis.Ranking{Words: workings.Hypotheses})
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
