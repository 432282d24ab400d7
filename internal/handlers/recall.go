package handlers

import (
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

func (s *Server) recallRoutes() []route {
	return []route{
		{method: http.MethodPost, pattern: networkPath + "/recall", access: reader, handle: s.recallOne},
		{method: http.MethodPost, pattern: networkPath + "/recall/batch", access: reader, handle: s.recallBatch},
		{method: http.MethodPost, pattern: networkPath + "/recall/trace", access: reader, handle: s.traceRecall},
	}
}

type recallRequest struct {
	Probe pattern.Spelling `json:"probe"`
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

// newRecall lays a request's options over its network's defaults.
func (s *Server) newRecall(r *request, network *store.Network, options memory.Options) (recall, error) {
	recaller, err := memory.New(network.Codes, options.Over(network.Defaults), &s.models)
	return recall{Recaller: recaller, request: r, network: network}, err
}

// admitSingle checks a request with one probe, and waits for its turn.
func (s *Server) admitSingle(r *request, body *recallRequest) (c recall, probe pattern.Probe, err error) {
	network, err := s.network(r)
	if err != nil {
		return c, probe, err
	}
	if c, err = s.newRecall(r, network, body.options()); err != nil {
		return c, probe, err
	}
	if probe, err = body.Probe.Probe(network.Shape); err == nil {
		err = c.CheckProbe(probe)
	}
	if err != nil {
		return c, probe, fault.At(err, "probe")
	}
	return c, probe, r.admit(c.Cost(1, probe.Values != nil))
}

func (s *Server) recallOne(r *request) (response, error) {
	body, err := readJSON[recallRequest](r)
	if err != nil {
		return nil, err
	}
	c, probe, err := s.admitSingle(r, &body)
	if err != nil {
		return nil, err
	}
	results, err := c.Recall(r.Context(), []pattern.Probe{probe})
	if err != nil {
		return nil, err
	}
	answer := newAnswer(r, c.network.Shape)
	if err := answer.add("{", &results[0]); err != nil {
		return nil, err
	}
	c.record("single", results)
	return answer.send, nil
}

func (s *Server) traceRecall(r *request) (response, error) {
	body, err := readJSON[traceRequest](r)
	if err != nil {
		return nil, err
	}
	c, probe, err := s.admitSingle(r, &body.recallRequest)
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
		answer := newAnswer(r, c.network.Shape)
		if err := answer.add(`{"type":"result",`, &result); err != nil {
			return err
		}
		c.record("trace", []memory.Result{result})
		return sendLine(lines, jsontext.Value(answer.Bytes()))
	}), nil
}

// admitBatch checks a request with many probes, and waits for its turn.
func (s *Server) admitBatch(r *request) (c recall, probes []pattern.Probe, err error) {
	data, err := r.readBody(limits.JSONBodyBytes)
	if err != nil {
		return c, nil, err
	}
	network, err := s.network(r)
	if err != nil {
		return c, nil, err
	}
	body := batchRequest{Probes: probeList{shape: network.Shape}}
	if err := jsonio.Unmarshal(data, &body); err != nil {
		return c, nil, err
	}
	if probes = body.Probes.probes; probes == nil {
		return c, nil, fault.Invalidf("probes: is missing")
	}
	if c, err = s.newRecall(r, network, body.options()); err != nil {
		return c, nil, err
	}
	for i, probe := range probes {
		if err := c.CheckProbe(probe); err != nil {
			return c, nil, fault.At(err, "probes[%d]", i)
		}
	}
	if len(probes)*c.LeastCandidates()*usualCandidateBytes > limits.AnswerBytes {
		return c, nil, errAnswerTooLarge(limits.AnswerBytes)
	}
	if err := c.CheckCount(len(probes)); err != nil {
		return c, nil, fault.At(err, "probes")
	}
	return c, probes, r.admit(c.Cost(len(probes), body.Probes.values > 0))
}

func (s *Server) recallBatch(r *request) (response, error) {
	c, probes, err := s.admitBatch(r)
	if err != nil {
		return nil, err
	}
	answer, opening := newAnswer(r, c.network.Shape), "{"
	answer.WriteString(`{"results":[`)
	ends := make([]memory.Result, 0, len(probes))
	for group := range slices.Chunk(probes, c.GroupSize()) {
		results, err := c.Recall(r.Context(), group)
		if err != nil {
			return nil, err
		}
		for i := range results {
			if err := answer.add(opening, &results[i]); err != nil {
				return nil, err
			}
			opening = ",{"
			ends = append(ends, memory.Result{Outcome: results[i].Outcome, Iterations: results[i].Iterations})
		}
	}
	answer.WriteString("]}")
	c.record("batch", ends)
	return answer.send, nil
}

// record counts a request that is about to be answered.
func (c recall) record(operation string, results []memory.Result) {
	measures, model := c.request.server.metrics, string(c.Model())
	for i := range results {
		measures.Recall(c.network.Name, model, string(results[i].Outcome), results[i].Iterations)
	}
	measures.RecallRequest(c.network.Name, model, operation, time.Since(c.request.began))
}

// probeList reads an array of patterns straight into probes, so that one past
// the limits is refused before it fills the memory.
type probeList struct {
	shape  pattern.Shape
	probes []pattern.Probe
	values int
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *probeList) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if token, err := dec.ReadToken(); err != nil || token.Kind() == 'n' {
		return err
	} else if token.Kind() != '[' {
		return fault.Invalidf("must be an array of patterns")
	}
	l.probes = []pattern.Probe{}
	var spelling pattern.Spelling
	for dec.PeekKind() != ']' {
		spelling = pattern.Spelling{}
		if err := json.UnmarshalDecode(dec, &spelling); err != nil {
			return err
		}
		probe, err := spelling.Probe(l.shape)
		if err != nil {
			return &json.SemanticError{JSONPointer: dec.StackPointer(), Err: err}
		}
		l.probes, l.values = append(l.probes, probe), l.values+len(probe.Values)
		if len(l.probes) > limits.BatchProbes || l.values > limits.BatchValues {
			return fault.New(fault.TooLarge, "a batch has at most %d probes, with %d values in all", limits.BatchProbes, limits.BatchValues)
		}
	}
	_, err := dec.ReadToken()
	return err
}
