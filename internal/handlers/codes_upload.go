package handlers

import (
	"bufio"
	"errors"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

const mediaNPY = "application/x-npy"

type codesStored struct {
	Created  int      `json:"created"`
	Replaced int      `json:"replaced"`
	Deleted  int      `json:"deleted"`
	IDs      []string `json:"ids,omitzero"` // for a JSON document, in its order
}

// uploadCodes decodes a whole body before it stores any of it.
func (s *Server) uploadCodes(r *request) (response, error) {
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	shape := network.Shape // only this is kept, so that a slow upload holds on to no old codes
	batch := bank.NewBatch(shape)
	scratch := ram.NewPart(r.Context())
	room := s.store.ReserveFor(r.Context())
	defer room.Release()
	sink := func(code bank.Code) error {
		if err := batch.Add(code); err != nil {
			return err
		}
		if err := room.Grow(batch.Bytes()); err != nil {
			return err
		}
		return scratch.Resize(batch.ScratchBytes())
	}

	var ids []string // only of a JSON document, since a file's may be many millions
	rows := codefile.Codes(shape, sink)
	switch err = r.checkSpelling(); {
	case err != nil:
	case r.mediaType() == mediaNPY || r.isTable():
		err = r.readRows(r.body(limits.CodeFileBytes), rows)
	case r.isNDJSON():
		err = codefile.ReadLines(jsonio.ReserveLines(r.Context(), r.body(limits.CodeFileBytes)), shape, sink)
	case r.mediaType() == "multipart/form-data":
		err = fault.New(fault.Unsupported, "send the file itself as the body, not a form: %s", fileAdvice)
	default:
		ids, err = readCodeDocument(r, shape, sink)
	}

	write := s.store.UpsertCodes
	switch {
	case err != nil:
		return nil, err
	case r.query.Has("first_id") && !rows.Numbered:
		return nil, fault.Invalidf("query parameter first_id: is for a file whose ids are row numbers: "+
			"an array, whose Content-Type is %s, or a table with those in an unnamed first column", mediaNPY)
	case r.Method == http.MethodPut:
		write = s.store.ReplaceCodes
	case rows.Numbered && !r.query.Has("first_id"):
		write = s.store.AddNumberedCodes
	}
	counts, err := write(r.Context(), r.resource, batch)
	return ok(codesStored{Created: counts.Created, Replaced: counts.Replaced, Deleted: counts.Deleted, IDs: ids}), err
}

// isTable reports whether the body is declared to be CSV or plain text.
func (r *request) isTable() bool {
	// Browsers on Windows call a .csv file application/vnd.ms-excel.
	names := []string{"text/csv", "text/plain", "text/tab-separated-values", "application/csv", "application/vnd.ms-excel"}
	return slices.Contains(names, r.mediaType())
}

// checkSpelling refuses a spelling that the body's format would ignore.
func (r *request) checkSpelling() error {
	switch {
	case r.query.Has("spelling") && !r.isTable():
		return fault.Invalidf("query parameter spelling: is for a table, whose Content-Type is text/csv or text/plain")
	case r.query.Has("spelling") && !slices.Contains(codefile.Spellings, r.query.Get("spelling")):
		return fault.Invalidf("query parameter spelling: must be one of %s", strings.Join(codefile.Spellings, ", "))
	}
	return nil
}

// readRows reads a body that is an array or a table.
func (r *request) readRows(body io.Reader, into *codefile.Target) (err error) {
	into.FirstID, err = r.queryInt("first_id", 0, 0, math.MaxInt-limits.Codes)
	if err != nil {
		return err
	}
	if err := r.memory.Grow(into.BufferBytes()); err != nil {
		return err
	}
	if r.mediaType() == mediaNPY {
		return codefile.ReadArray(r.Context(), body, into)
	}
	text, err := r.inCharset(body)
	if err != nil {
		return err
	}
	return codefile.ReadTable(text, r.query.Get("spelling"), into)
}

// readCodeDocument reads {"codes":[…]}, and returns the ids in the document's order.
func readCodeDocument(r *request, shape pattern.Shape, sink codefile.Sink) ([]string, error) {
	const headBytes = 256
	body := bufio.NewReaderSize(r.heldBody(limits.JSONBodyBytes), headBytes)
	head, err := body.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	mayBeFile := r.mediaType() != mediaJSON && !opensDocument(head)

	ids := []string{}
	err = codefile.ReadDocument(body, shape, func(code bank.Code) error {
		const idOverhead = 96 // a generated id, and a place in a list that grows
		ids = append(ids, code.ID)
		if err := r.memory.Grow(idOverhead); err != nil {
			return err
		}
		return sink(code)
	})
	if mayBeFile && len(ids) == 0 && fault.KindOf(err) == fault.Invalid {
		err = fault.Invalidf("%v (read as JSON; %s)", err, fileAdvice)
	}
	return ids, err
}

// opensDocument reports whether a body starts with a JSON object that is not a
// single code, as a line of NDJSON would be.
func opensDocument(head []byte) bool {
	err := json.Unmarshal(head, new(codefile.Entry), json.RejectUnknownMembers(true))
	return errors.Is(err, json.ErrUnknownName)
}

const fileAdvice = "a file needs the Content-Type text/csv, application/x-ndjson or application/x-npy"
