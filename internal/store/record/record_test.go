package record

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/testenv/property"
)

// inChunks reads data in chunks of a size.
func inChunks(data []byte, size int) *Reader {
	return NewReader(func() ([]byte, error) {
		if len(data) == 0 {
			return nil, io.EOF
		}
		chunk := data[:min(size, len(data))]
		data = data[len(chunk):]
		return chunk, nil
	})
}

func TestFieldsSurviveAnyChunkingAndTruncationIsNoticed(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n := rapid.IntMin(0).Draw(t, "int")
		x := math.Float64frombits(rapid.Uint64().Draw(t, "float"))
		text := rapid.String().Draw(t, "text")
		words := rapid.SliceOf(rapid.Uint64()).Draw(t, "words")

		var stream []byte
		w := NewWriter(func(chunk []byte) error {
			stream = append(stream, chunk...)
			return nil
		})
		w.Int(n)
		w.Float(x)
		w.Text(text)
		w.Words(words)
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		readsBack := func(r *Reader) bool {
			gotInt := r.Int(n)
			gotFloat := r.Float()
			gotText := r.Text()
			gotWords := make([]uint64, len(words))
			r.Words(gotWords)
			return gotInt == n && math.Float64bits(gotFloat) == math.Float64bits(x) && gotText == text &&
				slices.Equal(gotWords, words)
		}

		size := rapid.IntRange(1, 20).Draw(t, "chunk size")
		if r := inChunks(stream, size); !readsBack(r) || r.More() || r.Err() != nil {
			t.Fatalf("fields changed; error %v", r.Err())
		}
		r := inChunks(stream[:rapid.IntRange(0, len(stream)-1).Draw(t, "cut")], size)
		readsBack(r)
		if !errors.Is(r.Err(), ErrMalformed) {
			t.Fatalf("a cut stream gave %v", r.Err())
		}
	})
}

func TestBigFieldIsSplitIntoBoundedChunks(t *testing.T) {
	data := bytes.Repeat([]byte("engram"), ChunkBytes/2)
	var stream []byte
	w := NewWriter(func(chunk []byte) error {
		if len(chunk) == 0 || len(chunk) > ChunkBytes {
			t.Errorf("chunk of %d bytes", len(chunk))
		}
		stream = append(stream, chunk...)
		return nil
	})
	w.Bytes(data)
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(inChunks(stream, ChunkBytes).Bytes(), data) {
		t.Error("the field changed")
	}
}

func TestNumberAboveItsLimitIsRefused(t *testing.T) {
	if r := inChunks([]byte{9, 1}, 2); r.Int(8) != 0 || r.Int(100) != 0 || !errors.Is(r.Err(), ErrMalformed) {
		t.Errorf("error %v", r.Err())
	}
}
