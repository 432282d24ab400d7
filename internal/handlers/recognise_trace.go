package handlers

import (
	"cmp"
	"context"
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
	"github.com/engram/engram/internal/engine/recogniser/words"
	"github.com/engram/engram/internal/input/eventfile"
)

// currentSamples is how many times a currents line samples each current.
const currentSamples = 100

// eventsLine opens a trace with the events that the model heard.
type eventsLine struct {
	Type      string  `json:"type"` // events
	Model     string  `json:"model"`
	Threshold float64 `json:"threshold"`
	eventfile.Document
}

// columnLine describes the column of one example. The best comes first.
type columnLine struct {
	Type        string     `json:"type"`   // column
	Column      int        `json:"column"` // its rank from 0, which its other lines repeat
	Word        string     `json:"word"`
	Example     string     `json:"example"`
	Score       float64    `json:"score"`                // spiking: gamma's peak; coincidence: the similarity, before words compete
	Coincidence *float64   `json:"coincidence,omitzero"` // only for that model: the share of events that coincide
	MeetingTime float64    `json:"meeting_time"`         // when the currents come closest
	Cells       []cellView `json:"cells"`
}

type cellView struct {
	Channel   int       `json:"channel"`
	DecayRate float64   `json:"decay_rate"` // a second
	Onsets    []float64 `json:"onsets"`     // at each, the cell's current is set to 1; empty if its event was not heard
}

// currentsLine samples a column's currents. There is none if no current flows.
type currentsLine struct {
	Type     string      `json:"type"` // currents
	Column   int         `json:"column"`
	Start    float64     `json:"start"`    // the time of the first sample
	Interval float64     `json:"interval"` // between samples
	Values   [][]float64 `json:"values"`   // for each of the column's cells
}

// spikesLine is sent only by the spiking model.
type spikesLine struct {
	Type           string      `json:"type"` // spikes
	Column         int         `json:"column"`
	Alpha          [][]float64 `json:"alpha"` // the times of each cell's spikes
	Beta           [][]float64 `json:"beta"`
	Gamma          []float64   `json:"gamma"`
	GammaPotential samplesView `json:"gamma_potential"` // on the scale of scores
}

type samplesView struct {
	Start    float64   `json:"start"`
	Interval float64   `json:"interval"`
	Values   []float64 `json:"values"`
}

type recognitionResultLine struct {
	Type string `json:"type"` // result
	recognitionResult
}

// recognitionTrace is the workings of either model.
type recognitionTrace struct {
	channels int // of the model's front end
	events   []features.Event
	columns  []columnLine
	spikes   []spikesLine // one for each column, or none
	result   words.Result
}

func (s *Server) traceRecognition(r *request) (response, error) {
	job, err := s.readRecognition(r)
	if err != nil {
		return nil, err
	}
	run := job.traceCoincidence
	if job.model == spikingModel {
		run = job.traceSpiking
	}
	trace, err := run(r.Context())
	if err != nil {
		return nil, err
	}
	first := eventsLine{
		Type: "events", Model: job.model, Threshold: effective(job.options.Threshold),
		Document: eventfile.NewDocument(cmp.Or(job.recogniser.Settings.Channels, trace.channels), trace.events),
	}
	last := recognitionResultLine{Type: "result", recognitionResult: s.concludeRecognition(job, trace.result)}
	return streamed(func(lines *lineWriter) error {
		err := sendLine(lines, first)
		for i := 0; i < len(trace.columns) && err == nil; i++ {
			err = trace.sendColumn(lines, i)
		}
		if err != nil {
			return err
		}
		return sendLine(lines, last)
	}), nil
}

func (t recognitionTrace) sendColumn(lines *lineWriter, i int) error {
	err := sendLine(lines, t.columns[i])
	if currents, flow := sampleCurrents(t.columns[i]); flow && err == nil {
		err = sendLine(lines, currents)
	}
	if t.spikes != nil && err == nil {
		err = sendLine(lines, t.spikes[i])
	}
	return err
}

func (job recognition) traceCoincidence(ctx context.Context) (recognitionTrace, error) {
	trace, err := job.models.Vocabulary.Trace(ctx, job.utterance, job.options.Options)
	t := recognitionTrace{channels: features.Channels, events: trace.Events, result: trace.Result}
	for i, c := range trace.Columns {
		line := columnLine{
			Type: "column", Column: i, Word: c.Word, Example: c.Example,
			Score: shortScore(c.Similarity), Coincidence: new(shortScore(c.Coincidence)), MeetingTime: c.MeetingTime,
		}
		for _, cell := range c.Cells {
			view := cellView{Channel: cell.Channel, DecayRate: cell.DecayRate}
			if cell.Heard {
				view.Onsets = []float64{cell.Onset}
			}
			line.Cells = append(line.Cells, view)
		}
		t.columns = append(t.columns, line)
	}
	return t, err
}

func (job recognition) traceSpiking(ctx context.Context) (recognitionTrace, error) {
	trace, err := job.models.Spiking.Trace(ctx, job.utterance, job.options)
	t := recognitionTrace{channels: spiking.Channels, events: trace.Events, result: trace.Result}
	for i, c := range trace.Columns {
		line := columnLine{Type: "column", Column: i, Word: c.Word, Example: c.Example, Score: shortScore(c.Score), MeetingTime: c.PeakTime}
		decimals := 2 - int(math.Floor(math.Log10(c.Gamma.Interval))) // far finer than a step
		spikes := spikesLine{
			Type: "spikes", Column: i, Gamma: roundAll(c.Gamma.Spikes, decimals),
			GammaPotential: samplesView{Start: c.Gamma.Start, Interval: c.Gamma.Interval, Values: roundAll(c.Gamma.Potential, 4)},
		}
		for _, row := range c.Rows {
			line.Cells = append(line.Cells, cellView{Channel: row.Channel, DecayRate: row.DecayRate, Onsets: row.Onsets})
			spikes.Alpha = append(spikes.Alpha, roundAll(row.Alpha, decimals))
			spikes.Beta = append(spikes.Beta, roundAll(row.Beta, decimals))
		}
		t.columns, t.spikes = append(t.columns, line), append(t.spikes, spikes)
	}
	return t, err
}

// roundAll rounds in place.
func roundAll(values []float64, decimals int) []float64 {
	for i, x := range values {
		values[i] = roundTo(x, decimals)
	}
	return values
}

// sampleCurrents covers the time from the first onset until every current has died.
func sampleCurrents(column columnLine) (line currentsLine, flow bool) {
	start, end := math.Inf(1), math.Inf(-1)
	for _, cell := range column.Cells {
		for _, onset := range cell.Onsets {
			start, end = min(start, onset), max(end, onset+1/cell.DecayRate)
		}
	}
	if math.IsInf(end, 0) {
		return line, false
	}
	line = currentsLine{Type: "currents", Column: column.Column, Start: start, Interval: (end - start) / (currentSamples - 1)}
	for _, cell := range column.Cells {
		values := make([]float64, currentSamples)
		for i := range values {
			values[i] = roundTo(cell.currentAt(start+float64(i)*line.Interval), 3)
		}
		line.Values = append(line.Values, values)
	}
	return line, true
}

func (c cellView) currentAt(time float64) (current float64) {
	for _, onset := range c.Onsets {
		if onset <= time {
			current = max(current, 1-c.DecayRate*(time-onset))
		}
	}
	return current
}
