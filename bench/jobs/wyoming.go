package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/testenv/corpus"
)

var servingWyoming = regexp.MustCompile(`"serving Wyoming","address":"([^"]+)"`)

func timeWyoming(s *session, minute corpus.Sound) {
	command, speech := minute[:3*audio.Rate], minute[:50*audio.Rate]
	events := transcription(command)
	var times []time.Duration
	for range 20 {
		times = append(times, s.transcribe(events))
	}
	byHTTP := s.median(20, always(raw("/recognise", command)))
	s.report("Transcribe 3 s by Wyoming", harness.Quantile(times, 0.5), "By HTTP", byHTTP)

	events = transcription(speech)
	clip := raw("/recognise", speech)
	besideWyoming := s.healthBeside(func() { s.transcribe(events) })
	besideHTTP := s.healthBeside(func() { s.send(clip) })
	s.report("`/healthz` beside 16 that transcribe 50 s", besideWyoming, "Beside 16 by HTTP", besideHTTP)
}

// healthBeside returns the median time of the smallest request, while some clients repeat their work.
func (s *session) healthBeside(work func()) time.Duration {
	const clients, pause = 16, 20 * time.Millisecond
	var done atomic.Bool
	var working sync.WaitGroup
	for range clients {
		working.Go(func() {
			for !done.Load() && s.err() == nil {
				work()
			}
		})
	}
	took := s.median(30, func(int) request {
		time.Sleep(pause)
		return get("/healthz")
	})
	done.Store(true)
	working.Wait()
	return took
}

// transcription returns the events that ask for a sound's transcript, in chunks as Home Assistant sends them.
func transcription(sound corpus.Sound) []byte {
	const format = `"data":{"rate":16000,"width":2,"channels":1}`
	events := []byte(`{"type":"transcribe"}` + "\n" + `{"type":"audio-start",` + format + "}\n")
	for chunk := range slices.Chunk(sound, 1024) {
		events = fmt.Appendf(events, `{"type":"audio-chunk",%s,"payload_length":%d}`+"\n", format, 2*len(chunk))
		for _, sample := range chunk {
			events = binary.LittleEndian.AppendUint16(events, uint16(int16(32767*sample)))
		}
	}
	return append(events, `{"type":"audio-stop"}`+"\n"...)
}

// transcribe times a new connection's events, up to the first line of their answer.
func (s *session) transcribe(events []byte) time.Duration {
	return s.time(func() error {
		address := servingWyoming.FindStringSubmatch(s.server.Log())
		if address == nil {
			return errors.New("the server's log gives no address for Wyoming")
		}
		conn, err := new(net.Dialer).DialContext(s.ctx, "tcp", address[1])
		if err != nil {
			return err
		}
		defer conn.Close()
		if _, err := conn.Write(events); err != nil {
			return err
		}
		answer, err := bufio.NewReader(conn).ReadBytes('\n')
		if err == nil && !bytes.Contains(answer, []byte(`"transcript"`)) {
			return fmt.Errorf("the answer to transcribe is %s", answer)
		}
		return err
	})
}
