package store

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/testenv/property"
)

// model holds a store against plain maps.
type model struct {
	store *Store
	want  contents
}

var (
	modelShapes = map[string]pattern.Shape{
		"one": {Length: 1, Kind: pattern.Binary},
		"odd": {Length: 65, Kind: pattern.Binary},
		"ré?": {Length: 3, Kind: pattern.Analogue},
	}
	anyNetwork = rapid.SampledFrom([]string{"one", "odd", "ré?"})
	anyIDs     = rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d e", "ü"}), rapid.ID)
	anyObject  = rapid.SampledFrom([][]byte{nil, nil, []byte(`{"bits":"01"}`), []byte(`{"k":"v"}`)})
)

func drawCodes(t *rapid.T, shape pattern.Shape) (*bank.Batch, map[string]string) {
	batch := bank.NewBatch(shape)
	spelt := map[string]string{}
	for _, id := range anyIDs.Draw(t, "ids") {
		code := bank.Code{ID: id, Output: anyObject.Draw(t, "output"), Metadata: anyObject.Draw(t, "metadata")}
		if shape.Kind == pattern.Binary {
			code.Bits = pattern.NewBits(shape.Length)
			code.Bits.Set(rapid.IntRange(0, shape.Length-1).Draw(t, "bit"))
		} else {
			code.Values = rapid.SliceOfN(rapid.Float64Range(0.001, 1000), shape.Length, shape.Length).Draw(t, "values")
		}
		succeed(t, batch.Add(code))
		spelt[id] = spell(code)
	}
	return batch, spelt
}

// exists checks the error of a write to a network that may not exist.
func (m *model) exists(t *rapid.T, name string, err error) bool {
	if m.want[name] == nil {
		refused(t, err, fault.NotFound, name)
		return false
	}
	succeed(t, err)
	return true
}

func (m *model) PutNetwork(t *rapid.T) {
	name := anyNetwork.Draw(t, "network")
	shape := modelShapes[name]
	n, created, err := m.store.PutNetwork(t.Context(), name, NetworkSettings{Length: &shape.Length, Kind: &shape.Kind})
	succeed(t, err)
	if created != (m.want[name] == nil) || n.Shape != shape || n.Codes.Len() != len(m.want[name]) {
		t.Fatalf("created %v: %+v", created, n)
	}
	if created {
		m.want[name] = map[string]string{}
	}
}

func (m *model) DeleteNetwork(t *rapid.T) {
	name := anyNetwork.Draw(t, "network")
	m.exists(t, name, m.store.DeleteNetwork(t.Context(), name))
	delete(m.want, name)
}

func (m *model) WriteCodes(t *rapid.T) {
	name := anyNetwork.Draw(t, "network")
	replace := rapid.Bool().Draw(t, "replace")
	batch, codes := drawCodes(t, modelShapes[name])
	write := m.store.UpsertCodes
	if replace {
		write = m.store.ReplaceCodes
	}
	got, err := write(t.Context(), name, batch)
	if !m.exists(t, name, err) {
		return
	}
	var want Counts
	for id, code := range codes {
		if _, found := m.want[name][id]; found {
			want.Replaced++
		} else {
			want.Created++
		}
		m.want[name][id] = code
	}
	if replace {
		want.Deleted = len(m.want[name]) - len(codes)
		m.want[name] = codes
	}
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func (m *model) DeleteCodes(t *rapid.T) {
	name := anyNetwork.Draw(t, "network")
	ids := anyIDs.Draw(t, "ids")
	deleted, err := m.store.DeleteCodes(t.Context(), name, append(ids, ids...))
	if !m.exists(t, name, err) {
		return
	}
	before := len(m.want[name])
	for _, id := range ids {
		delete(m.want[name], id)
	}
	if want := before - len(m.want[name]); deleted != want {
		t.Fatalf("deleted %d, want %d", deleted, want)
	}
}

func (m *model) Check(t *rapid.T) { wantContents(t, m.store, m.want) }

func TestWritesAgreeWithPlainMaps(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		m := &model{store: openAt(t, Memory), want: contents{}}
		t.Repeat(rapid.StateMachineActions(m))

		chunks, err := readBackup(t.Context(), bytes.NewReader(backupOf(t, m.store)))
		succeed(t, err)
		restored := newState(nil)
		err = replay(restored, chunkSource(chunks...), func() {})
		succeed(t, err)
		m.store.state.Store(restored)
		m.Check(t)
	})
}

func TestWritesSurviveRestarts(t *testing.T) {
	onEachDatabase(t, func(outer *testing.T, location string) {
		// One history runs through all the trials, since a new store is slow to make.
		m := &model{store: openAt(outer, location), want: contents{}}
		steps := 0
		property.Check(outer, func(t *rapid.T) {
			m.PutNetwork(t)
			m.WriteCodes(t)
			rapid.SampledFrom([]func(*rapid.T){m.WriteCodes, m.DeleteCodes, m.DeleteNetwork}).Draw(t, "write")(t)
			steps++
			if steps%10 == 0 {
				m.store = restart(outer, m.store)
			}
			m.Check(t)
		})
	})
}
