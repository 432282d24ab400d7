package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store/journal"
)

// recogniserOverhead is about the RAM that an empty recogniser takes, with its metrics.
const recogniserOverhead = 4 << 10

var recognisers = family[*Recogniser]{recogniserFamily}

// Recogniser is an immutable view of a word recogniser.
type Recogniser struct {
	Name     string
	Settings recogniser.Settings
	Columns  []string // to take from a table of samples, one for each channel; or none
	Rules    recogniser.Rules
	Examples []*Example // with the counter-examples, in the order taught

	totals     size
	vocabulary *lazyVocabulary
}

// Recogniser returns the named recogniser, or fault.NotFound.
func (s *Store) Recogniser(ctx context.Context, name string) (*Recogniser, error) {
	st, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	return recognisers.get(st, name)
}

// LocalRecogniser is Recogniser as this replica knows it. It never waits for
// the database, so an open stream can call it for every chunk.
func (s *Store) LocalRecogniser(name string) (*Recogniser, error) {
	return recognisers.get(s.state.Load(), name)
}

// Recognisers returns all recognisers, in the order of their names.
func (s *Store) Recognisers(ctx context.Context) ([]*Recogniser, error) {
	st, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	return recognisers.list(st), nil
}

// PutRecogniser makes a recogniser or updates its other settings. It
// refuses another input, channel count or rate for one that exists with fault.Conflict.
func (s *Store) PutRecogniser(
	ctx context.Context, name string, settings RecogniserSettings,
) (r *Recogniser, created bool, err error) {
	c := &recogniserChange{name: name}
	err = s.commit(ctx, write{plan: func(st *state) (proposal, error) {
		old, _ := recognisers.get(st, name)
		created = old == nil
		return c.plan(old, settings)
	}})
	return c.result, created, err
}

// ChangeRecogniser updates a recogniser with the settings that change works out from it.
// No other write comes between the two. It never makes a recogniser.
func (s *Store) ChangeRecogniser(
	ctx context.Context, name string, change func(*Recogniser) (RecogniserSettings, error),
) (*Recogniser, error) {
	c := &recogniserChange{name: name}
	err := s.commit(ctx, recognisers.write(name, func(old *Recogniser) (proposal, error) {
		settings, err := change(old)
		if err != nil {
			return proposal{}, err
		}
		return c.plan(old, settings)
	}))
	return c.result, err
}

// DeleteRecogniser removes a recogniser and its examples.
func (s *Store) DeleteRecogniser(ctx context.Context, name string) error {
	return s.deleteResource(ctx, recogniserFamily, name)
}

// Example returns an example of a word, or a counter-example if word is empty.
func (r *Recogniser) Example(word, id string) (*Example, error) {
	if i := slices.IndexFunc(r.Examples, func(e *Example) bool { return e.ID == id && e.Word == word }); i >= 0 {
		return r.Examples[i], nil
	}
	if word == "" {
		return nil, fault.New(fault.NotFound, "recogniser %q has no counter-example %.200q", r.Name, id)
	}
	return nil, fault.New(fault.NotFound, "recogniser %q has no example %.200q of the word %q", r.Name, id, word)
}

// Knows reports whether a word has been taught.
func (r *Recogniser) Knows(word string) bool {
	return slices.ContainsFunc(r.Examples, func(e *Example) bool { return e.Word == word })
}

// examplesOf returns those of a taught word, or the counter-examples if word is empty.
func (r *Recogniser) examplesOf(word string) ([]*Example, error) {
	examples := slices.DeleteFunc(slices.Clone(r.Examples), func(e *Example) bool { return e.Word != word })
	if len(examples) == 0 && word != "" {
		return nil, fault.New(fault.NotFound, "recogniser %q has no word %q", r.Name, word)
	}
	return examples, nil
}

func (r *Recogniser) size() size { return r.totals }

// publish shows readers a copy of r, whose vocabulary will be derived from base.
func (r Recogniser) publish(st *state, base *recogniser.Vocabulary) *Recogniser {
	r.totals = size{ram: recogniserOverhead, saved: journal.RowOverhead + int64(len(r.Name)), items: len(r.Examples)}
	rules := rulesBytes(&r.Rules) + textsBytes(r.Columns)
	r.totals.ram += rules
	r.totals.saved += rules
	for _, e := range r.Examples {
		r.totals.ram += e.Bytes()
		r.totals.saved += e.savedBytes()
	}
	r.vocabulary = newLazyVocabulary(base, r.Examples)
	recognisers.put(st, r.Name, &r)
	return &r
}

// recogniserChange makes a recogniser, or changes the settings of one that exists.
type recogniserChange struct {
	name     string
	settings recogniser.Settings
	columns  []string
	rules    recogniser.Rules // without those of the words, which it leaves as they are
	result   *Recogniser
}

// plan fills in the change. The old recogniser is nil if there is none.
func (c *recogniserChange) plan(old *Recogniser, given RecogniserSettings) (p proposal, err error) {
	if err := given.check(); err != nil {
		return p, err
	}
	var examples []*Example
	if old != nil {
		c.result = old
		c.columns = old.Columns
		c.rules = old.Rules
		examples = old.Examples
	}
	c.settings, err = given.forEngine(old)
	if err != nil {
		return p, err
	}
	c.columns = *cmp.Or(given.Columns, &c.columns)
	before := rulesBytes(&c.rules)
	c.rules.Threshold = cmp.Or(given.Threshold, c.rules.Threshold)
	c.rules.Phrases = *cmp.Or(given.Phrases, &c.rules.Phrases)
	c.rules.Wake = *cmp.Or(given.Wake, &c.rules.Wake)
	taught := wordsOf(examples)
	if err := c.rules.Check(func(word string) bool { return taught[word] }); err != nil {
		return p, err
	}
	switch {
	case old == nil:
		return proposal{change: c, growth: recogniserOverhead + textsBytes(c.columns)}, nil
	case given.Threshold != nil || given.Phrases != nil || given.Wake != nil,
		given.Columns != nil || c.settings != old.Settings:
		return proposal{change: c, growth: max(0, rulesBytes(&c.rules)-before)}, nil
	}
	return proposal{}, nil
}

func (c *recogniserChange) apply(st *state) error {
	r := Recogniser{Name: c.name, Settings: c.settings, Columns: c.columns, Rules: c.rules}
	base := recogniser.New(c.settings)
	if old, err := recognisers.get(st, c.name); err == nil {
		r.Rules.Words = old.Rules.Words
		r.Examples = withSettings(c.settings, old.Examples)
		if old.Settings == c.settings {
			base = old.vocabulary.nearest()
		}
	}
	c.result = r.publish(st, base)
	return nil
}
