// Package eventfile reads events as JSON or as a table, and writes them as JSON.
//
// A clip is one document, {"events":[…]}, or NDJSON. A line of NDJSON is an
// event, such a document, or {"time":t} alone, which moves a stream's clock on.
// A table has the header channel,time, and perhaps strength.
package eventfile

import (
	"bytes"
	"io"
	"math"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/input/table"
	"github.com/engram/engram/internal/limits"
)

// Document is a clip of events as the service writes it.
type Document struct {
	Channels int              `json:"channels"` // how many the source has
	Events   []features.Event `json:"events"`   // in order of time
}

// Line is what one line of NDJSON says.
type Line struct {
	Events []features.Event
	Clock  *float64 // set if the line holds only a time
}

// Lines passes each line of NDJSON, or row of a table, to use as it arrives. A fault, from use
// too, names the line.
func Lines(r io.Reader, s recogniser.Settings, use func(Line) error) error {
	take := func(v value) error {
		line, err := v.line(s)
		if err != nil {
			return err
		}
		return use(line)
	}
	text, isJSON := jsonio.Peek(r)
	if isJSON {
		return jsonio.Lines(text, take)
	}
	layout := table.Layout{Names: []string{"channel", "time", "strength"}, Defaults: map[string]float64{"strength": 1}}
	return table.Scan(text, layout, func(row []float64) error {
		return take(value{spelling: spelling{Channel: &row[0], Time: &row[1], Strength: &row[2]}})
	})
}

var errTooMany = fault.New(fault.TooLarge, "a clip may hold at most %d events", limits.ClipEvents)

// Read returns the events of a clip, in the order given.
func Read(data []byte, s recogniser.Settings) (events []features.Event, _ error) {
	add := func(line Line) error {
		events = append(events, line.Events...)
		if len(events) > limits.ClipEvents {
			return errTooMany
		}
		return nil
	}
	if _, isJSON := jsonio.Peek(bytes.NewReader(data)); !isJSON {
		err := Lines(bytes.NewReader(data), s, add)
		return events, err
	}
	// An event has a brace and at most three commas, so a huge clip is refused before it is decoded.
	if max(bytes.Count(data, []byte("{"))-1, bytes.Count(data, []byte(","))/3) > limits.ClipEvents {
		return nil, errTooMany
	}
	err := jsonio.Values(data, func(raw jsontext.Value) error {
		line, err := decode(raw, s)
		if err != nil {
			return err
		}
		return add(line)
	})
	return events, err
}

// decode reads one value of a clip, which may also be a bare array of events.
func decode(raw jsontext.Value, s recogniser.Settings) (_ Line, err error) {
	var v value
	if raw.Kind() == '[' {
		err = jsonio.Unmarshal(raw, &v.Events)
	} else {
		err = jsonio.Unmarshal(raw, &v)
	}
	if err != nil {
		return Line{}, err
	}
	return v.line(s)
}

// value is any of the three things that a line may be.
type value struct {
	spelling
	Channels *float64   `json:"channels"`
	Events   []spelling `json:"events"`
}

// spelling is an event as a caller writes it.
type spelling struct {
	Channel  *float64 `json:"channel"` // data frames write 3 as 3.0
	Time     *float64 `json:"time"`
	Strength *float64 `json:"strength"`
}

func (v value) line(s recogniser.Settings) (Line, error) {
	switch {
	case v.Channels != nil && *v.Channels > float64(s.Channels):
		return Line{}, fault.Invalidf("channels: the events are on %v channels, but the recogniser has %d",
			*v.Channels, s.Channels)
	case v.Events != nil && v.spelling != spelling{}:
		return Line{}, fault.Invalidf("events: cannot stand beside channel, time or strength")
	case v.Events != nil:
		return list(v.Events, s)
	case v.spelling == spelling{}:
		return Line{}, fault.Invalidf("events: is missing")
	case v.Channel == nil && v.Strength == nil:
		return Line{Clock: v.Time}, s.Check(features.Event{Time: *v.Time})
	}
	e, err := v.event(s)
	return Line{Events: []features.Event{e}}, err
}

func list(spellings []spelling, s recogniser.Settings) (Line, error) {
	events := make([]features.Event, len(spellings))
	for i, spelt := range spellings {
		var err error
		events[i], err = spelt.event(s)
		if err != nil {
			return Line{}, fault.At(err, "events[%d]", i)
		}
	}
	return Line{Events: events}, nil
}

func (p spelling) event(s recogniser.Settings) (features.Event, error) {
	switch {
	case p.Channel == nil:
		return features.Event{}, fault.Invalidf("channel: is missing")
	case p.Time == nil:
		return features.Event{}, fault.Invalidf("time: is missing")
	case *p.Channel != math.Trunc(*p.Channel) || math.Abs(*p.Channel) > math.MaxInt32:
		return features.Event{}, fault.Invalidf("channel: %v is not a whole number from 0 to %d",
			*p.Channel, s.Channels-1)
	}
	e := features.Event{Channel: int(*p.Channel), Time: *p.Time, Strength: 1}
	if p.Strength != nil {
		e.Strength = *p.Strength
	}
	return e, s.Check(e)
}
