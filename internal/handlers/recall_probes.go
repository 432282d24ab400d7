package handlers

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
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
	names   []string // of a file's probes, and empty for a row with no id
	count   int
	values  int

	busy         error // the refusal after which no more probes were kept
	refusedBytes int64

	// Decoding may copy any one member, so what is left of a JSON body is reserved a second time.
	bodyBytes int64
	unread    *ram.Part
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
		_ = l.unread.Resize(max(0, l.bodyBytes-dec.InputOffset())) // only shrinks
		if err := l.add(probe, 0); err != nil {
			return err
		}
	}
	_, err = dec.ReadToken()
	return err
}

// add keeps a probe if there is memory for it. If other requests are in the way, it goes on
// counting, so that a list which could never fit is not told to try again.
func (l *probeList) add(probe pattern.Probe, nameBytes int) error {
	l.count++
	l.values += len(probe.Values)
	if l.count > limits.BatchProbes || l.values > limits.BatchValues {
		return fault.New(fault.TooLarge, "a batch has at most %d probes, with %d values in all", limits.BatchProbes, limits.BatchValues)
	}
	const headerBytes = 192 // in lists that grow
	size := int64(headerBytes + nameBytes + 8*(len(probe.Signs)+len(probe.Known)+len(probe.Values)))
	if l.busy == nil {
		err := l.request.memory.Grow(size)
		if fault.KindOf(err) != fault.Overloaded {
			l.probes = append(l.probes, probe)
			return err
		}
		l.busy = err
	}
	l.refusedBytes += size
	return l.request.memory.Check(l.refusedBytes)
}

// readProbes decodes a body whose probes go to list, and returns the network that they are for.
func readProbes[T any](r *request, body *T, list *probeList) (*store.Network, error) {
	data, network, isFile, err := r.readProbeBody()
	if err != nil {
		return nil, err
	}
	*list = probeList{request: r, network: network, bodyBytes: int64(len(data)), unread: ram.NewPart(r.Context())}
	if isFile {
		err = readProbeFile(r, data, body, list)
	} else if err = list.unread.Resize(list.bodyBytes); err == nil {
		err = jsonio.Unmarshal(data, body)
	}
	err = cmp.Or(err, list.busy)
	r.memory.Shrink(int64(cap(data)))
	if err == nil && list.probes == nil {
		err = fault.Invalidf("probes: is missing")
	}
	return network, err
}

// readProbe is readProbes for a body with one probe, which JSON has in spelling.
func readProbe[T any](r *request, body *T, spelling *probeSpelling) (*store.Network, pattern.Probe, error) {
	data, network, isFile, err := r.readProbeBody()
	if err != nil {
		return nil, pattern.Probe{}, err
	}
	if !isFile {
		if err := decodeJSON(r, data, body); err != nil {
			return nil, pattern.Probe{}, err
		}
		probe, err := spelling.probe(r, network)
		return network, probe, fault.At(err, "probe")
	}
	list := probeList{request: r, network: network}
	err = readProbeFile(r, data, body, &list)
	err = cmp.Or(err, list.busy)
	switch {
	case err != nil:
	case spelling.ID != "" || !spelling.IsEmpty():
		err = errProbesInOptions
	case len(list.probes) != 1:
		err = fault.Invalidf("the file has %d probes, but this route takes one; /recall/batch takes more", len(list.probes))
	default:
		return network, list.probes[0], nil
	}
	return nil, pattern.Probe{}, err
}
