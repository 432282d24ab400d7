package handlers

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// result writes opening, then a result's fields and the closing brace.
func (w *codeWriter) result(opening string, result *memory.Result) {
	w.raw(opening)
	w.string(`"outcome":`, string(result.Outcome))
	if result.Reason != "" {
		w.string(`,"reason":`, string(result.Reason))
	}
	w.int(`,"iterations":`, result.Iterations)
	if result.Period != 0 {
		w.int(`,"period":`, result.Period)
	}
	if result.SettledOn != "" {
		w.string(`,"settled_on":`, result.SettledOn)
	}
	if _, ok := result.Match(); ok {
		w.match(result)
	}
	bank.Fetch(result.Candidates)
	w.raw(`,"candidates":[`)
	for i, hit := range result.Candidates {
		w.separator(i)
		w.candidate(result, i)
		w.stored(`,"metadata":`, hit.Metadata())
		w.raw("}")
	}
	w.raw("]")
	if result.Truncated {
		w.raw(`,"truncated":true`)
	}
	if result.State != nil {
		w.pattern(`,"state":{`, *result.State)
		w.raw("}")
	}
	w.raw("}")
}

func (w *codeWriter) match(result *memory.Result) {
	code := result.Candidates[0].Code()
	w.raw(`,"match":`)
	w.candidate(result, 0)
	w.float(`,"false_match_probability":`, result.FalseMatchProbability)
	w.pattern(`,"code":{`, pattern.Spell(w.shape.Length, code.Bits, code.Values))
	w.raw("}")
	w.stored(`,"output":`, code.Output)
	if len(code.Metadata) == 0 {
		w.raw(`,"metadata":{}`)
	}
	w.stored(`,"metadata":`, code.Metadata)
	w.raw("}")
}

// candidate leaves the object open.
func (w *codeWriter) candidate(result *memory.Result, i int) {
	w.hit(result.Candidates[i])
	if i < len(result.Shifts) {
		w.int(`,"shift":`, result.Shifts[i])
	}
}

// hit leaves the object open.
func (w *codeWriter) hit(hit bank.Hit) {
	w.string(`{"id":`, hit.ID())
	w.fit(hit.Correlation, hit.Distance)
}

// fit repeats its last text if it can, since in a long list most hits tie with the one before.
func (w *codeWriter) fit(correlation float64, distance int) {
	if last := &w.lastFit; len(last.text) == 0 || correlation != last.correlation || distance != last.distance {
		last.correlation = correlation
		last.distance = distance
		last.text = jsontext.AppendFloat(append(last.text[:0], `,"correlation":`...), correlation, 64)
		if w.shape.Kind == pattern.Binary {
			last.text = strconv.AppendInt(append(last.text, `,"distance":`...), int64(distance), 10)
		}
	}
	w.text = append(w.text, w.lastFit.text...)
}

// writtenFit is a correlation and a distance, and their JSON.
type writtenFit struct {
	correlation float64
	distance    int
	text        []byte
}
