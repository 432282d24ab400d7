package store

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/engram/engram/internal/store/journal"
	"github.com/engram/engram/internal/store/record"
)

// change is one record of the log: a whole write to one resource.
type change interface {
	// encode writes the change's kind, and then what that kind's decoder reads.
	encode(w *record.Writer)
	// apply makes the change, and shows it to readers in one step. It must not
	// enforce a limit or the budget: it fails only if the log makes no sense.
	apply(st *state) error
}

// kind is the number that a record starts with. What a released kind means
// never changes; a new layout takes a new number.
type kind int

// Kinds from 16 to 31 belong to recognisers.
const (
	kindDeletion kind = iota + 1
	kindNetwork
	kindUpsertCodes
	kindReplaceCodes
	kindDeleteCodes

	// Since format 2.
	kindNetwork2 // takes the place of kindNetwork, which is only read
	kindUpsertValues
	kindReplaceValues

	// Since format 3.
	kindIndexNote
)

func (k kind) write(w *record.Writer) { w.Int(int(k)) }

// A decoder reads the fields of one kind of change. It need not return the
// Reader's own error.
type decoder func(r *record.Reader) (change, error)

var decoders = map[kind]decoder{
	kindDeletion:      decodeDeletion,
	kindNetwork:       decodeNetworkChange,
	kindUpsertCodes:   decodeUpsert(readWideValues),
	kindReplaceCodes:  decodeReplacement(readWideValues),
	kindDeleteCodes:   decodeCodeDeletion,
	kindNetwork2:      decodeNetworkChange,
	kindUpsertValues:  decodeUpsert(readValues),
	kindReplaceValues: decodeReplacement(readValues),
	kindIndexNote:     decodeIndexNote,

	kindRecogniser:            decodeRecogniserChange,
	kindAddExamples:           decodeExampleAddition,
	kindDeleteExamples:        decodeExampleDeletion,
	kindRecogniserWithPhrases: decodeRecogniserWithPhrases,
	kindWord:                  decodeWordChange,
	kindRecogniser3:           decodeRecogniser3,
}

func decodeChange(r *record.Reader) (change, error) {
	var (
		c   change
		err error
	)
	k := kind(r.Int(math.MaxInt32))
	decode, known := decoders[k]
	if known {
		c, err = decode(r)
	}
	switch {
	case errors.Is(r.Err(), record.ErrMalformed):
		return nil, corruptRecord(r.Err())
	case r.Err() != nil:
		return nil, r.Err()
	case !known:
		return nil, fmt.Errorf("%w: it has a record of kind %d", journal.ErrNewer, k)
	}
	return c, corruptRecord(err)
}

// corruptRecord reports a record that passed its checksum and still cannot be used.
func corruptRecord(err error) error {
	if err == nil {
		return nil
	}
	// The cause is not wrapped, or a fault in it would be taken for the caller's.
	return fmt.Errorf("%w: %s", journal.ErrDamaged, err.Error())
}

// replay applies the changes in a stream of chunks. It applies them only when
// one ends where a chunk does, and then calls reached, so a replay that is cut
// off can go on from the last chunk that it reached.
func replay(st *state, next func() ([]byte, error), reached func()) error {
	var pending []change
	r := record.NewReader(next)
	for r.More() {
		c, err := decodeChange(r)
		if err != nil {
			return err
		}
		pending = append(pending, c)
		if !r.BetweenChunks() {
			continue
		}
		for _, c := range pending {
			if err := c.apply(st); err != nil {
				return corruptRecord(err)
			}
		}
		pending = nil
		reached()
	}
	return r.Err()
}

// save writes changes that rebuild the resources.
func save(resources []resource, emit func(chunk []byte) error) error {
	w := record.NewWriter(emit)
	for _, r := range resources {
		r.save(w)
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// deletion removes a resource of any family.
type deletion struct {
	family familyID
	name   string
}

func (s *Store) deleteResource(ctx context.Context, family familyID, name string) error {
	return s.commit(ctx, write{plan: func(st *state) (proposal, error) {
		if !st.has(family, name) {
			return proposal{}, notFound(family, name)
		}
		return proposal{change: deletion{family, name}}, nil
	}})
}

func (d deletion) encode(w *record.Writer) {
	kindDeletion.write(w)
	w.Int(int(d.family))
	w.Text(d.name)
}

func decodeDeletion(r *record.Reader) (change, error) {
	return deletion{family: familyID(r.Int(int(familyCount) - 1)), name: r.Text()}, nil
}

func (d deletion) apply(st *state) error { return st.remove(d.family, d.name) }
