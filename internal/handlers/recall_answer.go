package handlers

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// usualCandidateBytes is about the size of a candidate with a short id and no metadata.
const usualCandidateBytes = 50

// answer writes results as JSON. It does so by hand because reflection would
// take longer than a small recall, and would check stored JSON all over again.
type answer struct {
	*bytes.Buffer
	shape  pattern.Shape
	memory *ram.Part
}

func newAnswer(r *request, shape pattern.Shape) *answer {
	return &answer{Buffer: new(bytes.Buffer), shape: shape, memory: ram.NewPart(r.Context())}
}

func (a *answer) send(r *request) error {
	a.WriteByte('\n')
	return r.write(http.StatusOK, mediaJSON, a.Bytes())
}

// add writes opening, then a result's fields and the closing brace.
func (a *answer) add(opening string, result *memory.Result) error {
	a.Grow(1 << 10)
	text := append(a.AvailableBuffer(), opening...)
	text = append(append(append(text, `"outcome":"`...), result.Outcome...), '"')
	if result.Reason != "" {
		text = appendString(text, `,"reason":`, string(result.Reason))
	}
	text = appendInt(text, `,"iterations":`, result.Iterations)
	if result.Period != 0 {
		text = appendInt(text, `,"period":`, result.Period)
	}
	if result.SettledOn != "" {
		text = appendString(text, `,"settled_on":`, result.SettledOn)
	}
	if match, ok := result.Match(); ok {
		text = a.appendMatch(text, match, result.FalseMatchProbability)
	}
	text = a.appendCandidates(text, result.Candidates)
	if result.Truncated {
		text = append(text, `,"truncated":true`...)
	}
	if result.State != nil {
		text = appendPattern(text, `,"state":`, *result.State)
	}
	a.Write(append(text, '}'))
	return a.account()
}

// account holds a big answer to the limit, and to the memory that is free.
func (a *answer) account() error {
	if a.Len() > limits.AnswerBytes {
		return errAnswerTooLarge(limits.AnswerBytes)
	}
	return a.memory.Resize(int64(a.Cap()))
}

func errAnswerTooLarge(limit int64) error {
	return fault.New(fault.TooLarge, "the answer would be larger than the limit of %d bytes: send fewer probes, or lower top_k or the bounds", limit)
}

func (a *answer) appendMatch(text []byte, match bank.Hit, falseMatchProbability float64) []byte {
	code := match.Code()
	text = a.appendHit(append(text, `,"match":`...), match)
	text = appendFloat(text, `,"false_match_probability":`, falseMatchProbability)
	text = appendPattern(text, `,"code":`, pattern.Spell(a.shape.Length, code.Bits, code.Values))
	text = appendStored(text, `,"output":`, code.Output)
	if len(code.Metadata) == 0 {
		return append(text, `,"metadata":{}}`...)
	}
	return append(appendStored(text, `,"metadata":`, code.Metadata), '}')
}

func (a *answer) appendCandidates(text []byte, hits []bank.Hit) []byte {
	text = append(text, `,"candidates":[`...)
	for i, hit := range hits {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(appendStored(a.appendHit(text, hit), `,"metadata":`, hit.Metadata()), '}')
	}
	return append(text, ']')
}

// appendHit leaves the object open.
func (a *answer) appendHit(text []byte, hit bank.Hit) []byte {
	text = appendString(text, `{"id":`, hit.ID())
	text = appendFloat(text, `,"correlation":`, hit.Correlation)
	if a.shape.Kind == pattern.Binary {
		text = appendInt(text, `,"distance":`, hit.Distance)
	}
	return text
}

func appendPattern(text []byte, key string, spelling pattern.Spelling) []byte {
	text = append(text, key...)
	if spelling.Values == nil {
		return append(append(append(text, `{"hex":"`...), spelling.Hex...), `"}`...)
	}
	separator := `{"values":[`
	for _, value := range spelling.Values {
		text, separator = appendFloat(text, separator, value), ","
	}
	return append(text, "]}"...)
}

// appendStored writes JSON that was checked when it was stored, if there is any.
func appendStored(text []byte, key string, value []byte) []byte {
	if len(value) == 0 {
		return text
	}
	return append(append(text, key...), value...)
}

func appendString(text []byte, key, value string) []byte {
	text, _ = jsontext.AppendQuote(append(text, key...), value) // bad UTF-8 is replaced, and an id has none
	return text
}

func appendInt(text []byte, key string, value int) []byte {
	return strconv.AppendInt(append(text, key...), int64(value), 10)
}

func appendFloat(text []byte, key string, value float64) []byte {
	return jsontext.AppendFloat(append(text, key...), value, 64)
}
