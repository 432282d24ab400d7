package handlers

import (
	"maps"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/store"
)

const networkPath = "/v1/networks/{name}"

func (s *Server) networkRoutes() []route {
	return []route{
		{method: http.MethodGet, pattern: "/v1/networks", access: reader, handle: s.listNetworks},
		{method: http.MethodGet, pattern: networkPath, access: reader, handle: s.getNetwork},
		{method: http.MethodPut, pattern: networkPath, handle: s.putNetwork},
		{method: http.MethodPatch, pattern: networkPath, handle: s.patchNetwork},
		{method: http.MethodDelete, pattern: networkPath, handle: s.deleteNetwork},
	}
}

type networkSettings struct {
	Length   *int             `json:"length"`
	Kind     *pattern.Kind    `json:"kind"`
	Measure  *pattern.Measure `json:"measure"`
	Defaults *recallOptions   `json:"defaults"`

	// These are ignored. They let the answer to a GET be sent back as a PUT.
	Name  string `json:"name"`
	Count int    `json:"count"`
}

func (s networkSettings) forStore(r *request) (store.NetworkSettings, error) {
	settings := store.NetworkSettings{Length: s.Length, Kind: s.Kind, Measure: s.Measure}
	if s.Defaults == nil {
		return settings, nil
	}
	defaults, err := s.Defaults.options(r)
	settings.Defaults = &defaults
	return settings, fault.At(err, "defaults")
}

type networkView struct {
	Name     string          `json:"name"`
	Length   int             `json:"length"`
	Kind     pattern.Kind    `json:"kind"`
	Measure  pattern.Measure `json:"measure"`
	Count    int             `json:"count"`
	Defaults recallOptions   `json:"defaults"`
}

type networkList struct {
	Networks []networkView `json:"networks"`
}

func viewNetwork(n *store.Network) networkView {
	return networkView{
		Name:     n.Name,
		Length:   n.Shape.Length,
		Kind:     n.Shape.Kind,
		Measure:  n.Shape.Measure,
		Count:    n.Codes.Len(),
		Defaults: viewOptions(n.Defaults),
	}
}

// network returns the network that the path names.
func (s *Server) network(r *request) (*store.Network, error) {
	return s.store.Network(r.Context(), r.resource)
}

func (s *Server) listNetworks(r *request) (response, error) {
	networks, err := s.store.Networks(r.Context())
	if err != nil {
		return nil, err
	}
	var list networkList
	for _, network := range networks {
		list.Networks = append(list.Networks, viewNetwork(network))
	}
	return ok(list), nil
}

func (s *Server) getNetwork(r *request) (response, error) {
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	return ok(viewNetwork(network)), nil
}

func (s *Server) putNetwork(r *request) (response, error) {
	body, err := readJSON[networkSettings](r)
	if err != nil {
		return nil, err
	}
	settings, err := body.forStore(r)
	if err != nil {
		return nil, err
	}
	network, created, err := s.store.PutNetwork(r.Context(), r.resource, settings)
	if err != nil {
		return nil, err
	}
	return okOrCreated(created, viewNetwork(network)), nil
}

type networkPatch struct {
	Defaults map[string]jsontext.Value `json:"defaults"`
}

func (s *Server) patchNetwork(r *request) (response, error) {
	patch, err := readJSON[networkPatch](r)
	if err != nil {
		return nil, err
	}
	network, err := s.store.ChangeDefaults(r.Context(), r.resource, func(old memory.Options) (memory.Options, error) {
		patched, err := replaceMembers(viewOptions(old), patch.Defaults)
		if err != nil {
			return old, fault.At(err, "defaults")
		}
		defaults, err := patched.options(r)
		return defaults, fault.At(err, "defaults")
	})
	if err != nil {
		return nil, err
	}
	return ok(viewNetwork(network)), nil
}

// replaceMembers returns a value with some members of its JSON replaced. A null removes one.
func replaceMembers[T any](value T, changes map[string]jsontext.Value) (changed T, err error) {
	text, err := json.Marshal(value)
	if err != nil {
		return changed, err
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(text, &members); err != nil {
		return changed, err
	}
	maps.Copy(members, changes)
	text, err = json.Marshal(members)
	if err != nil {
		return changed, err
	}
	err = jsonio.Unmarshal(text, &changed)
	return changed, err
}

func (s *Server) deleteNetwork(r *request) (response, error) {
	return noContent, s.store.DeleteNetwork(r.Context(), r.resource)
}
