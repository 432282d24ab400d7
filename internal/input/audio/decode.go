package audio

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Decode is Open and Read for a whole recording. It gives up on one that is
// longer than maxSeconds as soon as it has decoded that much.
func Decode(ctx context.Context, data []byte, raw *Raw, maxSeconds float64) ([]float32, error) {
	s, err := Open(ctx, bytes.NewReader(data), raw)
	if err != nil {
		return nil, err
	}
	samples := make([]float32, 0, 2*Rate) // enough for most words
	memory := ram.NewPart(ctx)
	for s.err == nil {
		if err := memory.Resize(2 * 4 * int64(cap(samples))); err != nil { // as it may now grow
			return nil, err
		}
		samples = s.step(samples)
		if float64(len(samples)) > maxSeconds*Rate {
			return nil, fault.New(fault.TooLarge, "the audio is longer than %g seconds", maxSeconds)
		}
	}
	if !errors.Is(s.err, io.EOF) {
		return nil, s.err
	}
	if len(samples) == 0 {
		return nil, fault.Invalidf("the %s holds no samples", s.format.name)
	}
	return samples, nil
}
