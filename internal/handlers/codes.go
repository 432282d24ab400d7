package handlers

import (
	"bufio"
	"encoding/base64"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

const defaultPageSize = 100

func (s *Server) codeRoutes() []route {
	const codes = networkPath + "/codes"
	return []route{
		{method: http.MethodPost, pattern: codes, handle: s.uploadCodes(s.store.UpsertCodes)},
		{method: http.MethodPut, pattern: codes, handle: s.uploadCodes(s.store.ReplaceCodes)},
		{method: http.MethodGet, pattern: codes, query: []string{"cursor", "limit"}, handle: s.listCodes},
		{method: http.MethodPost, pattern: codes + "/delete", handle: s.deleteCodes},
		{method: http.MethodGet, pattern: codes + "/{id}", handle: s.getCode},
		{method: http.MethodDelete, pattern: codes + "/{id}", handle: s.deleteCode},
	}
}

type codePage struct {
	Codes      []codefile.Entry `json:"codes"`
	NextCursor string           `json:"next_cursor,omitzero"`
}

func (s *Server) listCodes(r *request) (response, error) {
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	if r.accepts(mediaNDJSON) {
		if len(r.query) > 0 {
			return nil, fault.Invalidf("query parameters cursor and limit are for pages, but NDJSON has all the codes")
		}
		return exportCodes(network), nil
	}
	size, err := r.queryInt("limit", defaultPageSize, 1, limits.PageSize)
	if err != nil {
		return nil, err
	}
	after, err := base64.RawURLEncoding.DecodeString(r.query.Get("cursor"))
	if err != nil {
		return nil, fault.Invalidf("query parameter cursor: must be a page's next_cursor")
	}
	page, err := pageOfCodes(network, string(after), size)
	return ok(page), err
}

func pageOfCodes(network *store.Network, after string, size int) (page codePage, err error) {
	bytes := 0
	for code := range network.Codes.After(after) {
		if len(page.Codes) == size || bytes > limits.PageBytes {
			page.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(page.Codes[len(page.Codes)-1].ID))
			break
		}
		entry, err := codefile.Spell(network.Shape, code)
		if err != nil {
			return page, err
		}
		page.Codes = append(page.Codes, entry)
		bytes += len(entry.ID) + len(entry.Hex) + 8*len(entry.Values) + len(code.Output) + len(code.Metadata)
	}
	return page, nil
}

func exportCodes(network *store.Network) response {
	return func(r *request) error {
		r.setContentType(mediaNDJSON)
		r.writer.WriteHeader(http.StatusOK)
		buffered := bufio.NewWriterSize(&r.writer, 64<<10)
		lines := jsontext.NewEncoder(buffered, encoding)
		for code := range network.Codes.After("") {
			entry, err := codefile.Spell(network.Shape, code)
			if err != nil {
				return err
			}
			if err := json.MarshalEncode(lines, &entry); err != nil {
				return err
			}
		}
		return buffered.Flush()
	}
}

func (s *Server) getCode(r *request) (response, error) {
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	code, found := network.Codes.Get(r.param("id"))
	if !found {
		return nil, errNoCode(r)
	}
	entry, err := codefile.Spell(network.Shape, code)
	return ok(entry), err
}

func (s *Server) deleteCode(r *request) (response, error) {
	name, err := r.name("name")
	if err != nil {
		return nil, err
	}
	deleted, err := s.store.DeleteCodes(r.Context(), name, []string{r.param("id")})
	if err == nil && deleted == 0 {
		err = errNoCode(r)
	}
	return noContent, err
}

func errNoCode(r *request) error {
	return fault.New(fault.NotFound, "network %q has no code %.200q", r.param("name"), r.param("id"))
}

type codeIDs struct {
	IDs []string `json:"ids"`
}

type codesDeleted struct {
	Deleted int `json:"deleted"`
}

func (s *Server) deleteCodes(r *request) (response, error) {
	name, err := r.name("name")
	if err != nil {
		return nil, err
	}
	body, err := readJSON[codeIDs](r)
	if err != nil {
		return nil, err
	}
	if body.IDs == nil {
		return nil, fault.Invalidf("ids: is missing")
	}
	deleted, err := s.store.DeleteCodes(r.Context(), name, body.IDs)
	return ok(codesDeleted{deleted}), err
}
