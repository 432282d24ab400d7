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
	handovers *handovers
	conn      *timeoutConn
	events    *eventReader
	current   event  // the last event read
	chunk     chunk  // the data of the last audio-chunk
	request   detect // the data of the last detect
	detected  bool   // since the last detect, audio-start or audio-stop

	transcription *transcription // nil unless the audio is to be transcribed
}

func (s *Server) serve(ctx context.Context, conn net.Conn, handovers *handovers) {
	defer conn.Close()
	client := &timeoutConn{Conn: conn, patience: s.Patience}
	stop := context.AfterFunc(ctx, client.Interrupt)
	defer stop()
	session := &session{Server: s, handovers: handovers, conn: client, events: newEventReader(client)}

	hold := s.Memory.NewHold()
	defer hold.Release()

	// ctx ends the session through its reads, so that the last word is still reported.
	err := session.run(ram.NewContext(context.WithoutCancel(ctx), hold))
	if errors.Is(err, errHungUp) {
		return
	}
	text, public := fault.Message(err)
	if !public {
		text = "the server failed; its log has the cause"
	}
	if !errors.Is(err, live.ErrShutdown) {
		s.Logger.Warn("Wyoming connection ended", "client", conn.RemoteAddr().String(), "error", err.Error())
	}
	if err := writeEvent(client, typeError, failure{text}); err == nil {
		client.linger()
	}
}

// run serves the connection until it fails or the client hangs up. It never returns nil.
func (s *session) run(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	err = s.advance(ctx)
	for err == nil {
		// A run of chunks leaves the event that ended it in s.current.
		switch {
		case s.current.kind == typeAudioChunk && s.transcription != nil:
			err = s.record(ctx)
		case s.current.kind == typeAudioChunk:
			err = s.listen(ctx)
		default:
			err = s.control(ctx)
			if err == nil {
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
		s.current, err = s.events.next()
		if err != nil {
			return err
		}
		switch s.current.kind {
		case typeAudioChunk:
			s.chunk, err = decodeData[chunk](s.current)
			return err
		case typeDetect, typeTranscribe, typeAudioStart, typeAudioStop:
			return nil
		case typeDescribe:
			var answer info
			answer, err = s.describe(ctx)
			if err == nil {
				err = writeEvent(s.conn, typeInfo, answer)
			}
		case typePing:
			var answer ping
			answer, err = decodeData[ping](s.current)
			if err == nil {
				err = writeEvent(s.conn, typePong, answer)
			}
		}
	}
	return err
}

// control handles an event that starts or ends a stream.
func (s *session) control(ctx context.Context) (err error) {
	// Anything but the start of its audio ends a transcription.
	if s.transcription != nil && s.current.kind != typeAudioStart {
		if err := s.answer(ctx); err != nil {
			return err
		}
		if s.current.kind == typeAudioStop {
			return nil
		}
	}
	switch {
	case s.current.kind == typeTranscribe:
		s.transcription = &transcription{memory: ram.NewPart(ctx), handover: s.handovers.claim(hostOf(s.conn))}
		s.transcription.transcribe, s.transcription.failure = decodeData[transcribe](s.current)
	case s.current.kind == typeDetect:
		s.request, err = decodeData[detect](s.current)
	case s.current.kind == typeAudioStop && !s.detected:
		err = writeEvent(s.conn, typeNotDetected, notDetected{Context: s.request.Context})
	}
	s.detected = false
	return err
}

// listen spots words in a run of chunks of one format. It needs no audio-start,
// which satellites do not send.
func (s *session) listen(ctx context.Context) error {
	// A connection may last for months, so each run gives back what it reserved.
	ctx, release := ram.Temporary(ctx)
	defer release()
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
	chunks := &chunkReader{session: s, ctx: ctx, format: s.chunk.format, recognisers: recognisers}
	if chunks.format == assistFormat {
		chunks.recent = &recentAudio{handovers: s.handovers, host: hostOf(s.conn), memory: ram.NewPart(ctx)}
		defer chunks.recent.end()
	}
	return stream.Listen(ctx, chunks, raw)
}

// chunkReader reads the payloads of a run of chunks of one format. It is a live.Client.
type chunkReader struct {
	*session
	ctx         context.Context
	format      format
	recognisers []*store.Recogniser
	recent      *recentAudio // nil unless audio may be handed over
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for r.current.kind == typeAudioChunk && r.chunk.format == r.format {
		if r.events.payload.N > 0 && r.recent != nil {
			return io.TeeReader(&r.events.payload, r.recent).Read(p)
		}
		if r.events.payload.N > 0 {
			return r.events.payload.Read(p)
		}
		if err := r.advance(r.ctx); err != nil {
			return 0, err
		}
	}
	return 0, io.EOF
}

func (r *chunkReader) Interrupt() { r.conn.Interrupt() }

func (r *chunkReader) Begin() {}

// Warn has nothing to say, since Wyoming's streams have no phrases and state their own format.
func (r *chunkReader) Warn(recogniser.Warning) error { return nil }

// Detect gives the time of the chunk that decided the word, as the protocol
// asks, or the word's end if the chunks are not timed.
func (r *chunkReader) Detect(d recogniser.Match) error {
	if !wanted(r.request.Names, d.Word) || !r.isWakeWord(d.Word) {
		return nil
	}
	r.detected = true
	if r.recent != nil {
		r.recent.wake(d.End)
	}
	timestamp := 1000 * d.End
	if r.chunk.Timestamp != nil {
		timestamp = *r.chunk.Timestamp
	}
	return writeEvent(r.conn, typeDetection, detection{
		Name:      d.Word,
		Timestamp: math.Round(timestamp),
		Context:   r.request.Context,
	})
}

// isWakeWord reports whether any of the recognisers offers a word for waking, although
// another may have it as a command.
func (r *chunkReader) isWakeWord(word string) bool {
	return slices.ContainsFunc(r.recognisers, func(served *store.Recogniser) bool {
		return served.Knows(word) && wanted(served.Rules.Wake.Words, word)
	})
}
