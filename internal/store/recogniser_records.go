package store

import (
	"maps"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/store/record"
)

const (
	kindRecogniser kind = iota + 16
	kindAddExamples
	kindDeleteExamples

	// Since format 2.
	kindRecogniserWithPhrases // or with wake words
	kindWord

	// Since format 3.
	kindRecogniser3 // takes the place of kindRecogniser and kindRecogniserWithPhrases, which are only read
)

// noThreshold is written for a recogniser or a word that has none of its own.
const noThreshold = -1

// savedExamplesBytes is about the size of the records that a recogniser is saved as.
const savedExamplesBytes = 4 << 20

func (r *Recogniser) save(w *record.Writer) {
	(&recogniserChange{name: r.Name, settings: r.Settings, columns: r.Columns, rules: r.Rules}).encode(w)
	first := 0
	var bytes int64
	for i, e := range r.Examples {
		bytes += e.savedBytes()
		if bytes < savedExamplesBytes && i < len(r.Examples)-1 {
			continue
		}
		(&exampleAddition{name: r.Name, examples: r.Examples[first : i+1]}).encode(w)
		if w.Flush() != nil {
			return
		}
		first = i + 1
		bytes = 0
	}
	for _, word := range slices.Sorted(maps.Keys(r.Rules.Words)) {
		(&wordChange{name: r.Name, word: word, rules: r.Rules.Words[word]}).encode(w)
	}
}

func (c *recogniserChange) encode(w *record.Writer) {
	kindRecogniser3.write(w)
	w.Text(c.name)
	w.Int(c.settings.Channels)
	w.Float(c.settings.Resolution)
	writeThreshold(w, c.rules.Threshold)
	writePhrasesAndWake(w, &c.rules)
	w.Float(c.settings.Rate)
	w.Texts(c.columns)
}

func readRecogniserChange(r *record.Reader) *recogniserChange {
	c := &recogniserChange{name: r.Text()}
	c.settings.Channels = r.Int(math.MaxInt32)
	c.settings.Resolution = r.Float()
	c.rules.Threshold = readThreshold(r)
	return c
}

func decodeRecogniserChange(r *record.Reader) (change, error) { return readRecogniserChange(r), nil }

func decodeRecogniserWithPhrases(r *record.Reader) (change, error) {
	c := readRecogniserChange(r)
	readPhrasesAndWake(r, &c.rules)
	return c, nil
}

func decodeRecogniser3(r *record.Reader) (change, error) {
	c := readRecogniserChange(r)
	readPhrasesAndWake(r, &c.rules)
	c.settings.Rate = r.Float()
	c.columns = r.Texts()
	return c, nil
}

func writeThreshold(w *record.Writer, threshold *float64) {
	if threshold == nil {
		w.Float(noThreshold)
	} else {
		w.Float(*threshold)
	}
}

func readThreshold(r *record.Reader) *float64 {
	if threshold := r.Float(); threshold != noThreshold {
		return &threshold
	}
	return nil
}

func (c *exampleAddition) encode(w *record.Writer) {
	kindAddExamples.write(w)
	w.Text(c.name)
	w.Int(len(c.examples))
	for _, e := range c.examples {
		w.Text(e.ID)
		w.Text(e.Word)
		w.Bytes(e.Clip.Data)
		writeRaw(w, e.Clip.Raw)
		w.Float(e.Start)
		w.Float(e.End)
		w.Int(e.derivedBytes)
	}
}

func decodeExampleAddition(r *record.Reader) (change, error) {
	c := &exampleAddition{name: r.Text()}
	for count := r.Int(math.MaxInt32); count > 0 && r.Err() == nil; count-- {
		e := &Example{ID: r.Text(), Word: r.Text()}
		e.Clip.Data = r.Bytes()
		e.Clip.Raw = readRaw(r)
		e.Start = r.Float()
		e.End = r.Float()
		e.derivedBytes = r.Int(math.MaxInt32)
		c.examples = append(c.examples, e)
	}
	return c, nil
}

func writeRaw(w *record.Writer, raw *audio.Raw) {
	if raw == nil {
		w.Text("")
		return
	}
	w.Text(raw.Encoding)
	w.Int(raw.Rate)
	w.Int(raw.Channels)
}

func readRaw(r *record.Reader) *audio.Raw {
	encoding := r.Text()
	if encoding == "" {
		return nil
	}
	return &audio.Raw{Encoding: encoding, Rate: r.Int(math.MaxInt32), Channels: r.Int(math.MaxInt32)}
}

func (c *exampleDeletion) encode(w *record.Writer) {
	kindDeleteExamples.write(w)
	w.Text(c.name)
	w.Texts(c.ids)
}

func decodeExampleDeletion(r *record.Reader) (change, error) {
	return &exampleDeletion{name: r.Text(), ids: r.Texts()}, nil
}

func (c *wordChange) encode(w *record.Writer) {
	kindWord.write(w)
	w.Text(c.name)
	w.Text(c.word)
	writeThreshold(w, c.rules.Threshold)
	w.Bytes(c.rules.Metadata)
}

func decodeWordChange(r *record.Reader) (change, error) {
	c := &wordChange{name: r.Text(), word: r.Text()}
	c.rules.Threshold = readThreshold(r)
	c.rules.Metadata = r.Bytes()
	return c, nil
}

func writePhrasesAndWake(w *record.Writer, rules *recogniser.Rules) {
	w.Int(len(rules.Phrases))
	for _, name := range rules.Phrases.Names() {
		w.Text(name)
		w.Int(len(rules.Phrases[name]))
		for _, step := range rules.Phrases[name] {
			w.Texts(step.Words)
			w.Int(step.Min)
			w.Int(step.Max)
		}
	}
	w.Texts(rules.Wake.Words)
	w.Float(rules.Wake.Seconds)
}

func readPhrasesAndWake(r *record.Reader, rules *recogniser.Rules) {
	rules.Phrases = phrase.Set{}
	for phrases := r.Int(math.MaxInt32); phrases > 0 && r.Err() == nil; phrases-- {
		name := r.Text()
		for steps := r.Int(math.MaxInt32); steps > 0 && r.Err() == nil; steps-- {
			step := phrase.Step{Words: r.Texts(), Min: r.Int(math.MaxInt32), Max: r.Int(math.MaxInt32)}
			rules.Phrases[name] = append(rules.Phrases[name], step)
		}
	}
	rules.Wake = recogniser.Wake{Words: r.Texts(), Seconds: r.Float()}
}
