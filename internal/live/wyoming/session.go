package wyoming

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"runtime/debug"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/live"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
)

// session is one connection, which may carry any number of streams in turn.
type session struct {
	*Server
	conn     *patientConn
	events   *eventReader
	current  event  // the last one read
	chunk    chunk  // the last one's description
	request  detect // the last one's data
	detected bool   // since the last detect, audio-start or audio-stop

	transcription *transcription // nil unless the audio is to be transcribed
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	patient := &patientConn{Conn: conn, patience: s.Patience}
	defer context.AfterFunc(ctx, patient.Interrupt)()
	session := &session{Server: s, conn: patient, events: newEventReader(patient)}

	hold := s.Memory.NewHold()
	defer hold.Release()

	// ctx ends the session through its reads, so that the last word is still reported.
	err := session.run(ram.NewContext(context.WithoutCancel(ctx), hold))
	if errors.Is(err, errHungUp) {
		return
	}
	text := "the server failed; its log has the cause"
	if f, ok := errors.AsType[*fault.Error](err); ok {
		text = f.Message
	}
	if !errors.Is(err, live.ErrShutdown) {
		s.Logger.Warn("Wyoming connection ended", "client", conn.RemoteAddr().String(), "error", err.Error())
	}
	if writeEvent(patient, typeError, failure{text}) == nil {
		patient.linger()
	}
}

// run serves the connection until it fails, as it must in the end.
func (s *session) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for err = s.advance(ctx); err == nil; {
		// A run of chunks leaves the event that ended it in s.current.
		switch {
		case s.current.kind == typeAudioChunk && s.transcription != nil:
			err = s.record(ctx)
		case s.current.kind == typeAudioChunk:
			err = s.listen(ctx)
		default:
			if err = s.between(ctx); err == nil {
				err = s.advance(ctx)
			}
		}
	}
	return err
}

// advance reads up to the next event that bears on the audio, answering those
// that do not. Others are ignored, as the protocol asks.
func (s *session) advance(ctx context.Context) (err error) {
	for err == nil {
		if s.current, err = s.events.next(); err != nil {
			return err
		}
		switch s.current.kind {
		case typeAudioChunk:
			s.chunk, err = data[chunk](s.current)
			return err
		case typeDetect, typeTranscribe, typeAudioStart, typeAudioStop:
			return nil
		case typeDescribe:
			var answer info
			if answer, err = s.describe(ctx); err == nil {
				err = writeEvent(s.conn, typeInfo, answer)
			}
		case typePing:
			var answer ping
			if answer, err = data[ping](s.current); err == nil {
				err = writeEvent(s.conn, typePong, answer)
			}
		}
	}
	return err
}

// between handles an event that stands between streams.
func (s *session) between(ctx context.Context) (err error) {
	// Anything but the start of its audio ends a transcription.
	if s.transcription != nil && s.current.kind != typeAudioStart {
		if err := s.answer(ctx); err != nil || s.current.kind == typeAudioStop {
			return err
		}
	}
	switch {
	case s.current.kind == typeTranscribe:
		s.transcription = &transcription{memory: ram.NewPart(ctx)}
		s.transcription.transcribe, s.transcription.failure = data[transcribe](s.current)
	case s.current.kind == typeDetect:
		s.request, err = data[detect](s.current)
	case s.current.kind == typeAudioStop && !s.detected:
		err = writeEvent(s.conn, typeNotDetected, notDetected{Context: s.request.Context})
	}
	s.detected = false
	return err
}

// listen spots words in a run of chunks of one format. It needs no audio-start,
// which satellites do not send.
func (s *session) listen(ctx context.Context) error {
	raw, err := s.chunk.raw()
	if err != nil {
		return err
	}
	recognisers, err := s.recognisersOf(ctx, s.request.Names)
	if err != nil {
		return err
	}
	// Words that were not asked for still compete, or they would pass for those that were.
	stream, err := s.Streams.Open(ctx, recogniser.Options{EachWord: true}, recognisers...)
	if err != nil {
		return err
	}
	defer stream.Close()
	return stream.Listen(ctx, &run{session: s, ctx: ctx, format: s.chunk.format, recognisers: recognisers}, raw)
}

// run is a run of chunks, as a live.Client.
type run struct {
	*session
	ctx         context.Context
	format      format
	recognisers []*store.Recogniser
}

func (r *run) Read(p []byte) (int, error) {
	for r.current.kind == typeAudioChunk && r.chunk.format == r.format {
		if r.events.payload.N > 0 {
			return r.events.payload.Read(p)
		}
		if err := r.advance(r.ctx); err != nil {
			return 0, err
		}
	}
	return 0, io.EOF
}

func (r *run) Interrupt() { r.conn.Interrupt() }

func (r *run) Begin() {}

// Detect gives the time of the chunk that decided the word, as the protocol
// asks, or the word's end if the chunks are not timed.
func (r *run) Detect(d recogniser.Match) error {
	if !wanted(r.request.Names, d.Word) || !r.isWakeWord(d.Word) {
		return nil
	}
	r.detected = true
	timestamp := 1000 * d.End
	if r.chunk.Timestamp != nil {
		timestamp = *r.chunk.Timestamp
	}
	return writeEvent(r.conn, typeDetection, detection{Name: d.Word, Timestamp: math.Round(timestamp), Context: r.request.Context})
}

// isWakeWord reports whether any of the recognisers offers a word for waking, although another may have it as a command.
func (r *run) isWakeWord(word string) bool {
	return slices.ContainsFunc(r.recognisers, func(served *store.Recogniser) bool {
		teaches := slices.ContainsFunc(served.Examples, func(e *store.Example) bool { return e.Word == word })
		return teaches && wanted(served.Rules.Wake.Words, word)
	})
}
