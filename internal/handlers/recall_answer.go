package handlers

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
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
	search.Fetch(result.Candidates)
	w.raw(`,"candidates":[`)
	for i, hit := range result.Candidates {
		w.separator(i)
		w.hit(hit, result.Shifted)
		if i == 0 && result.Reason == memory.Chance {
			w.float(`,"false_match_probability":`, result.FalseMatchProbability)
		}
		w.stored(`,"metadata":`, hit.Metadata)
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
	code := result.Nearest
	w.raw(`,"match":`)
	w.hit(result.Candidates[0], result.Shifted)
	w.float(`,"false_match_probability":`, result.FalseMatchProbability)
	w.stored(`,"group":`, result.Group)
	w.pattern(`,"code":{`, pattern.Spell(w.shape.Length, code.Bits, code.Values))
	w.raw("}")
	w.stored(`,"output":`, code.Output)
	if len(code.Metadata) == 0 {
		w.raw(`,"metadata":{}`)
	}
	w.stored(`,"metadata":`, code.Metadata)
	w.raw("}")
}

// hit leaves the object open.
func (w *codeWriter) hit(hit search.Hit, shifted bool) {
	w.string(`{"id":`, hit.ID)
	w.fit(hit.Fit)
	if shifted {
		w.int(`,"shift":`, hit.Shift)
	}
}

// fit repeats its last text if it can, since in a long list most hits tie with the one before.
func (w *codeWriter) fit(fit measure.Fit) {
	if last := &w.lastFit; len(last.text) == 0 || fit != last.fit {
		last.fit = fit
		last.text = last.text[:0]
		if w.shape.Measure != pattern.Correlation {
			last.text = jsontext.AppendFloat(append(last.text, `,"similarity":`...), fit.Score, 64)
		}
		last.text = jsontext.AppendFloat(append(last.text, `,"correlation":`...), fit.Correlation, 64)
		if w.shape.Kind == pattern.Binary {
			last.text = strconv.AppendInt(append(last.text, `,"distance":`...), int64(fit.Distance), 10)
		}
	}
	w.text = append(w.text, w.lastFit.text...)
}

// writtenFit is a fit, and its JSON.
type writtenFit struct {
	fit  measure.Fit
	text []byte
}
