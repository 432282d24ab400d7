package handlers

import (
	"bytes"
	"strings"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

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
	data, err = r.readJSONBody()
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
	if err := r.checkSpelling(); err != nil {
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
	return r.readRows(bytes.NewReader(file), codefile.Probes(list.network.Shape, list.addNamed))
}

var errProbesInOptions = fault.Invalidf("query parameter options: may not hold probes, since the body is a file of them")
