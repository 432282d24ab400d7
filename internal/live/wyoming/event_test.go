package wyoming

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/engram/engram/internal/fault"
)

const threeEvents = `{"type":"audio-chunk","data":{"rate":8000,"width":2},` +
	`"data_length":28,"payload_length":4,"version":"1.7.2"}` + "\n" +
	`{"rate":16000,"channels":1} ` + "\n\n{}" +
	`{"type":"describe","data":null,"data_length":null,"payload_length":null}` + "\r\n" +
	`{"type":"detect","data":{"names":["ok nabú"]}}` + "\n"

func TestTheBlockOverridesInlineDataAndPayloadsArePassedOver(t *testing.T) {
	r := newEventReader(strings.NewReader(threeEvents))
	var events []event
	for e, err := r.next(); !errors.Is(err, io.EOF); e, err = r.next() {
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, e)
	}
	if len(events) != 3 || events[1].kind != typeDescribe {
		t.Fatalf("got %v", events)
	}
	if c, err := decodeData[chunk](events[0]); err != nil || c.format != (format{Rate: 16000, Width: 2, Channels: 1}) {
		t.Errorf("got %+v, %v", c, err)
	}
	if d, err := decodeData[detect](events[2]); err != nil || len(d.Names) != 1 || d.Names[0] != "ok nabú" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add([]byte(threeEvents))
	f.Add([]byte(`{"type":"ping","data_length":99999999999,"payload_length":-1}` + "\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		r := newEventReader(bytes.NewReader(input))
		for {
			e, err := r.next()
			if err != nil {
				if fault.KindOf(err) == fault.Internal && !errors.Is(err, io.EOF) &&
					!errors.Is(err, io.ErrUnexpectedEOF) {
					t.Fatalf("not a fault: %v", err)
				}
				return
			}
			// What is taken from a client must be fit to give back.
			request, err := decodeData[detect](e)
			if err != nil {
				continue
			}
			var answer bytes.Buffer
			if err := writeEvent(&answer, typeNotDetected, notDetected{request.Context}); err != nil {
				t.Fatal(err)
			}
			if back, err := newEventReader(&answer).next(); err != nil && !errors.Is(err, errTooLong) ||
				err == nil && back.kind != typeNotDetected {
				t.Fatalf("read back %v, %v", back, err)
			}
		}
	})
}
