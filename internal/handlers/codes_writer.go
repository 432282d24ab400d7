package handlers

import (
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// codeWriter writes JSON about a network's codes, in constant memory. It does
// so by hand because reflection would take longer than a small recall, and
// would check stored JSON all over again.
//
// A method's prefix is JSON that goes before the value. Errors are sticky.
type codeWriter struct {
	sink  io.Writer
	shape pattern.Shape
	text  []byte // what the sink has not had yet
	err   error

	lastFit writtenFit
}

// spillBytes is how much a codeWriter gathers before it writes to its sink.
const spillBytes = 8 << 10

var codeWriters = sync.Pool{New: func() any { return new(codeWriter) }}

// writeCodes calls write with a codeWriter whose output goes to sink.
func writeCodes(sink io.Writer, shape pattern.Shape, write func(*codeWriter) error) error {
	w := codeWriters.Get().(*codeWriter)
	*w = codeWriter{sink: sink, shape: shape, text: w.text[:0], lastFit: writtenFit{text: w.lastFit.text[:0]}}
	err := write(w)
	if err == nil {
		w.spill()
		err = w.err
	}
	w.sink = nil
	codeWriters.Put(w)
	return err
}

// answerWith answers 200 with what write writes.
func answerWith(mediaType string, shape pattern.Shape, write func(*codeWriter) error) response {
	return func(r *request) error {
		answer := r.newAnswerWriter(http.StatusOK, mediaType)
		if err := writeCodes(answer, shape, write); err != nil {
			return err
		}
		return answer.Close()
	}
}

func (w *codeWriter) spill() {
	if w.err == nil {
		_, w.err = w.sink.Write(w.text)
	}
	w.text = w.text[:0]
}

func (w *codeWriter) raw(text string) {
	if len(w.text) > spillBytes {
		w.spill()
	}
	w.text = append(w.text, text...)
}

// separator writes the comma that goes before all but element 0 of an array.
func (w *codeWriter) separator(element int) {
	if element > 0 {
		w.raw(",")
	}
}

func (w *codeWriter) string(prefix, value string) {
	w.raw(prefix)
	w.text, _ = jsontext.AppendQuote(w.text, value) // bad UTF-8 is replaced, and an id has none
}

func (w *codeWriter) int(prefix string, value int) {
	w.raw(prefix)
	w.text = strconv.AppendInt(w.text, int64(value), 10)
}

func (w *codeWriter) float(prefix string, value float64) {
	w.raw(prefix)
	w.text = jsontext.AppendFloat(w.text, value, 64)
}

// stored writes JSON that was checked when it was stored, if there is any.
func (w *codeWriter) stored(prefix string, value []byte) {
	if len(value) == 0 {
		return
	}
	w.raw(prefix)
	if len(value) <= spillBytes {
		w.text = append(w.text, value...)
		return
	}
	w.spill()
	if w.err == nil {
		_, w.err = w.sink.Write(value)
	}
}

// pattern writes the one member that spells a pattern: its values, or else its hex.
func (w *codeWriter) pattern(prefix string, spelling pattern.Spelling) {
	w.raw(prefix)
	if spelling.Values == nil {
		w.raw(`"hex":"`)
		w.raw(spelling.Hex)
		w.raw(`"`)
		return
	}
	before := `"values":[`
	for _, value := range spelling.Values {
		w.float(before, value)
		before = ","
	}
	w.raw("]")
}

// code writes a code in the form that uploads take.
func (w *codeWriter) code(code bank.Code) {
	w.string(`{"id":`, code.ID)
	w.pattern(",", pattern.Spell(w.shape.Length, code.Bits, code.Values))
	w.stored(`,"output":`, code.Output)
	w.stored(`,"metadata":`, code.Metadata)
	w.raw("}")
}
