package handlers

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
)

// recallOptions has its filter as text, whose memory is reserved before it is parsed.
type recallOptions struct {
	memory.Options
	Filter jsontext.Value `json:"filter,omitzero"`
}

func viewOptions(o memory.Options) recallOptions {
	view := recallOptions{Options: o}
	if o.Filter != nil {
		view.Filter = jsontext.Value(o.Filter.String())
	}
	return view
}

func (o recallOptions) options(r *request) (_ memory.Options, err error) {
	o.Options.Filter, err = r.parseFilter(o.Filter)
	return o.Options, err
}

// parseFilter reserves a filter's memory, and then reads it. It is nil if there is no text.
func (r *request) parseFilter(text jsontext.Value) (wanted filter.Filter, err error) {
	if len(text) == 0 {
		return nil, nil
	}
	if err := r.memory.Grow(filter.ParsedSize(text)); err != nil {
		return nil, err
	}
	err = jsonio.Unmarshal(text, &wanted)
	if err == nil {
		err = wanted.CheckBounds()
	}
	return wanted, fault.At(err, "filter")
}

// where returns the codes that pass a filter. One that has to read much
// metadata takes a turn of its own, before the request's other work has one.
func (r *request) where(codes *bank.Snapshot, wanted filter.Filter) (*bank.Snapshot, error) {
	if err := r.admit(codes.WhereCost(wanted)); err != nil {
		return nil, err
	}
	defer r.writer.turn.end()
	return codes.Where(r.Context(), wanted)
}
