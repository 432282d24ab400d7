package wyoming

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// The types of event that are read or sent.
const (
	typeDescribe    = "describe"
	typeInfo        = "info"
	typeDetect      = "detect"
	typeAudioStart  = "audio-start"
	typeAudioChunk  = "audio-chunk"
	typeAudioStop   = "audio-stop"
	typeDetection   = "detection"
	typeNotDetected = "not-detected"
	typeTranscribe  = "transcribe"
	typeTranscript  = "transcript"
	typeSynthesize  = "synthesize"
	typePing        = "ping"
	typePong        = "pong"
	typeError       = "error"
)

// header is the line that starts an event. A block of more data may follow it,
// and then a payload.
type header struct {
	Type          string         `json:"type"`
	Data          jsontext.Value `json:"data,omitzero"`
	DataLength    int            `json:"data_length,omitzero"`
	PayloadLength int64          `json:"payload_length,omitzero"`
}

// event is what a client sent, apart from the payload.
type event struct {
	kind          string
	inline, block jsontext.Value
}

// decodeData decodes an event's data, in which the block overrides the header.
// Members that T lacks are ignored, since the protocol keeps gaining them.
func decodeData[T any](e event) (value T, err error) {
	for _, part := range []jsontext.Value{e.inline, e.block} {
		if len(part) == 0 {
			continue
		}
		if err := json.Unmarshal(part, &value); err != nil {
			return value, fault.Wrap(err, fault.Invalid, "the data of %s are malformed", e.kind)
		}
	}
	return value, nil
}

// eventReader reads events. A payload is never held, so it may be of any size.
type eventReader struct {
	r       *bufio.Reader
	payload io.LimitedReader // what is left of the last event's
}

func newEventReader(r io.Reader) *eventReader {
	buffered := bufio.NewReaderSize(r, limits.WyomingJSONBytes)
	return &eventReader{r: buffered, payload: io.LimitedReader{R: buffered}}
}

var errTooLong = fault.New(fault.TooLarge,
	"an event's header and its data may each have at most %d bytes", limits.WyomingJSONBytes)

// next passes over any payload that is unread, and returns the event after it.
func (r *eventReader) next() (event, error) {
	if _, err := io.Copy(io.Discard, &r.payload); err != nil {
		return event{}, err
	}
	line, err := r.r.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return event{}, errTooLong
	}
	if err != nil {
		return event{}, err
	}
	var h header
	if err := json.Unmarshal(line, &h); err != nil || h.Type == "" || h.DataLength < 0 || h.PayloadLength < 0 {
		return event{}, fault.Wrap(err, fault.Invalid,
			"this port speaks the Wyoming protocol, and that line is not the header of an event")
	}
	if h.DataLength > limits.WyomingJSONBytes {
		return event{}, errTooLong
	}
	e := event{kind: h.Type, inline: h.Data, block: make([]byte, h.DataLength)}
	r.payload.N = h.PayloadLength
	_, err = io.ReadFull(r.r, e.block)
	return e, err
}

// writeEvent sends an event in one write. Its data go in a block, as the
// reference library's do: that library cannot read a line of over 64 KiB.
func writeEvent[T any](w io.Writer, kind string, value T) error {
	block, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	line, err := json.Marshal(header{Type: kind, DataLength: len(block)})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n%s", line, block)
	return err
}
