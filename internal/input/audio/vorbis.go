package audio

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/jfreymuth/vorbis"

	"github.com/engram/engram/internal/ram"
)

// The types of Vorbis's header packets.
const (
	vorbisIdentification = 1
	vorbisSetup          = 5
)

// vorbisDecoder decodes Vorbis I.
type vorbisDecoder struct {
	packets packets
	codec   *vorbis.Decoder
	signal  signal
	memory  *ram.Part
}

func isVorbisHead(packet []byte) bool { return bytes.HasPrefix(packet, []byte("\x01vorbis")) }

func openVorbis(ctx context.Context, p packets) (decoder, signal, error) {
	d := &vorbisDecoder{packets: p, codec: &vorbis.Decoder{}, memory: ram.NewPart(ctx)}
	for !d.codec.HeadersRead() {
		if _, err := d.next(nil); err != nil {
			return nil, signal{}, err
		}
	}
	return d, d.signal, nil
}

func (d *vorbisDecoder) next(dst []float32) ([]float32, error) {
	packet, err := d.packets()
	switch {
	case err != nil || len(packet) == 0:
		return dst, err
	case vorbis.IsHeader(packet):
		return dst, d.readHeader(packet)
	}
	room := d.codec.BufferSize()
	dst = slices.Grow(dst, room)
	out, err := d.codec.DecodeInto(packet, dst[len(dst):len(dst)+room])
	amplify(out, 1)
	return dst[:len(dst)+len(out)], err
}

// readHeader takes a header of the first file or of one joined to it. Comments
// are passed over, since they say nothing of the sound.
func (d *vorbisDecoder) readHeader(packet []byte) error {
	switch packet[0] {
	case vorbisIdentification:
		d.codec = &vorbis.Decoder{}
		if err := d.codec.ReadHeader(packet); err != nil {
			return err
		}
		s := signal{rate: d.codec.SampleRate(), channels: d.codec.Channels()}
		if d.signal == (signal{}) {
			d.signal = s
		}
		return errors.Join(s.validate(), d.signal.checkSame(s))
	case vorbisSetup:
		tables, err := checkVorbisSetup(packet)
		if err != nil {
			return err
		}
		// The library's blocks, overlaps and windows take about ten floats for each sample of a packet.
		if err := d.memory.Resize(tables + 40*int64(d.codec.BufferSize())); err != nil {
			return err
		}
		return d.codec.ReadHeader(packet)
	}
	return nil
}
