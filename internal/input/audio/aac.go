package audio

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	aac "github.com/tphakala/go-aac/pcm"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

const (
	aacFrameSamples = 1024
	aacStateBytes   = 160 << 10 // of the library's decoder, with its buffers
)

// aacDecoder decodes AAC-LC.
type aacDecoder struct {
	codec *aac.Decoder
	frame []byte
}

// openADTS opens AAC that has no container, as in a .aac file.
func openADTS(ctx context.Context, r *bufio.Reader) (decoder, signal, error) { return openAAC(ctx, r) }

// openAACPackets opens AAC whose first packet is its AudioSpecificConfig.
func openAACPackets(ctx context.Context, p packets) (decoder, signal, error) {
	config, err := p()
	if err != nil {
		return nil, signal{}, err
	}
	return openAAC(ctx, &lengthPrefixer{packets: p}, aac.WithRawStream(config))
}

func openAAC(ctx context.Context, r io.Reader, options ...aac.Option) (decoder, signal, error) {
	if err := ram.Reserve(ctx, aacStateBytes); err != nil {
		return nil, signal{}, err
	}
	codec, err := aac.NewDecoder(r, options...)
	if err != nil {
		return nil, signal{}, explainAAC(err)
	}
	info := codec.Info()
	d := &aacDecoder{codec: codec, frame: make([]byte, 2*aacFrameSamples*info.Channels)}
	return d, signal{rate: info.SampleRate, channels: info.Channels}, nil
}

func (d *aacDecoder) next(dst []float32) ([]float32, error) {
	n, err := d.codec.Read(d.frame)
	return rawEncodings["s16le"].decode(dst, d.frame[:n]), explainAAC(err)
}

// explainAAC says why the library refuses a stream. Only the text of its error
// tells joined files that differ from a kind of AAC that it does not read.
func explainAAC(err error) error {
	switch {
	case !errors.Is(err, aac.ErrUnsupported):
		return err
	case strings.Contains(err.Error(), "configuration change"):
		return fault.Invalidf("the audio changes its rate or channels from one AAC frame to the next")
	}
	return unsupported("AAC other than mono or stereo AAC-LC, such as HE-AAC,")
}

// lengthPrefixer reads packets in the form that the library takes: each after its length.
type lengthPrefixer struct {
	packets packets
	buffer  []byte
	unread  []byte
}

func (l *lengthPrefixer) Read(p []byte) (int, error) {
	if len(l.unread) == 0 {
		packet, err := l.packets()
		if err != nil {
			return 0, err
		}
		if len(packet) > math.MaxUint16 {
			return 0, errors.New("an AAC frame is too long")
		}
		l.buffer = binary.BigEndian.AppendUint16(l.buffer[:0], uint16(len(packet)))
		l.buffer = append(l.buffer, packet...)
		l.unread = l.buffer
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

// startsADTS reports whether r starts with a run of AAC frames.
func startsADTS(r *bufio.Reader) bool {
	const (
		run         = 3
		headerBytes = 7
	)
	offset := 0
	for range run {
		data, err := r.Peek(offset + headerBytes)
		if err != nil || !isADTS(data[offset:]) {
			return false
		}
		length := int(binary.BigEndian.Uint32(data[offset+3:]) >> 13 & 0x1fff)
		if length < headerBytes {
			return false
		}
		offset += length
	}
	return true
}

func isADTS(head []byte) bool { return len(head) > 1 && head[0] == 0xff && head[1]&0xf6 == 0xf0 }
