package handlers

import (
	"bytes"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"

	"github.com/engram/engram/api"
)

var spec = sync.OnceValue(func() *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	if err != nil {
		panic(err)
	}
	return document
})

func TestTheSpecIsValid(t *testing.T) {
	if err := spec().Validate(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestRoutesAndSpecAgree(t *testing.T) {
	var served, described []string
	for _, rt := range newTestServer(t).routes() {
		if !strings.HasSuffix(rt.pattern, "*") { // the pages' own files
			served = append(served,
				fmt.Sprint(rt.method, " ", rt.pattern, " ", rt.access, slices.Sorted(slices.Values(rt.query))))
		}
	}
	for pattern, path := range spec().Paths.Map() {
		for method, operation := range path.Operations() {
			var query []string
			for _, parameter := range slices.Concat(path.Parameters, operation.Parameters) {
				if parameter.Value.In == openapi3.ParameterInQuery {
					query = append(query, parameter.Value.Name)
				}
			}
			slices.Sort(query)
			described = append(described, fmt.Sprint(method, " ", pattern, " ", describedRole(operation), query))
		}
	}
	for _, route := range slices.Concat(served, described) {
		isServed := slices.Contains(served, route)
		isDescribed := slices.Contains(described, route)
		if isServed != isDescribed {
			t.Errorf("%s: served %t, described %t", route, isServed, isDescribed)
		}
	}
}

func describedRole(operation *openapi3.Operation) role {
	switch {
	case operation.Security == nil:
		return owner
	case len(*operation.Security) == 0:
		return anyone
	}
	return reader
}

func TestTheSpecsExamplesWork(t *testing.T) {
	s := newTestServer(t)
	// A word has settings only once it has examples, so its own path goes last.
	const wordPath = recogniserPath + "/words/{word}"
	patterns := slices.DeleteFunc(slices.Sorted(maps.Keys(spec().Paths.Map())), func(p string) bool {
		return p == wordPath
	})
	for _, pattern := range append(patterns, wordPath) {
		if strings.HasSuffix(pattern, "/counter-examples") {
			continue // its example is the word's own
		}
		item := spec().Paths.Value(pattern)
		path := pattern
		for _, parameter := range item.Parameters {
			path = strings.Replace(path, "{"+parameter.Value.Name+"}", fmt.Sprint(parameter.Value.Example), 1)
		}
		// PUT makes what PATCH changes.
		for _, method := range slices.Backward(slices.Sorted(maps.Keys(item.Operations()))) {
			operation := item.GetOperation(method)
			if operation.RequestBody == nil {
				continue
			}
			for mediaType, content := range operation.RequestBody.Value.Content {
				for _, body := range exampleBodies(t, content) {
					if got := s.do(method, path, body, "Content-Type: "+mediaType); got.status >= 300 {
						t.Errorf("%s %s: %s", got.what, body, got.body)
					}
				}
			}
		}
	}
}

func exampleBodies(t *testing.T, content *openapi3.MediaType) (bodies []string) {
	if text, ok := content.Example.(string); ok {
		return []string{text}
	}
	if content.Example != nil {
		bodies = append(bodies, toJSON(t, content.Example))
	}
	// Backwards, so that the recogniser is made for events, as the later examples need.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(content.Examples))) {
		bodies = append(bodies, toJSON(t, content.Examples[name].Value.Value))
	}
	return bodies
}

// checkedBytes bounds how much of one answer is validated, which is slow.
const checkedBytes = 64 << 10

// holdAgainstSpec checks an answer against its operation, if it has one.
// testServer.do calls it, so every test in this package is a contract test too.
func (s *testServer) holdAgainstSpec(request *http.Request, answer reply) {
	s.t.Helper()
	path := spec().Paths.Value(s.router.(*chi.Mux).Find(chi.NewRouteContext(), request.Method,
		request.URL.EscapedPath()))
	if path == nil || path.GetOperation(request.Method) == nil {
		return
	}
	responses := path.GetOperation(request.Method).Responses
	described := responses.Status(answer.status)
	if answer.status >= http.StatusBadRequest && described == nil {
		described = responses.Default()
	}
	if described == nil {
		s.t.Fatalf("%s: the spec has no status %d", answer.what, answer.status)
	}
	mediaType, _, _ := mime.ParseMediaType(answer.header.Get("Content-Type"))
	content := described.Value.Content.Get(mediaType)
	if content != nil && mediaType == mediaSSE {
		content = described.Value.Content.Get(mediaNDJSON) // which describes the same objects
	}
	if content == nil && len(answer.body) > 0 {
		s.t.Fatalf("%s: the spec has no %q for status %d", answer.what, mediaType, answer.status)
	}
	if content == nil || content.Schema == nil {
		return
	}
	checked := 0
	for line := range bytes.Lines(answer.body) {
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("data: ")))
		if len(line) == 0 || checked+len(line) > checkedBytes {
			continue
		}
		checked += len(line)
		if err := conforms(content.Schema.Value, line); err != nil {
			s.t.Fatalf("%s: %.300s breaks the spec: %.1000v", answer.what, line, err)
		}
	}
}

func conforms(schema *openapi3.Schema, text []byte) error {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return err
	}
	if err := schema.VisitJSON(value); err != nil {
		return err
	}
	return fieldsAreDescribed(alternatives(schema), value)
}

// fieldsAreDescribed is stricter than the spec, which leaves room for later fields.
func fieldsAreDescribed(schemas []*openapi3.Schema, value any) error {
	members, isObject := value.(map[string]any)
	if elements, isArray := value.([]any); isArray && len(elements) > 0 {
		members = map[string]any{"": elements[0]}
	}
	for name, member := range members {
		var inner []*openapi3.Schema
		for _, schema := range schemas {
			child := schema.Items
			if isObject {
				child = schema.Properties[name]
			}
			if open := schema.AdditionalProperties; open.Has != nil || open.Schema != nil {
				return nil
			}
			if child != nil {
				inner = append(inner, alternatives(child.Value)...)
			}
		}
		if inner == nil {
			return fmt.Errorf("field %q is not described", name)
		}
		if err := fieldsAreDescribed(inner, member); err != nil {
			return err
		}
	}
	return nil
}

// alternatives returns a schema and all those that it combines.
func alternatives(schema *openapi3.Schema) []*openapi3.Schema {
	all := []*openapi3.Schema{schema}
	for _, part := range slices.Concat(schema.AllOf, schema.OneOf) {
		all = append(all, alternatives(part.Value)...)
	}
	return all
}
