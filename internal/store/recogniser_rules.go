package store

import (
	"context"
	"maps"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser"
)

// ruleOverhead is about the RAM that one entry of a recogniser's rules takes, besides its text.
const ruleOverhead = 64

// ChangeWord replaces the rules of a taught word by what change makes of them.
// They last until its last example is deleted.
func (s *Store) ChangeWord(
	ctx context.Context, name, word string, change func(*recogniser.WordRules) error,
) (*Recogniser, error) {
	c := &wordChange{name: name, word: word}
	err := s.commit(ctx, recognisers.write(name, func(old *Recogniser) (p proposal, _ error) {
		if _, err := old.examplesOf(word); err != nil {
			return p, err
		}
		c.rules = old.Rules.Words[word]
		before := wordRulesBytes(word, c.rules)
		if err := change(&c.rules); err != nil {
			return p, err
		}
		growth := max(0, wordRulesBytes(word, c.rules)-before)
		return proposal{change: c, growth: growth}, CheckThreshold(c.rules.Threshold)
	}))
	return c.result, err
}

// wordChange replaces the rules of one word.
type wordChange struct {
	name, word string
	rules      recogniser.WordRules
	result     *Recogniser
}

func (c *wordChange) apply(st *state) error {
	old, err := recognisers.get(st, c.name)
	if err != nil {
		return err
	}
	r := *old
	r.Rules.Words = map[string]recogniser.WordRules{}
	maps.Copy(r.Rules.Words, old.Rules.Words)
	r.Rules.Words[c.word] = c.rules
	c.result = r.publish(st, old.vocabulary.nearest())
	return nil
}

// wordsOf returns the words that some examples teach.
func wordsOf(examples []*Example) map[string]bool {
	words := map[string]bool{}
	for _, e := range examples {
		words[e.Word] = e.Word != ""
	}
	return words
}

func wordRulesBytes(word string, rules recogniser.WordRules) int64 {
	if rules.Threshold == nil && len(rules.Metadata) == 0 {
		return 0
	}
	return int64(ruleOverhead + len(word) + len(rules.Metadata))
}

// rulesBytes is about the size of some rules, in RAM and in the log.
func rulesBytes(rules *recogniser.Rules) (bytes int64) {
	for word, own := range rules.Words {
		bytes += wordRulesBytes(word, own)
	}
	texts := slices.Concat(rules.Wake.Words, rules.Phrases.Names())
	for _, steps := range rules.Phrases {
		for _, step := range steps {
			texts = append(texts, step.Words...)
		}
	}
	return bytes + textsBytes(texts)
}

func textsBytes(texts []string) (bytes int64) {
	for _, text := range texts {
		bytes += int64(ruleOverhead + len(text))
	}
	return bytes
}
