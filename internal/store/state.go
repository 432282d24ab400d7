package store

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store/record"
)

// resource is an immutable view of a network or a recogniser.
type resource interface {
	// size must be quick, and always give the same answer.
	size() size
	// save writes changes that rebuild the resource. It runs beside later writes.
	save(w *record.Writer)
}

// release drops what a resource holds as a cache, if it has such a method.
func release(r resource) {
	if cache, ok := r.(interface{ release() }); ok {
		cache.release()
	}
}

// size is how big a resource is.
type size struct {
	ram   int64 // counted against the budget
	saved int64 // about how much save writes, which decides when to compact
	items int   // codes or examples
}

// familyID says which kind of resource a name belongs to. The log holds these numbers.
type familyID int

const (
	networkFamily familyID = iota
	recogniserFamily
	familyCount
)

var familyNouns = [familyCount]string{networkFamily: "network", recogniserFamily: "recogniser"}

// state is everything that the log has built. Anyone may read it, without a
// lock; only a change's apply writes it.
type state struct {
	resources   [familyCount]sync.Map // from name to resource
	ram         atomic.Int64          // the resources' sizes, summed
	saved       atomic.Int64
	churn       atomic.Int64 // bytes of RAM that changes have lately gone through
	partial     bool         // its networks were let go to make room for a reload
	cold        atomic.Bool  // it has just been loaded, and its first callers would be stalled
	deletedSome atomic.Bool  // something was deleted or overwritten since progress was last noted
	budget      *budget
	deleted     func(family familyID, name string)
}

func newState(budget *budget) *state {
	return &state{budget: budget, deleted: func(familyID, string) {}}
}

func (st *state) has(family familyID, name string) bool {
	_, found := st.resources[family].Load(name)
	return found
}

func (st *state) put(family familyID, name string, r resource) {
	var before size
	old, found := st.resources[family].Swap(name, r)
	if found {
		before = old.(resource).size()
	}
	st.resize(before, r.size())
}

func (st *state) remove(family familyID, name string) error {
	old, found := st.resources[family].LoadAndDelete(name)
	if !found {
		return notFound(family, name)
	}
	st.resize(old.(resource).size(), size{})
	release(old.(resource))
	st.deleted(family, name)
	return nil
}

func (st *state) resize(before, after size) {
	if after.items < before.items || after == (size{}) {
		st.deletedSome.Store(true)
	}
	st.ram.Add(after.ram - before.ram)
	st.saved.Add(after.saved - before.saved)
	st.churn.Add(max(after.ram-before.ram, before.ram-after.ram))
}

// named returns a family's resources by name.
func (st *state) named(family familyID) map[string]resource {
	resources := map[string]resource{}
	for name, r := range st.resources[family].Range {
		resources[name.(string)] = r.(resource)
	}
	return resources
}

// all returns every resource, in a fixed order. They are of one moment only if no
// change is applied meanwhile.
func (st *state) all() []resource {
	var resources []resource
	for id := range familyCount {
		resources = append(resources, family[resource]{id}.list(st)...)
	}
	return resources
}

// family gives typed access to the resources of one kind.
type family[T resource] struct{ id familyID }

func (f family[T]) get(st *state, name string) (T, error) {
	r, found := st.resources[f.id].Load(name)
	if !found {
		var none T
		return none, notFound(f.id, name)
	}
	return r.(T), nil
}

// write returns a write to a resource that must exist.
func (f family[T]) write(name string, plan func(old T) (proposal, error)) write {
	return write{plan: func(st *state) (proposal, error) {
		old, err := f.get(st, name)
		if err != nil {
			return proposal{}, err
		}
		return plan(old)
	}}
}

// put shows r to readers, in one step.
func (f family[T]) put(st *state, name string, r T) { st.put(f.id, name, r) }

// list returns the resources in the order of their names.
func (f family[T]) list(st *state) []T {
	named := st.named(f.id)
	resources := make([]T, 0, len(named))
	for _, name := range slices.Sorted(maps.Keys(named)) {
		resources = append(resources, named[name].(T))
	}
	return resources
}

func notFound(family familyID, name string) error {
	return fault.New(fault.NotFound, "there is no %s named %q", familyNouns[family], name)
}
