package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

var exampleNamespace = uuid.NewSHA1(uuid.NameSpaceURL, []byte("https://github.com/engram/engram/example"))

// Example is a clip that teaches a word. It never changes.
type Example struct {
	ID         string
	Word       string    // empty for a counter-example
	Clip       clip.Clip // as [clip.Clip.Kept] gives it
	Start, End float64   // of the word in the clip, as it was found when taught

	derivedBytes int // the RAM that the engines take for it
	settings     recogniser.Settings
	derived      func() (*recogniser.Example, error) // the example as decoded with settings
}

// NewExample decodes a clip, which it copies, for a recogniser with these
// settings. It refuses one from which nothing can be learnt.
func NewExample(ctx context.Context, s recogniser.Settings, word string, c clip.Clip) (*Example, error) {
	// What decoding takes is given back at once, as a request may bring a thousand clips.
	ctx, release := ram.Temporary(ctx)
	defer release()
	e := &Example{Word: word, Clip: c, settings: s}
	u, err := e.decode(ctx)
	if err != nil {
		return nil, err
	}
	e.Clip, err = c.Kept(ctx, u, s)
	if err != nil {
		return nil, err
	}
	e.ID = e.contentID()
	derived := recogniser.NewExample(e.ID, word, u)
	if err := derived.Check(); err != nil {
		return nil, err
	}
	e.Start, e.End = derived.Span.Start, derived.Span.End
	e.derivedBytes = derived.Bytes()
	e.derived = func() (*recogniser.Example, error) { return derived, nil }
	return e, nil
}

func (e *Example) decode(ctx context.Context) (*recogniser.Utterance, error) {
	if e.Word == "" {
		return e.Clip.Background(ctx, e.settings)
	}
	return e.Clip.Utterance(ctx, e.settings)
}

// derive decodes a stored example. Every reader shares the result, so none of them may cancel it.
func (e *Example) derive() (*recogniser.Example, error) {
	u, err := e.decode(context.Background())
	if fault.KindOf(err) == fault.TooLarge && e.settings.Audio() {
		// Format 2 holds videos whose opening silence was not counted.
		var samples []float32
		samples, err = audio.Decode(context.Background(), e.Clip.Data, e.Clip.Raw, 2*limits.BackgroundSeconds)
		u = recogniser.FromSamples(samples)
	}
	var derived *recogniser.Example
	if err == nil {
		derived = recogniser.NewExample(e.ID, e.Word, u)
	}
	if err != nil || derived.Check() != nil {
		// Format 2 holds MP4 files that were taught whole, whatever their edit lists said.
		whole := *e
		whole.Clip.Data = audio.WithoutEdits(e.Clip.Data)
		if !bytes.Equal(whole.Clip.Data, e.Clip.Data) {
			return whole.derive()
		}
	}
	return derived, fault.At(err, "the stored example %s", e.ID)
}

func (e *Example) contentID() string {
	content := fmt.Appendf(nil, "%q %x", e.Word, sha256.Sum256(e.Clip.Data))
	if raw := e.Clip.Raw; raw != nil {
		content = fmt.Appendf(content, " %s %d %d", raw.Encoding, raw.Rate, max(raw.Channels, 1))
	}
	return uuid.NewSHA1(exampleNamespace, content).String()
}

// Bytes returns about the RAM that the example takes once it is in use.
func (e *Example) Bytes() int64 { return e.savedBytes() + int64(e.derivedBytes) }

func (e *Example) savedBytes() int64 {
	const numbers = 32
	return int64(len(e.ID) + len(e.Word) + len(e.Clip.Data) + numbers)
}

// withSettings returns the examples for a recogniser with these settings. Those that
// were decoded with other settings, or not at all, are decoded when first needed.
func withSettings(s recogniser.Settings, examples []*Example) []*Example {
	copies := slices.Clone(examples)
	for i, e := range copies {
		if e.derived == nil || e.settings != s {
			copies[i] = new(*e)
			copies[i].settings = s
			copies[i].derived = sync.OnceValues(copies[i].derive)
		}
	}
	return copies
}

// Teach adds examples to a recogniser, all or none, and returns it with them.
// It counts those that were new: the others change nothing.
func (s *Store) Teach(ctx context.Context, name string, examples []*Example) (r *Recogniser, created int, err error) {
	c := &exampleAddition{name: name}
	err = s.commit(ctx, recognisers.write(name, func(old *Recogniser) (proposal, error) { return c.plan(old, examples) }))
	return c.result, len(c.examples), err
}

// exampleAddition adds examples that a recogniser does not have.
type exampleAddition struct {
	name     string
	examples []*Example
	result   *Recogniser
}

func (c *exampleAddition) plan(old *Recogniser, examples []*Example) (p proposal, err error) {
	c.result = old
	known := make(map[string]bool, len(old.Examples))
	for _, e := range old.Examples {
		known[e.ID] = true
	}
	for _, e := range examples {
		if e.settings.Channels != old.Settings.Channels || e.settings.Rate != old.Settings.Rate {
			return proposal{}, fault.New(fault.Conflict, "recogniser %q was replaced meanwhile, and now takes %s",
				c.name, describeInput(old.Settings))
		}
		if !known[e.ID] {
			known[e.ID] = true
			c.examples = append(c.examples, e)
			p.change = c
			p.growth += e.Bytes()
		}
	}
	if p.change != nil && len(known) > limits.Examples {
		return proposal{}, fault.New(fault.TooLarge, "a recogniser may hold at most %d examples, and this one has %d",
			limits.Examples, len(old.Examples))
	}
	return p, nil
}

func (c *exampleAddition) apply(st *state) error {
	old, err := recognisers.get(st, c.name)
	if err != nil {
		return err
	}
	r := *old
	r.Examples = slices.Concat(old.Examples, withSettings(old.Settings, c.examples))
	c.result = r.publish(st, old.vocabulary.nearest())
	return nil
}

// DeleteWord removes a word's examples, or all counter-examples if word is empty.
func (s *Store) DeleteWord(ctx context.Context, name, word string) error {
	return s.deleteExamples(ctx, name, func(r *Recogniser) ([]*Example, error) { return r.examplesOf(word) })
}

// DeleteExample removes one example of a word, or a counter-example if word is empty.
func (s *Store) DeleteExample(ctx context.Context, name, word, id string) error {
	return s.deleteExamples(ctx, name, func(r *Recogniser) ([]*Example, error) {
		e, err := r.Example(word, id)
		return []*Example{e}, err
	})
}

// deleteExamples removes the examples that choose picks, which are all of one word.
func (s *Store) deleteExamples(ctx context.Context, name string, choose func(*Recogniser) ([]*Example, error)) error {
	return s.commit(ctx, recognisers.write(name, func(r *Recogniser) (p proposal, _ error) {
		chosen, err := choose(r)
		if err != nil || len(chosen) == 0 {
			return p, err
		}
		c := &exampleDeletion{name: name}
		for _, e := range chosen {
			c.ids = append(c.ids, e.ID)
		}
		if word := chosen[0].Word; !wordsOf(without(r.Examples, c.ids))[word] {
			err = r.Rules.CheckUnused(word)
		}
		return proposal{change: c}, err
	}))
}

// exampleDeletion removes examples from a recogniser.
type exampleDeletion struct {
	name string
	ids  []string
}

func (c *exampleDeletion) apply(st *state) error {
	old, err := recognisers.get(st, c.name)
	if err != nil {
		return err
	}
	r := *old
	r.Examples = without(old.Examples, c.ids)
	taught := wordsOf(r.Examples)
	r.Rules.Words = maps.Clone(old.Rules.Words)
	maps.DeleteFunc(r.Rules.Words, func(word string, _ recogniser.WordRules) bool { return !taught[word] })
	r.publish(st, old.vocabulary.nearest().Without(c.ids...))
	return nil
}

// without returns the examples that have none of some ids.
func without(examples []*Example, ids []string) []*Example {
	ids = slices.Sorted(slices.Values(ids))
	return slices.DeleteFunc(slices.Clone(examples), func(e *Example) bool {
		_, gone := slices.BinarySearch(ids, e.ID)
		return gone
	})
}
