package store

import (
	"slices"
	"time"

	"github.com/engram/engram/internal/engine/memory/search"
)

// warmInterval is how long a recogniser must stay unchanged before its vocabulary is built unasked.
const warmInterval = time.Second

// warm builds what callers would otherwise wait for, until Close. A state that has just
// been loaded is not ready until that is done. Later it builds the vocabularies that
// writes have changed, such as those that another replica was taught.
func (s *Store) warm() {
	var earlier map[string]resource
	for {
		st := s.state.Load()
		current := st.named(recogniserFamily)
		for name, r := range current {
			if st.cold.Load() || r == earlier[name] {
				s.await(r.(*Recogniser).Prepared())
			}
		}
		earlier = current
		if st.cold.Load() {
			s.buildIndexes(st)
			st.cold.Store(false)
		}
		if !s.sleep(warmInterval) {
			return
		}
	}
}

// await returns when done is closed, or the store is.
func (s *Store) await(done <-chan struct{}) {
	select {
	case <-done:
	case <-s.running.Done():
	}
}

func (s *Store) buildIndexes(st *state) {
	for _, n := range networks.list(st) {
		if n.needsIndexes() {
			_ = search.BuildIndexes(s.running, n.Codes) // fails only at Close
		}
	}
}

// needsWarming reports whether a state that has just been loaded would stall its first callers.
func (st *state) needsWarming() bool {
	isTaught := func(r *Recogniser) bool { return len(r.Examples) > 0 }
	return slices.ContainsFunc(recognisers.list(st), isTaught) ||
		slices.ContainsFunc(networks.list(st), (*Network).needsIndexes)
}

// noteIndexes logs which networks have come to use indexes, until Close.
func (s *Store) noteIndexes() {
	for pause := warmInterval; s.sleep(pause); {
		pause = warmInterval
		for name, r := range s.state.Load().named(networkFamily) {
			if n := r.(*Network); n.indexed || !search.Indexed(n.Codes) {
				continue
			}
			if err := s.noteIndexed(s.running, name); err != nil && s.running.Err() == nil {
				pause = longestBackOff
				s.config.Logger.Warn("cannot note that a network uses indexes", "error", err, "retry_in", pause)
				break
			}
		}
	}
}
