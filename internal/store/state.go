package store

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store/record"
)

// thing is an immutable view of something that has a name.
type thing interface {
	// size must be quick, and always give the same answer.
	size() size
	// save writes changes that rebuild the thing. It runs beside later writes.
	save(w *record.Writer)
}

// release drops what a thing holds as a cache, if it has such a method.
func release(t thing) {
	if cache, ok := t.(interface{ release() }); ok {
		cache.release()
	}
}

// size is how big a thing is.
type size struct {
	ram   int64 // counted against the budget
	saved int64 // about how much save writes, which decides when to compact
	items int   // codes or examples
}

// familyID says which kind of thing a name belongs to. The log holds these numbers.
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
	things  [familyCount]sync.Map // from name to thing
	ram     atomic.Int64          // the things' sizes, summed
	saved   atomic.Int64
	churn   atomic.Int64 // bytes of RAM that changes have lately gone through
	budget  *budget
	deleted func(family familyID, name string)
}

func newState(budget *budget) *state {
	return &state{budget: budget, deleted: func(familyID, string) {}}
}

func (st *state) has(family familyID, name string) bool {
	_, found := st.things[family].Load(name)
	return found
}

func (st *state) put(family familyID, name string, t thing) {
	var before size
	if old, found := st.things[family].Swap(name, t); found {
		before = old.(thing).size()
	}
	st.resize(before, t.size())
}

func (st *state) remove(family familyID, name string) error {
	old, found := st.things[family].LoadAndDelete(name)
	if !found {
		return notFound(family, name)
	}
	st.resize(old.(thing).size(), size{})
	release(old.(thing))
	st.deleted(family, name)
	return nil
}

func (st *state) resize(before, after size) {
	st.ram.Add(after.ram - before.ram)
	st.saved.Add(after.saved - before.saved)
	st.churn.Add(max(after.ram-before.ram, before.ram-after.ram))
}

// named returns a family's things by name.
func (st *state) named(family familyID) map[string]thing {
	things := map[string]thing{}
	for name, t := range st.things[family].Range {
		things[name.(string)] = t.(thing)
	}
	return things
}

// all returns every thing, in a fixed order. They are of one moment only if no
// change is applied meanwhile.
func (st *state) all() []thing {
	var things []thing
	for id := range familyCount {
		things = append(things, family[thing]{id}.list(st)...)
	}
	return things
}

// family gives typed access to the things of one kind.
type family[T thing] struct{ id familyID }

func (f family[T]) get(st *state, name string) (T, error) {
	t, found := st.things[f.id].Load(name)
	if !found {
		var none T
		return none, notFound(f.id, name)
	}
	return t.(T), nil
}

// put shows t to readers, in one step.
func (f family[T]) put(st *state, name string, t T) { st.put(f.id, name, t) }

// list returns the things in the order of their names.
func (f family[T]) list(st *state) []T {
	named := st.named(f.id)
	things := make([]T, 0, len(named))
	for _, name := range slices.Sorted(maps.Keys(named)) {
		things = append(things, named[name].(T))
	}
	return things
}

func notFound(family familyID, name string) error {
	return fault.New(fault.NotFound, "there is no %s named %q", familyNouns[family], name)
}
