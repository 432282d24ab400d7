package handlers

import (
	"cmp"
	"time"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/fault"
)

func (s *Server) vote(r *request) (response, error) {
	var body batchRequest
	network, err := readProbes(r, &body, &body.Probes)
	if err != nil {
		return nil, err
	}
	if body.Dynamics != nil {
		return nil, fault.Invalidf("dynamics: a vote runs no model")
	}
	defaults := network.Defaults
	defaults.Dynamics = nil
	defaults.TopK = nil // it counts candidates, not groups
	c, err := s.newRecall(r, network, body.recallOptions, defaults)
	if err != nil {
		return nil, err
	}
	if err := c.checkAll(&body.Probes); err != nil {
		return nil, err
	}
	// Judging the hits may cost more than the scan, so a vote does not join the lane for scans.
	groups, err := c.Vote(r.Context(), body.Probes.probes, func(cost time.Duration) error {
		r.writer.turn.end()
		return r.admit(cost)
	})
	if err != nil {
		return nil, err
	}
	c.record("vote", nil)
	return answerWith(mediaJSON, network.Shape, func(w *codeWriter) error {
		w.raw(`{"groups":[`)
		for i, group := range groups {
			w.separator(i)
			w.group(group, body.Probes.name(group.Probe), cmp.Or(body.MaxShift, defaults.MaxShift) != nil)
		}
		w.raw("]}\n")
		return nil
	}), nil
}

func (w *codeWriter) group(group *memory.Group, probeName string, shifted bool) {
	w.stored(`{"value":`, group.Value)
	w.int(`,"distinct":`, group.Distinct)
	w.int(`,"probes":`, group.Probes)
	w.int(`,"codes":`, group.Codes)
	w.raw(`,"best":`)
	w.hit(group.Best, shifted)
	w.int(`,"probe":`, group.Probe)
	if probeName != "" {
		w.string(`,"probe_name":`, probeName)
	}
	w.float(`,"false_match_probability":`, group.FalseMatchProbability)
	w.stored(`,"metadata":`, group.Best.Metadata)
	w.raw("}}")
}
