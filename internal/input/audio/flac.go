package audio

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mewkiz/flac"
	"github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"

	"github.com/engram/engram/internal/ram"
)

// flacDecoder decodes native FLAC.
type flacDecoder struct {
	r      *bufio.Reader
	signal signal
	bits   uint8
	memory *ram.Part
}

const flacMagic = "fLaC"

func openFLAC(ctx context.Context, r *bufio.Reader) (decoder, signal, error) {
	d := &flacDecoder{r: r, memory: ram.NewPart(ctx)}
	s, err := d.readHeader()
	d.signal = s
	return d, s, err
}

func (d *flacDecoder) readHeader() (signal, error) {
	// The library would load a first block of any kind, at any size it claims.
	head, err := d.r.Peek(len(flacMagic) + 1)
	if err == nil && meta.Type(head[len(flacMagic)]&0x7f) != meta.TypeStreamInfo {
		return signal{}, errors.New("the first block is not STREAMINFO")
	}
	stream, err := flac.New(d.r) // reads through d.r itself, which is buffered already
	if err != nil {
		return signal{}, err
	}
	d.bits = stream.Info.BitsPerSample
	if d.bits > 24 {
		return signal{}, unsupported("FLAC of more than 24 bits")
	}
	return signal{rate: int(stream.Info.SampleRate), channels: int(stream.Info.NChannels)}, nil
}

func (d *flacDecoder) next(dst []float32) ([]float32, error) {
	const id3v1Bytes = 128
	head, _ := d.r.Peek(len(flacMagic)) // the next read meets the same error
	switch {
	case bytes.HasPrefix(head, []byte("TAG")):
		return dst, skip(d.r, id3v1Bytes)
	case string(head) == flacMagic: // another file
		_, err := d.readHeader()
		return dst, err
	}
	f, err := frame.New(d.r)
	if err != nil {
		return dst, err
	}
	f.BitsPerSample = cmp.Or(f.BitsPerSample, d.bits)
	frameSignal := signal{rate: cmp.Or(int(f.SampleRate), d.signal.rate), channels: f.Channels.Count()}
	if err := d.signal.checkSame(frameSignal); err != nil {
		return dst, err
	}
	n := int(f.BlockSize) * d.signal.channels
	if err := d.memory.Resize(8 * int64(n)); err != nil { // as integers, and as floats
		return dst, err
	}
	if err := f.Parse(); err != nil {
		return dst, err
	}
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
