package mp3

import "encoding/binary"

// bitReader reads big-endian fields. Past the end of its data it reads zeros.
type bitReader struct {
	data     []byte
	position int // bits
}

// peek returns the next n bits, at most 25.
func (r *bitReader) peek(n int) int {
	var word uint32
	if at := r.position / 8; at+4 <= len(r.data) {
		word = binary.BigEndian.Uint32(r.data[at:])
	} else if at < len(r.data) {
		var tail [4]byte
		copy(tail[:], r.data[at:])
		word = binary.BigEndian.Uint32(tail[:])
	}
	return int(word << (r.position % 8) >> (32 - n))
}

func (r *bitReader) read(n int) int {
	value := r.peek(n)
	r.position += n
	return value
}

func (r *bitReader) flag() bool { return r.read(1) == 1 }
