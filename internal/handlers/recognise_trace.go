package handlers

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/eventfile"
)

// currentSamples is how many times a currents line samples each current.
const currentSamples = 100

// traceStart is what the first line of every trace has.
type traceStart struct {
	Type      string  `json:"type"` // events or samples
	Model     string  `json:"model"`
	Threshold float64 `json:"threshold"`
}

// eventsLine opens a trace with the events that the model heard.
type eventsLine struct {
	traceStart
	eventfile.Document
}

// samplesLine opens the trace of a sensor's samples.
type samplesLine struct {
	traceStart
	*recogniser.Signal
}

type pairView struct {
	Taught float64 `json:"taught"` // a time in the example
	Heard  float64 `json:"heard"`  // and in the clip
	Weight float64 `json:"weight"`
}

// columnLine describes the column of one example. The best comes first. Its Score is gamma's
// peak in the spiking model, and in the coincidence model the similarity before words compete.
type columnLine struct {
	Type        string             `json:"type"`   // column
	Column      int                `json:"column"` // its rank from 0, which its other lines repeat
	Word        string             `json:"word"`
	Example     string             `json:"example"`
	Score       float64            `json:"score"`
	Coincidence *float64           `json:"coincidence,omitzero"` // only for that model: the share of events that coincide
	MeetingTime float64            `json:"meeting_time"`         // when the currents come closest
	Cells       []recogniser.Cell  `json:"cells"`
	Samples     *recogniser.Signal `json:"samples,omitzero"` // the example's, laid over those that were heard
	Path        []pairView         `json:"path,omitempty"`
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

func (s *Server) traceRecognition(r *request) (response, error) {
	job, err := s.readRecognition(r)
	if err != nil {
		return nil, err
	}
	trace, err := job.vocabulary.Trace(r.Context(), job.utterance, job.options)
	if err != nil {
		return nil, err
	}
	last := recognitionResultLine{Type: "result", recognitionResult: s.concludeRecognition(r, job, trace.Result)}
	return streamed(func(lines *lineWriter) error {
		if err := sendInput(lines, job.options.Model, trace); err != nil {
			return err
		}
		for rank, column := range trace.Columns {
			if err := sendColumn(lines, rank, column); err != nil {
				return err
			}
		}
		return sendLine(lines, last)
	}), nil
}

func sendInput(lines *lineWriter, model recogniser.Model, trace recogniser.Trace) error {
	start := traceStart{Type: "events", Model: string(model), Threshold: trace.Threshold}
	if trace.Samples == nil {
		return sendLine(lines, eventsLine{start, eventfile.Document{Channels: trace.Channels, Events: trace.Events}})
	}
	start.Type = "samples"
	return sendLine(lines, samplesLine{start, trace.Samples})
}

func sendColumn(lines *lineWriter, rank int, c recogniser.Column) error {
	if err := sendLine(lines, viewColumn(rank, c)); err != nil {
		return err
	}
	if currents, flows := viewCurrents(rank, c); flows {
		if err := sendLine(lines, currents); err != nil {
			return err
		}
	}
	if c.Spikes == nil {
		return nil
	}
	return sendLine(lines, viewSpikes(rank, c.Spikes))
}

func viewColumn(rank int, c recogniser.Column) columnLine {
	line := columnLine{
		Type:        "column",
		Column:      rank,
		Word:        c.Word,
		Example:     c.Example,
		Score:       shortScore(c.Score),
		MeetingTime: c.MeetingTime,
		Samples:     c.Samples,
		Cells:       c.Cells,
	}
	if c.Coincidence != nil {
		line.Coincidence = new(roundTo(*c.Coincidence, 4))
	}
	for _, pair := range c.Path {
		line.Path = append(line.Path, pairView{Taught: pair.Taught, Heard: pair.Heard, Weight: roundTo(pair.Weight, 3)})
	}
	return line
}

func viewCurrents(rank int, c recogniser.Column) (line currentsLine, flows bool) {
	span, flows := c.Flow()
	if !flows {
		return line, false
	}
	line = currentsLine{
		Type:     "currents",
		Column:   rank,
		Start:    span.Start,
		Interval: span.Length() / (currentSamples - 1),
	}
	for _, cell := range c.Cells {
		values := make([]float64, currentSamples)
		for i := range values {
			values[i] = roundTo(cell.Current(span.Start+float64(i)*line.Interval), 3)
		}
		line.Values = append(line.Values, values)
	}
	return line, true
}

func viewSpikes(rank int, s *recogniser.Spikes) spikesLine {
	decimals := 2 - int(math.Floor(math.Log10(s.Gamma.Interval))) // This is far finer than a step.
	line := spikesLine{
		Type: "spikes", Column: rank, Gamma: roundAll(s.Gamma.Spikes, decimals),
		GammaPotential: samplesView{
			Start:    s.Gamma.Start,
			Interval: s.Gamma.Interval,
			Values:   roundAll(s.Gamma.Potential, 4),
		},
	}
	for i := range s.Alpha {
		line.Alpha = append(line.Alpha, roundAll(s.Alpha[i], decimals))
		line.Beta = append(line.Beta, roundAll(s.Beta[i], decimals))
	}
	return line
}

// roundAll rounds in place.
func roundAll(values []float64, decimals int) []float64 {
	for i, x := range values {
		values[i] = roundTo(x, decimals)
	}
	return values
}
