package audio

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/pion/opus"

	"github.com/engram/engram/internal/ram"
)

const (
	opusClock         = 48_000 // the rate that Opus counts time in
	longestOpusPacket = Rate * 120 / 1000
	opusStateBytes    = 224 << 10 // of the library's decoder
)

// The offsets of fields in an identification header (RFC 7845, section 5.1).
const (
	opusChannelsAt = 9
	opusPreSkipAt  = 10
	opusGainAt     = 16
	opusFamilyAt   = 18
	opusStreamsAt  = 19 // only if the channel mapping family is not 0
)

// opusDecoder decodes Opus, which it can do straight to Rate.
type opusDecoder struct {
	packets  packets
	codec    opus.Decoder
	channels int
	gain     float32
	preSkip  leadIn
}

func openOpus(ctx context.Context, p packets) (decoder, signal, error) {
	if err := ram.Reserve(ctx, opusStateBytes); err != nil {
		return nil, signal{}, err
	}
	d := &opusDecoder{packets: p}
	head, err := p()
	if err != nil {
		return nil, signal{}, err
	}
	if err := d.readHeader(head); err != nil {
		return nil, signal{}, err
	}
	d.channels = int(head[opusChannelsAt])
	preSkip := int(binary.LittleEndian.Uint16(head[opusPreSkipAt:]))
	d.preSkip = leadIn(preSkip * Rate / opusClock * d.channels)
	d.codec, err = opus.NewDecoderWithOutput(Rate, d.channels)
	return d, signal{rate: Rate, channels: d.channels}, err
}

// readHeader checks an identification header and takes its gain. Joined files
// have several headers, but one decoder can decode the packets of them all.
func (d *opusDecoder) readHeader(head []byte) error {
	if len(head) <= opusFamilyAt || !isOpusHead(head) || head[opusChannelsAt] == 0 {
		return errors.New("no Opus header")
	}
	oneStream := head[opusFamilyAt] == 0 || len(head) > opusStreamsAt && head[opusStreamsAt] == 1
	if head[opusChannelsAt] > 2 || !oneStream {
		return unsupported("multistream (surround) Opus")
	}
	decibels := float64(int16(binary.LittleEndian.Uint16(head[opusGainAt:]))) / 256
	d.gain = float32(math.Pow(10, decibels/20))
	return nil
}

func isOpusHead(packet []byte) bool { return bytes.HasPrefix(packet, []byte("OpusHead")) }

func (d *opusDecoder) next(dst []float32) ([]float32, error) {
	packet, err := d.packets()
	switch {
	case err != nil:
		return dst, err
	case isOpusHead(packet):
		return dst, d.readHeader(packet)
	case len(packet) == 0, bytes.HasPrefix(packet, []byte("OpusTags")):
		return dst, nil
	}
	room := longestOpusPacket * d.channels
	dst = slices.Grow(dst, room)
	out := dst[len(dst) : len(dst)+room]
	frames, err := d.codec.DecodeToFloat32(packet, out)
	if err != nil {
		return dst, err
	}
	out = out[:frames*d.channels]
	amplify(out, d.gain)
	return d.preSkip.drop(dst[:len(dst)+len(out)], len(dst)), nil
}
