package audio

import (
	"bytes"
	"errors"

	"github.com/abema/go-mp4"
)

// boxes reads the boxes inside one. Its first error is kept, and ends all reading.
type boxes struct {
	r   *seekLimiter
	err error
}

func newBoxes(data []byte) *boxes { return &boxes{r: &seekLimiter{Reader: bytes.NewReader(data)}} }

// seekLimiter bounds how many boxes the library visits, by counting its seeks. The
// library keeps far more memory for a box than the eight bytes that one can take in a
// file.
type seekLimiter struct {
	*bytes.Reader
	seeks int
}

func (l *seekLimiter) Seek(offset int64, whence int) (int64, error) {
	const mostSeeks = 20_000
	l.seeks++
	if l.seeks > mostSeeks {
		return 0, errors.New("the index has too many boxes")
	}
	return l.Reader.Seek(offset, whence)
}

// find returns the boxes at a path of names under parent, or under the top if that is nil.
func (b *boxes) find(parent *mp4.BoxInfo, names ...string) []*mp4.BoxInfo {
	if b.err != nil {
		return nil
	}
	path := make(mp4.BoxPath, len(names))
	for i, name := range names {
		path[i] = mp4.BoxTypeAny()
		if name != "*" {
			path[i] = mp4.StrToBoxType(name)
		}
	}
	found, err := mp4.ExtractBox(b.r, parent, path)
	b.err = err
	return found
}

// boxPointer is a pointer to the library's struct for one type of box.
type boxPointer[T any] interface {
	*T
	mp4.IBox
}

// parse returns a box's fields, which are zero after an error.
func parse[T any, P boxPointer[T]](b *boxes, info *mp4.BoxInfo) P {
	fields := P(new(T))
	if b.err == nil {
		_, b.err = info.SeekToPayload(b.r)
	}
	if b.err == nil {
		_, b.err = mp4.Unmarshal(b.r, info.Size-info.HeaderSize, fields, info.Context)
	}
	return fields
}

// parseFirst is parse for the first box at a path. The fields are zero if there is none.
func parseFirst[T any, P boxPointer[T]](b *boxes, parent *mp4.BoxInfo, names ...string) P {
	if found := b.find(parent, names...); len(found) > 0 {
		return parse[T, P](b, found[0])
	}
	return new(T)
}
