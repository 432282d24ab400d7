package store

import "time"

// warmInterval is how long a recogniser must stay unchanged before its vocabulary is built unasked.
const warmInterval = time.Second

// warm builds what the first callers would otherwise wait for, until Close. A state that
// has just been loaded is not ready until that is done. Later it builds the vocabularies
// that writes have changed, such as those that another replica was taught.
func (s *Store) warm() {
	var earlier map[string]resource
	for s.running.Err() == nil {
		st := s.state.Load()
		current := st.named(recogniserFamily)
		for name, r := range current {
			if st.cold.Load() || r == earlier[name] {
				s.await(r.(*Recogniser).Prepared())
			}
		}
		st.cold.Store(false)
		earlier = current
		s.sleep(warmInterval)
	}
}

// await returns when done is closed, or the store is.
func (s *Store) await(done <-chan struct{}) {
	select {
	case <-done:
	case <-s.running.Done():
	}
}

// needsWarming reports whether a state that has just been loaded would stall its first callers.
func (st *state) needsWarming() bool {
	for _, r := range recognisers.list(st) {
		if len(r.Examples) > 0 {
			return true
		}
	}
	return false
}
