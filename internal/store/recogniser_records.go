package store

import (
	"math"

	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/store/record"
)

const (
	kindRecogniser kind = iota + 16
	kindAddExamples
	kindDeleteExamples
)

// noThreshold is written for a recogniser that uses the default.
const noThreshold = -1

// savedExamplesBytes is about the size of the records that a recogniser is saved as.
const savedExamplesBytes = 4 << 20

func (r *Recogniser) save(w *record.Writer) {
	(&recogniserChange{name: r.Name, settings: r.Settings, threshold: r.Threshold}).encode(w)
	first, bytes := 0, int64(0)
	for i, e := range r.Examples {
		if bytes += e.savedBytes(); bytes < savedExamplesBytes && i < len(r.Examples)-1 {
			continue
		}
		(&exampleAddition{name: r.Name, examples: r.Examples[first : i+1]}).encode(w)
		if w.Flush() != nil {
			return
		}
		first, bytes = i+1, 0
	}
}

func (c *recogniserChange) encode(w *record.Writer) {
	kindRecogniser.write(w)
	w.Text(c.name)
	w.Int(c.settings.Channels)
	w.Float(c.settings.Resolution)
	if c.threshold == nil {
		w.Float(noThreshold)
	} else {
		w.Float(*c.threshold)
	}
}

func decodeRecogniserChange(r *record.Reader) (change, error) {
	c := &recogniserChange{name: r.Text()}
	c.settings.Channels, c.settings.Resolution = r.Int(math.MaxInt32), r.Float()
	if threshold := r.Float(); threshold != noThreshold {
		c.threshold = &threshold
	}
	return c, nil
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
		e.Clip.Data, e.Clip.Raw = r.Bytes(), readRaw(r)
		e.Start, e.End, e.derivedBytes = r.Float(), r.Float(), r.Int(math.MaxInt32)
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
	writeIDs(w, c.ids)
}

func decodeExampleDeletion(r *record.Reader) (change, error) {
	return &exampleDeletion{name: r.Text(), ids: readIDs(r)}, nil
}

func writeIDs(w *record.Writer, ids []string) {
	w.Int(len(ids))
	for _, id := range ids {
		w.Text(id)
	}
}

func readIDs(r *record.Reader) (ids []string) {
	for count := r.Int(math.MaxInt32); count > 0 && r.Err() == nil; count-- {
		ids = append(ids, r.Text())
	}
	return ids
}
