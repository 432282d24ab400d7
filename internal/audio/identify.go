package audio

import (
	"bufio"
	"bytes"
	"io"

	"github.com/engram/engram/internal/fault"
)

// headBytes are enough to tell any format from the others.
const headBytes = 12

const readable = "WAV, FLAC, MP3, Opus in Ogg or WebM, or raw samples with their encoding and rate (such as ?encoding=s16le&rate=16000)"

// format is a kind of file that can be decoded.
type format struct {
	name string
	open func(*bufio.Reader) (decoder, signal, error)
}

// identify tells the format from the first bytes, and leaves r at its start.
func identify(r *bufio.Reader, raw *Raw) (format, error) {
	head, err := r.Peek(headBytes)
	if err != nil && err != io.EOF {
		return format{}, err
	}
	switch {
	case isWAV(head):
		return format{"WAV file", openWAV}, nil
	case bytes.HasPrefix(head, []byte("fLaC")):
		return format{"FLAC file", openFLAC}, nil
	case raw != nil:
		return format{"raw audio", raw.open}, nil
	case len(head) == 0:
		return format{}, fault.Invalidf("there is no audio: send %s", readable)
	}
	return format{}, fault.New(fault.Unsupported, "the audio's format is unknown: send %s", readable)
}

func unsupported(name string) error {
	return fault.New(fault.Unsupported, "%s is not supported: send %s", name, readable)
}
