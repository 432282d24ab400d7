package handlers

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

func (s *Server) recallRoutes() []route {
	recall := func(path string, handle handler) route {
		return route{method: http.MethodPost, pattern: networkPath + path, access: reader, query: probeFileQuery, handle: handle}
	}
	return []route{
		recall("/recall", s.recallOne),
		recall("/recall/batch", s.recallBatch),
		recall("/recall/trace", s.traceRecall),
		recall("/recall/vote", s.vote),
		{method: http.MethodPost, pattern: networkPath + "/pairs", handle: s.findPairs},
	}
}

type recallRequest struct {
	Probe probeSpelling `json:"probe"`
	recallOptions
}

type batchRequest struct {
	Probes probeList `json:"probes"`
	recallOptions
}

type traceRequest struct {
	recallRequest
	// Include names what each iteration line also has: sum, spectrum.
	Include []memory.Extra `json:"include"`
}

type iterationLine struct {
	Type string `json:"type"`
	memory.Step
}

// recall is a request to recall that has been checked.
type recall struct {
	*memory.Recaller
	request *request
	network *store.Network
}

// newRecall lays a request's options over some defaults.
func (s *Server) newRecall(
	r *request, network *store.Network, given recallOptions, defaults memory.Options,
) (recall, error) {
	options, err := given.options(r)
	if err != nil {
		return recall{}, err
	}
	options = options.Over(defaults)
	codes, err := r.where(network.Codes, options.Filter)
	if err != nil {
		return recall{}, err
	}
	recaller, err := memory.New(codes, options, s.models)
	return recall{Recaller: recaller, request: r, network: network}, err
}

// admitSingle decodes a request with one probe into body, of which given is a part. It checks it, and waits for its turn.
func admitSingle[T any](r *request, body *T, given *recallRequest) (c recall, probe pattern.Probe, err error) {
	network, probe, err := readProbe(r, body, &given.Probe)
	if err != nil {
		return c, probe, err
	}
	c, err = r.server.newRecall(r, network, given.recallOptions, network.Defaults)
	if err != nil {
		return c, probe, err
	}
	if err := c.CheckProbe(probe); err != nil {
		return c, probe, fault.At(err, "probe")
	}
	return c, probe, c.admit(1, probe.Values != nil)
}

// admit waits for the turn of so many probes, which have values or are plain bits.
func (c recall) admit(probes int, haveValues bool) error {
	cost := c.Cost(probes, haveValues)
	if c.SharesScans(probes) {
		return c.request.admitTo(c.request.server.lanes.scans, cost)
	}
	return c.request.admit(cost)
}

func (s *Server) recallOne(r *request) (response, error) {
	var body recallRequest
	c, probe, err := admitSingle(r, &body, &body)
	if err != nil {
		return nil, err
	}
	results, err := c.Recall(r.Context(), []pattern.Probe{probe})
	if err != nil {
		return nil, err
	}
	c.record("single", results)
	return answerWith(mediaJSON, c.network.Shape, func(w *codeWriter) error {
		w.result("{", &results[0])
		w.raw("\n")
		return nil
	}), nil
}

func (s *Server) traceRecall(r *request) (response, error) {
	var body traceRequest
	c, probe, err := admitSingle(r, &body, &body.recallRequest)
	if err != nil {
		return nil, err
	}
	return streamed(func(lines *lineWriter) error {
		result, err := c.Trace(r.Context(), probe, body.Include, func(step memory.Step) error {
			return sendLine(lines, iterationLine{Type: "iteration", Step: step})
		})
		if err != nil {
			return err
		}
		c.record("trace", []memory.Result{result})
		return lines.sendWritten(func(line io.Writer) error {
			return writeCodes(line, c.network.Shape, func(w *codeWriter) error {
				w.result(`{"type":"result",`, &result)
				return nil
			})
		})
	}), nil
}

func (c recall) checkAll(list *probeList) error {
	for i, probe := range list.probes {
		if err := c.CheckProbe(probe); err != nil {
			return fault.At(err, "probes[%d]", i)
		}
	}
	return fault.At(c.CheckCount(len(list.probes)), "probes")
}

func (s *Server) recallBatch(r *request) (response, error) {
	var body batchRequest
	network, err := readProbes(r, &body, &body.Probes)
	if err != nil {
		return nil, err
	}
	c, err := s.newRecall(r, network, body.recallOptions, network.Defaults)
	if err != nil {
		return nil, err
	}
	probes := body.Probes.probes
	if len(probes)*c.LeastCandidates() > limits.BatchCandidates {
		return nil, fault.New(fault.TooLarge, "the answer would list more than the limit of %d candidates: "+
			"send fewer probes, or lower top_k", limits.BatchCandidates)
	}
	if err := c.checkAll(&body.Probes); err != nil {
		return nil, err
	}
	if err := c.admit(len(probes), body.Probes.values > 0); err != nil {
		return nil, err
	}
	return answerWith(mediaJSON, network.Shape, func(w *codeWriter) error {
		w.raw(`{"results":[`)
		written := 0
		for group := range slices.Chunk(probes, c.GroupSize()) {
			results, err := c.Recall(r.Context(), group)
			err = cmp.Or(err, w.err)
			if err != nil {
				return err
			}
			for i := range results {
				w.separator(written)
				w.namedResult(body.Probes.name(written), &results[i])
				written++
			}
			c.count(results)
		}
		w.raw("]}\n")
		c.record("batch", nil)
		return nil
	}), nil
}

func (w *codeWriter) namedResult(name string, result *memory.Result) {
	if name == "" {
		w.result("{", result)
		return
	}
	w.string(`{"name":`, name)
	w.result(",", result)
}

// record counts a request that is being answered, and its last results.
func (c recall) record(operation string, results []memory.Result) {
	c.count(results)
	c.request.server.metrics.RecallRequest(c.network.Name, string(c.Model()), operation, time.Since(c.request.began))
}

func (c recall) count(results []memory.Result) {
	model := string(c.Model())
	for i := range results {
		c.request.server.metrics.Recall(c.network.Name, model, string(results[i].Outcome), results[i].Iterations)
	}
}
