package audio

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/mewkiz/flac"
	"github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"
)

// flacDecoder decodes native FLAC.
type flacDecoder struct {
	r      *bufio.Reader
	signal signal
	bits   uint8
}

func openFLAC(r *bufio.Reader) (decoder, signal, error) {
	// The library would load a first block of any kind, at any size it claims.
	if head, err := r.Peek(5); err == nil && meta.Type(head[4]&0x7f) != meta.TypeStreamInfo {
		return nil, signal{}, errors.New("the first block is not STREAMINFO")
	}
	stream, err := flac.New(r) // reads through r itself, which is buffered already
	if err != nil {
		return nil, signal{}, err
	}
	info := stream.Info
	if info.BitsPerSample > 24 {
		return nil, signal{}, unsupported("FLAC of more than 24 bits")
	}
	s := signal{rate: int(info.SampleRate), channels: int(info.NChannels)}
	return &flacDecoder{r: r, signal: s, bits: info.BitsPerSample}, s, nil
}

func (d *flacDecoder) next(dst []float32) ([]float32, error) {
	if head, _ := d.r.Peek(3); string(head) == "TAG" { // ID3v1, which ends a file
		return dst, io.EOF
	}
	f, err := frame.New(d.r)
	if err != nil {
		return dst, err
	}
	f.BitsPerSample = cmp.Or(f.BitsPerSample, d.bits)
	if err := d.signal.mustEqual(signal{rate: cmp.Or(int(f.SampleRate), d.signal.rate), channels: f.Channels.Count()}); err != nil {
		return dst, err
	}
	if err := f.Parse(); err != nil {
		return dst, err
	}
	n := int(f.BlockSize) * d.signal.channels
	dst = slices.Grow(dst, n)
	out := dst[len(dst) : len(dst)+n]
	scale := 1 / float32(int32(1)<<(f.BitsPerSample-1))
	for c, subframe := range f.Subframes {
		for i, sample := range subframe.Samples {
			out[i*d.signal.channels+c] = float32(sample) * scale
		}
	}
	return dst[:len(dst)+n], nil
}
