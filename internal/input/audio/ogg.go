package audio

import (
	"bufio"
	"context"
	"io"
	"strings"

	"github.com/pion/opus/pkg/oggreader"

	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

var oggCodecs = []signature{
	{0, "\x7fFLAC", "FLAC in Ogg"}, {0, "Speex", "Speex"}, {0, "\x80theora", "Ogg video"}, {0, "fishead", "Ogg video"},
}

// opusPage is a first page of Opus. The library gives the packets of any codec,
// but only after it has read such a page, so every input is given one.
const opusPage = "OggS\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x9a\xdb\x99\x8f\x01\x13" +
	"OpusHead\x01\x01\x00\x00\x80\xbb\x00\x00\x00\x00\x00"

func openOgg(ctx context.Context, r *bufio.Reader) (decoder, signal, error) {
	source := &oggSource{r: r, memory: ram.NewPart(ctx)}
	pages, _, err := oggreader.NewWith(io.MultiReader(strings.NewReader(opusPage), source))
	if err != nil {
		return nil, signal{}, err
	}
	next := func() ([]byte, error) {
		source.read = 0
		packet, _, err := pages.ParseNextPacket()
		return packet, err
	}
	head, err := next()
	switch {
	case err != nil:
		return nil, signal{}, err
	case isOpusHead(head):
		return openOpus(ctx, startingWith(head, next))
	case isVorbisHead(head):
		return openVorbis(ctx, startingWith(head, next))
	}
	return nil, signal{}, unsupported(nameOf(head, oggCodecs, "Ogg with this codec"))
}

// oggSource bounds and reserves what is read for one packet, since the library
// would gather a packet of any size.
type oggSource struct {
	r      io.Reader
	read   int64
	memory *ram.Part
}

func (s *oggSource) Read(p []byte) (int, error) {
	if s.read > limits.AudioPacketBytes {
		return 0, errHugePacket
	}
	// A packet is held in pieces, joined in a slice that grows, and then copied.
	const (
		copies = 3
		step   = 8 << 10
	)
	if err := s.memory.Resize(copies * step * (s.read/step + 1)); err != nil {
		return 0, err
	}
	n, err := s.r.Read(p)
	s.read += int64(n)
	return n, err
}
