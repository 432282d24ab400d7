package handlers

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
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

func (l *probeList) addNamed(name string, probe pattern.Probe) error {
	if len(name) > limits.IDBytes {
		return fault.Invalidf("id: is longer than the limit of %d bytes", limits.IDBytes)
	}
	if l.busy == nil {
		l.names = append(l.names, strings.Clone(name)) // or it would keep its whole line alive
	}
	return l.add(probe, len(name))
}

// addEntry adds a line of NDJSON, which is a code as an export has it, or only a stored code's id.
func (l *probeList) addEntry(entry codefile.Entry) error {
	spelling := probeSpelling{Spelling: entry.Spelling}
	if spelling.IsEmpty() {
		spelling.ID = entry.ID
	}
	probe, err := spelling.probe(l.request, l.network)
	if err != nil {
		return err
	}
	return l.addNamed(entry.ID, probe)
}

// name returns the name of probe i, or "" if it has none.
func (l *probeList) name(i int) string {
	if l.names == nil {
		return ""
	}
	return l.names[i]
}

// probeFileQuery has the query parameters that go with a file of probes.
var probeFileQuery = []string{"options", "spelling"}

// readProbeBody returns a request's body, the network that it is for, and whether it is a file and not JSON.
func (r *request) readProbeBody() (data []byte, network *store.Network, isFile bool, err error) {
	data, err = r.readBody(limits.JSONBodyBytes)
	if err != nil {
		return nil, nil, false, err
	}
	// A browser's fetch calls JSON text/plain, unless it is told otherwise.
	isFile = (r.mediaType() == mediaNPY || r.isTable() || r.isNDJSON()) &&
		!opensDocument(bytes.TrimPrefix(data, []byte("\ufeff")))
	if !isFile && len(r.query) > 0 {
		return nil, nil, false, fault.Invalidf("query parameters go with a file of probes, and %s", fileAdvice)
	}
	network, err = r.server.network(r)
	return data, network, isFile, err
}

// readProbeFile adds a file's probes to list, and decodes the options that go with it into body.
func readProbeFile[T any](r *request, file []byte, body *T, list *probeList) error {
	if err := r.checkFileParameters(); err != nil {
		return err
	}
	if r.query.Has("options") {
		if err := decodeJSON(r, []byte(r.query.Get("options")), body); err != nil {
			return fault.At(err, "query parameter options")
		}
	}
	if list.probes != nil {
		return errProbesInOptions
	}
	if r.isNDJSON() {
		return jsonio.Lines(jsonio.ReserveLines(r.Context(), bytes.NewReader(file)), list.addEntry)
	}
	shape := list.network.Shape
	return r.readRows(bytes.NewReader(file), shape, codefile.Probes(shape, list.addNamed))
}

var errProbesInOptions = fault.Invalidf("query parameter options: may not hold probes, since the body is a file of them")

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
