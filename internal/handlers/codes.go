package handlers

import (
	"encoding/base64"
	"iter"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

const defaultPageSize = 100

func (s *Server) codeRoutes() []route {
	const codes = networkPath + "/codes"
	upload := []string{"first_id", "spelling"}
	listing := []string{"cursor", "limit", "filter", "prefix"}
	return []route{
		{method: http.MethodPost, pattern: codes, query: upload, handle: s.uploadCodes},
		{method: http.MethodPut, pattern: codes, query: upload, handle: s.uploadCodes},
		{method: http.MethodGet, pattern: codes, query: listing, handle: s.listCodes},
		{method: http.MethodPost, pattern: codes + "/delete", handle: s.deleteCodes},
		{method: http.MethodGet, pattern: codes + "/{id}", handle: s.getCode},
		{method: http.MethodPatch, pattern: codes + "/{id}", handle: s.patchCode},
		{method: http.MethodDelete, pattern: codes + "/{id}", handle: s.deleteCode},
	}
}

func (s *Server) listCodes(r *request) (response, error) {
	export := r.accepts(mediaNDJSON)
	if export && (r.query.Has("cursor") || r.query.Has("limit")) {
		return nil, fault.Invalidf("query parameters cursor and limit are for pages, but NDJSON has all the codes")
	}
	size, err := r.queryInt("limit", defaultPageSize, 1, limits.PageSize)
	if err != nil {
		return nil, err
	}
	after, err := base64.RawURLEncoding.DecodeString(r.query.Get("cursor"))
	if err != nil {
		return nil, fault.Invalidf("query parameter cursor: must be a page's next_cursor")
	}
	codes, err := s.listedCodes(r)
	if err != nil {
		return nil, err
	}
	if err := r.memory.Grow(codes.CursorBytes()); err != nil {
		return nil, err
	}
	listed := codes.StartingWith(r.query.Get("prefix"), string(after))
	if export {
		return answerWith(mediaNDJSON, codes.Shape(), func(w *codeWriter) error { return w.export(listed) }), nil
	}
	return answerWith(mediaJSON, codes.Shape(), func(w *codeWriter) error { return w.page(listed, size) }), nil
}

// listedCodes returns the network's codes that pass the query's filter, if it has one.
func (s *Server) listedCodes(r *request) (*bank.Snapshot, error) {
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	if r.query.Has("filter") && r.query.Get("filter") == "" {
		return nil, fault.Invalidf(`query parameter filter: must be an object such as {"source":"a"}`)
	}
	wanted, err := r.parseFilter(jsontext.Value(r.query.Get("filter")))
	if err != nil {
		return nil, err
	}
	return r.where(network.Codes, wanted)
}

func (w *codeWriter) page(codes iter.Seq[bank.Code], size int) error {
	w.raw(`{"codes":[`)
	listed := 0
	bytes := 0
	lastID := ""
	closing := "]}\n"
	for code := range codes {
		if listed == size || bytes > limits.PageBytes || w.err != nil {
			closing = `],"next_cursor":"` + base64.RawURLEncoding.EncodeToString([]byte(lastID)) + "\"}\n"
			break
		}
		w.separator(listed)
		w.code(code)
		lastID = code.ID
		listed++
		bytes += len(code.ID) + 16*len(code.Bits) + 8*len(code.Values) + len(code.Output) + len(code.Metadata)
	}
	w.raw(closing)
	return w.err
}

func (w *codeWriter) export(codes iter.Seq[bank.Code]) error {
	for code := range codes {
		w.code(code)
		w.raw("\n")
		if w.err != nil {
			break
		}
	}
	return w.err
}

func (s *Server) getCode(r *request) (response, error) {
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	code, found := network.Codes.Get(r.param("id"))
	if !found {
		return nil, store.CodeNotFound(network.Name, r.param("id"))
	}
	if err := r.memory.Grow(8 * int64(len(code.Values))); err != nil {
		return nil, err
	}
	return okCode(network.Shape, code), nil
}

func okCode(shape pattern.Shape, code bank.Code) response {
	return answerWith(mediaJSON, shape, func(w *codeWriter) error {
		w.code(code)
		w.raw("\n")
		return nil
	})
}

// readMetadataPatch takes a merge patch of the code that changes only its
// metadata, or one of the metadata itself.
func readMetadataPatch(r *request) (jsontext.Value, error) {
	body, err := readJSON[jsontext.Value](r)
	if err != nil {
		return nil, err
	}
	var members map[string]jsontext.Value
	if err := jsonio.Unmarshal(body, &members); err != nil || members == nil {
		return nil, fault.Invalidf(`the body must be an object such as {"metadata":{"state":"off"}}`)
	}
	patch, wrapped := members["metadata"]
	delete(members, "metadata")
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if wrapped || slices.Contains(codefile.Fields, name) {
			return nil, fault.Invalidf(`%.100s: a patch changes only the metadata, `+
				`as in {"metadata":{"state":"off"}}; POST a code to replace it`, name)
		}
	}
	if wrapped {
		return patch, nil
	}
	return body, nil
}

func (s *Server) patchCode(r *request) (response, error) {
	patch, err := readMetadataPatch(r)
	if err != nil {
		return nil, err
	}
	code, shape, err := s.store.ChangeMetadata(r.Context(), r.resource, r.param("id"), func(metadata []byte) ([]byte, error) {
		return codefile.PatchMetadata(metadata, patch)
	})
	return okCode(shape, code), err
}

func (s *Server) deleteCode(r *request) (response, error) {
	deleted, err := s.store.DeleteCodes(r.Context(), r.resource, []string{r.param("id")})
	if err == nil && deleted == 0 {
		err = store.CodeNotFound(r.resource, r.param("id"))
	}
	return noContent, err
}

type codeSelection struct {
	IDs    []string       `json:"ids"`
	Filter jsontext.Value `json:"filter"`
	Prefix string         `json:"prefix"`
	DryRun bool           `json:"dry_run"`
}

type codesDeleted struct {
	Deleted int `json:"deleted"`
}

func (s *Server) deleteCodes(r *request) (response, error) {
	body, err := readJSON[codeSelection](r)
	if err != nil {
		return nil, err
	}
	wanted, err := r.parseFilter(body.Filter)
	if err != nil {
		return nil, err
	}
	var deleted int
	switch {
	case (body.IDs == nil) == (wanted == nil && body.Prefix == ""):
		return nil, fault.Invalidf("the body must have either ids or filter; prefix may go with filter, or take its place")
	case body.IDs == nil && len(wanted) == 0 && body.Prefix == "":
		return nil, fault.Invalidf(`filter: is empty, and would delete every code; to do that, PUT {"codes":[]}`)
	case body.DryRun:
		deleted, err = s.countCodes(r, body.IDs, wanted, body.Prefix)
	case body.IDs != nil:
		deleted, err = s.store.DeleteCodes(r.Context(), r.resource, body.IDs)
	default:
		deleted, err = s.store.DeleteCodesWhere(r.Context(), r.resource, wanted, body.Prefix)
	}
	return ok(codesDeleted{deleted}), err
}

// countCodes returns how many codes have one of some ids, or else pass a filter and have a prefix.
func (s *Server) countCodes(r *request, ids []string, wanted filter.Filter, prefix string) (int, error) {
	network, err := s.network(r)
	if err != nil {
		return 0, err
	}
	if ids != nil {
		stored := slices.DeleteFunc(ids, func(id string) bool { return !network.Codes.Has(id) })
		slices.Sort(stored)
		return len(slices.Compact(stored)), nil
	}
	codes, err := r.where(network.Codes, wanted)
	if err != nil {
		return 0, err
	}
	if prefix == "" {
		return codes.Len(), nil
	}
	ids, err = store.IDsStartingWith(r.Context(), codes, prefix)
	return len(ids), err
}
