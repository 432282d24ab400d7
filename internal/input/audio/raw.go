package audio

import (
	"bufio"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/engram/engram/internal/fault"
)

// Raw describes samples that come with no header.
type Raw struct {
	Encoding string // as FFmpeg names it, such as s16le
	Rate     int
	Channels int // interleaved; 0 means 1
}

var rawEncodings = map[string]encoding{
	"u8": {unsigned, 1, false}, "s8": {signed, 1, false},
	"s16le": {signed, 2, false}, "s16be": {signed, 2, true},
	"s24le": {signed, 3, false}, "s24be": {signed, 3, true},
	"s32le": {signed, 4, false}, "s32be": {signed, 4, true},
	"f32le": {float, 4, false}, "f32be": {float, 4, true},
	"f64le": {float, 8, false}, "f64be": {float, 8, true},
	"mulaw": {muLaw, 1, false}, "alaw": {aLaw, 1, false},
}

// Validate says what is wrong with the description, if anything.
func (raw Raw) Validate() error {
	if _, ok := rawEncodings[raw.Encoding]; !ok {
		names := slices.Sorted(maps.Keys(rawEncodings))
		return fault.Invalidf("encoding: %q is not one of %s", raw.Encoding, strings.Join(names, ", "))
	}
	if raw.Rate == 0 {
		return fault.Invalidf("rate: raw samples need their rate, such as rate=16000")
	}
	return raw.signal().validate()
}

func (raw Raw) signal() signal { return signal{rate: raw.Rate, channels: cmp.Or(raw.Channels, 1)} }

func (raw Raw) open(_ context.Context, r *bufio.Reader) (decoder, signal, error) {
	s := raw.signal()
	return &pcm{r: r, encoding: rawEncodings[raw.Encoding], channels: s.channels, left: endless}, s, nil
}
