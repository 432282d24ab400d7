package handlers

import (
	"cmp"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/store"
)

func extractFeatures(r *request) (response, error) {
	frontEnd := cmp.Or(recogniser.FrontEnd(r.query.Get("front_end")), recogniser.Peaks)
	if frontEnd.Channels() == 0 {
		return nil, fault.Invalidf("query parameter front_end: must be %s or %s, not %.64q",
			recogniser.Peaks, recogniser.Bands, frontEnd)
	}
	heard, err := readUtterance(r, &store.Recogniser{}) // That hears audio.
	if err != nil {
		return nil, err
	}
	return ok(eventfile.Document{Channels: frontEnd.Channels(), Events: heard.utterance.Events(frontEnd)}), nil
}
