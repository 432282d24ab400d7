package handlers

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

// probeSpelling is a pattern, or the id of a stored code.
type probeSpelling struct {
	ID string `json:"id"`
	pattern.Spelling
}

func (p *probeSpelling) probe(r *request, network *store.Network) (pattern.Probe, error) {
	if p.ID == "" {
		return p.Probe(network.Shape)
	}
	if !p.IsEmpty() {
		return pattern.Probe{}, fault.Invalidf("has both an id and a pattern, and may have only one")
	}
	// What lies near a stored code tells much about it.
	if err := r.server.guard.check(r.Request, owner); err != nil {
		return pattern.Probe{}, err
	}
	code, found := network.Codes.Get(p.ID)
	if !found {
		return pattern.Probe{}, store.CodeNotFound(network.Name, p.ID)
	}
	probe := code.Probe()
	probe.ID = code.ID
	return probe, nil
}

// probeList reads an array of patterns straight into probes, so that one past
// the limits is refused before it fills the memory.
type probeList struct {
	request *request
	network *store.Network
	probes  []pattern.Probe
	values  int
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *probeList) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != '[' {
		return fault.Invalidf("must be an array of patterns")
	}
	l.probes = []pattern.Probe{}
	var spelling probeSpelling
	for dec.PeekKind() != ']' {
		spelling = probeSpelling{}
		if err := json.UnmarshalDecode(dec, &spelling); err != nil {
			return err
		}
		probe, err := spelling.probe(l.request, l.network)
		if err != nil {
			return &json.SemanticError{JSONPointer: dec.StackPointer(), Err: err}
		}
		if err := l.add(probe); err != nil {
			return err
		}
	}
	_, err = dec.ReadToken()
	return err
}

func (l *probeList) add(probe pattern.Probe) error {
	l.probes = append(l.probes, probe)
	l.values += len(probe.Values)
	if len(l.probes) > limits.BatchProbes || l.values > limits.BatchValues {
		return fault.New(fault.TooLarge, "a batch has at most %d probes, with %d values in all", limits.BatchProbes, limits.BatchValues)
	}
	const headerBytes = 192 // in a list that grows
	return l.request.memory.Grow(int64(headerBytes + 8*(len(probe.Signs)+len(probe.Known)+len(probe.Values))))
}

// readProbes decodes a body whose probes go to list, and returns the network that they are for.
func readProbes[T any](r *request, body *T, list *probeList) (*store.Network, error) {
	data, err := r.readBody(limits.JSONBodyBytes)
	if err != nil {
		return nil, err
	}
	network, err := r.server.network(r)
	if err != nil {
		return nil, err
	}
	if err := r.memory.Grow(int64(len(data))); err != nil { // decoding copies it
		return nil, err
	}
	*list = probeList{request: r, network: network}
	if err := jsonio.Unmarshal(data, body); err != nil {
		return nil, err
	}
	if list.probes == nil {
		return nil, fault.Invalidf("probes: is missing")
	}
	return network, nil
}
