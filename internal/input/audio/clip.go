package audio

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Clip is a whole recording.
type Clip struct {
	Samples []float32 // mono, at Rate
}

// Decode is Open and Read for a whole recording. It gives up on one that is
// longer than maxSeconds as soon as it has decoded that much.
func Decode(ctx context.Context, data []byte, raw *Raw, maxSeconds float64) (Clip, error) {
	s, err := Open(ctx, bytes.NewReader(data), raw)
	if err != nil {
		return Clip{}, err
	}
	samples := make([]float32, 0, 2*Rate) // enough for most words
	memory := ram.NewPart(ctx)
	for s.err == nil {
		if err := memory.Resize(2 * 4 * int64(cap(samples))); err != nil { // as it may now grow
			return Clip{}, err
		}
		samples = s.step(samples)
		if float64(len(samples)) > maxSeconds*Rate {
			return Clip{}, fault.New(fault.TooLarge, "the audio is longer than %g seconds", maxSeconds)
		}
	}
	if !errors.Is(s.err, io.EOF) {
		return Clip{}, s.err
	}
	if len(samples) == 0 {
		return Clip{}, fault.Invalidf("the %s holds no samples", s.format.name)
	}
	return Clip{Samples: samples}, nil
}
