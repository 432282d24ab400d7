package store

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store/journal"
	"github.com/engram/engram/internal/store/record"
)

// networkOverhead is about the RAM that an empty network takes, with its metrics.
const networkOverhead = 4 << 10

var networks = family[*Network]{networkFamily}

// Network is an immutable view of a memory network.
type Network struct {
	Name     string
	Shape    pattern.Shape
	Defaults memory.Options
	Codes    *bank.Snapshot

	defaultsJSON []byte
	indexed      bool       // its searches have used indexes
	bank         *bank.Bank // shared with other views, and written only by apply
}

// NetworkSettings are what PutNetwork sets. A nil field is left as it is.
type NetworkSettings struct {
	Length   *int             // required for a new network
	Kind     *pattern.Kind    // binary for a new network
	Measure  *pattern.Measure // correlation for a new network
	Defaults *memory.Options  // replace the old ones as a whole
}

// Network returns the named network, or fault.NotFound.
func (s *Store) Network(ctx context.Context, name string) (*Network, error) {
	st, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	return networks.get(st, name)
}

// Networks returns all networks, in the order of their names.
func (s *Store) Networks(ctx context.Context) ([]*Network, error) {
	st, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	return networks.list(st), nil
}

// PutNetwork makes a network or updates its defaults. It refuses another shape
// for one that exists with fault.Conflict.
func (s *Store) PutNetwork(
	ctx context.Context, name string, settings NetworkSettings,
) (network *Network, created bool, err error) {
	if err := settings.check(); err != nil {
		return nil, false, err
	}
	c := &networkChange{name: name}
	err = s.commit(ctx, write{plan: func(st *state) (proposal, error) {
		old, _ := networks.get(st, name)
		created = old == nil
		return c.plan(old, settings)
	}})
	return c.result, created, err
}

// ChangeDefaults gives a network the defaults that change makes of its own, with no
// other write in between. It never makes a network.
func (s *Store) ChangeDefaults(
	ctx context.Context, name string, change func(memory.Options) (memory.Options, error),
) (*Network, error) {
	c := &networkChange{name: name}
	err := s.commit(ctx, networks.write(name, func(old *Network) (proposal, error) {
		defaults, err := change(old.Defaults)
		if err != nil {
			return proposal{}, err
		}
		return c.plan(old, NetworkSettings{Defaults: &defaults})
	}))
	return c.result, err
}

// DeleteNetwork removes a network and its codes.
func (s *Store) DeleteNetwork(ctx context.Context, name string) error {
	return s.deleteResource(ctx, networkFamily, name)
}

func (s NetworkSettings) check() error {
	switch {
	case s.Length != nil && (*s.Length < 1 || *s.Length > limits.Length):
		return fault.Invalidf("length: must be from 1 to %d, not %d", limits.Length, *s.Length)
	case s.Kind != nil && *s.Kind != pattern.Binary && *s.Kind != pattern.Analogue:
		return fault.Invalidf("kind: must be %q or %q, not %q", pattern.Binary, pattern.Analogue, *s.Kind)
	}
	return nil
}

// over returns shape, overridden by the settings that are given.
func (s NetworkSettings) over(shape pattern.Shape) pattern.Shape {
	shape.Length = *cmp.Or(s.Length, &shape.Length)
	shape.Kind = *cmp.Or(s.Kind, &shape.Kind)
	shape.Measure = *cmp.Or(s.Measure, &shape.Measure)
	return shape
}

func (n *Network) size() size {
	own := int64(len(n.Name) + len(n.defaultsJSON))
	return size{
		ram:   networkOverhead + int64(len(n.Name)) + filter.ParsedSize(n.defaultsJSON) + n.Codes.LiveBytes(),
		saved: journal.RowOverhead + own + savedBytes(n.Codes),
		items: n.Codes.Len(),
	}
}

func (n *Network) save(w *record.Writer) {
	(&networkChange{name: n.Name, shape: n.Shape, defaultsJSON: n.defaultsJSON}).encode(w)
	saveCodes(w, n.Name, n.Codes)
	if n.indexed {
		indexNote{n.Name}.encode(w)
	}
}

func (n *Network) release() { n.bank.DropIndexes() }

// emptied returns a copy of n with a new bank.
func (n Network) emptied(st *state) Network {
	n.bank = bank.New(n.Shape, st.budget)
	return n
}

// publish shows readers a copy of n with the codes now in its bank.
func (n Network) publish(st *state) *Network {
	n.Codes = n.bank.Snapshot()
	networks.put(st, n.Name, &n)
	return &n
}

// publishTidied publishes n, and publishes it again after each step of the tidying
// that a big write calls for, so that one step's old copy can be freed before the next
// step.
func (n Network) publishTidied(st *state) {
	n.Codes = nil
	n.publish(st)
	for n.bank.Tidy() {
		n.publish(st)
	}
}

// networkChange makes a network, or sets the defaults of one that exists.
type networkChange struct {
	name         string
	shape        pattern.Shape
	defaultsJSON []byte
	result       *Network
}

// plan fills in the change. The old network is nil if there is none.
func (c *networkChange) plan(old *Network, settings NetworkSettings) (p proposal, err error) {
	c.result = old
	if old == nil {
		if settings.Length == nil {
			return p, fault.Invalidf("length: is required for a new network")
		}
		c.shape = settings.over(pattern.Shape{Kind: pattern.Binary})
		c.defaultsJSON = []byte("{}")
		p.growth = networkOverhead
	} else {
		c.shape = settings.over(old.Shape)
		c.defaultsJSON = old.defaultsJSON
	}
	if old != nil && c.shape != old.Shape {
		return p, fault.New(fault.Conflict, "network %q exists with length %d, kind %s and measure %s; delete it to change those",
			c.name, old.Shape.Length, old.Shape.Kind, old.Shape.Measure)
	}
	if err := measure.Check(c.shape); err != nil {
		return p, err
	}
	if settings.Defaults != nil {
		if err := settings.Defaults.Validate(c.shape); err != nil {
			return p, fault.At(err, "defaults")
		}
		p.growth -= filter.ParsedSize(c.defaultsJSON)
		c.defaultsJSON, err = json.Marshal(settings.Defaults, json.Deterministic(true))
		if err != nil {
			return p, err
		}
		// What is committed must be certain to apply.
		if _, err := c.defaults(); err != nil {
			return p, err
		}
		p.growth += filter.ParsedSize(c.defaultsJSON)
	}
	if old == nil || !bytes.Equal(c.defaultsJSON, old.defaultsJSON) {
		p.change = c
	}
	return p, nil
}

func (c *networkChange) defaults() (memory.Options, error) {
	var stored memory.Options
	err := json.Unmarshal(c.defaultsJSON, &stored)
	return stored, err
}

func (c *networkChange) encode(w *record.Writer) {
	kindNetwork2.write(w)
	w.Text(c.name)
	writeShape(w, c.shape)
	w.Bytes(c.defaultsJSON)
}

func decodeNetworkChange(r *record.Reader) (_ change, err error) {
	c := &networkChange{name: r.Text()}
	c.shape, err = readShape(r)
	c.defaultsJSON = r.Bytes()
	return c, err
}

func (c *networkChange) apply(st *state) error {
	defaults, err := c.defaults()
	if err != nil {
		return err
	}
	var n Network
	if old, err := networks.get(st, c.name); err == nil {
		n = *old
	} else {
		n = Network{Name: c.name, Shape: c.shape}.emptied(st)
	}
	n.Defaults = defaults
	n.defaultsJSON = c.defaultsJSON
	c.result = n.publish(st)
	return nil
}

// writeShape puts any measure but correlation after the kind, as in "binary tanimoto".
func writeShape(w *record.Writer, shape pattern.Shape) {
	w.Int(shape.Length)
	w.Text(strings.TrimSpace(string(shape.Kind) + " " + string(shape.Measure)))
}

func readShape(r *record.Reader) (pattern.Shape, error) {
	length := r.Int(limits.Length)
	kind, name, _ := strings.Cut(r.Text(), " ")
	shape := pattern.Shape{Length: length, Kind: pattern.Kind(kind), Measure: pattern.Measure(name)}
	return shape, cmp.Or(NetworkSettings{Length: &shape.Length, Kind: &shape.Kind}.check(), measure.Check(shape))
}
