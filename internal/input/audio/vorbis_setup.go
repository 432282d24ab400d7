package audio

import (
	"errors"
	"math"
	"math/bits"
)

// vorbisTableBytes bounds a setup's codebooks. An encoder's take a megabyte or two.
const vorbisTableBytes = 16 << 20

var errVorbisSetup = errors.New("malformed Vorbis setup")

// checkVorbisSetup returns the memory that a setup header's codebooks need. It
// refuses what the library takes on trust: sizes for which it would allocate
// gigabytes, and empty codebooks in which it would look for ever.
//
// It follows sections 3.2.1, 4.2.4, 6.2.1, 7.2.2 and 8.6.1 of the Vorbis I specification.
func checkVorbisSetup(packet []byte) (tableBytes int64, err error) {
	s := setupReader{data: packet[len("\x05vorbis"):]}
	s.repeat(8, s.codebook)
	s.repeat(6, func() { s.skip(16) }) // time domain transforms
	s.repeat(6, s.floor)
	s.repeat(6, s.residue)
	if s.bad {
		return 0, errVorbisSetup
	}
	return s.tableBytes, nil
}

// setupReader reads little-endian fields. Once it is bad, it reads zeros.
type setupReader struct {
	data     []byte
	position int64 // in bits
	bad      bool

	usable     []bool // by codebook
	tableBytes int64
}

func (s *setupReader) require(holds bool) { s.bad = s.bad || !holds }

func (s *setupReader) skip(width int64) {
	s.position += width
	s.require(s.position <= 8*int64(len(s.data)))
}

func (s *setupReader) read(width int64) (value int64) {
	start := s.position
	s.skip(width)
	for i := int64(0); i < width && !s.bad; i++ {
		at := start + i
		value |= int64(s.data[at/8]>>(at%8)&1) << i
	}
	return value
}

// repeat reads a count, which is stored less one, and then calls item that many times.
func (s *setupReader) repeat(countWidth int64, item func()) {
	for range s.read(countWidth) + 1 {
		item()
	}
}

// use requires that a codebook which packets are to be decoded with exists and is not empty.
func (s *setupReader) use(book int64) { s.require(book < int64(len(s.usable)) && s.usable[book]) }

func (s *setupReader) codebook() {
	s.skip(24) // the sync pattern
	dimensions := s.read(16)
	entries := s.read(24)
	s.tableBytes += 9 * entries
	s.require(s.tableBytes <= vorbisTableBytes)
	s.usable = append(s.usable, s.codewords(entries) > 0 && dimensions > 0)

	lookup := s.read(4)
	if lookup == 0 {
		return
	}
	s.tableBytes += 4 * lookup * entries * dimensions
	s.require(s.tableBytes <= vorbisTableBytes && dimensions > 0)
	s.skip(64) // the least value, and the step
	valueWidth := s.read(4) + 1
	s.skip(1)
	values := entries * dimensions
	if lookup == 1 && !s.bad {
		values = int64(math.Pow(float64(entries), 1/float64(dimensions)))
	}
	s.skip(values * valueWidth)
}

// codewords passes over a codebook's lengths, and returns how many entries have one.
func (s *setupReader) codewords(entries int64) (used int64) {
	ordered := s.read(1) == 1
	if ordered {
		for length := s.read(5) + 1; used < entries && !s.bad; length++ {
			used += s.read(int64(bits.Len64(uint64(entries - used))))
			s.require(used <= entries && length <= 32)
		}
		return used
	}
	sparse := s.read(1) == 1
	for i := int64(0); i < entries && !s.bad; i++ {
		if !sparse || s.read(1) == 1 {
			s.skip(5)
			used++
		}
	}
	return used
}

func (s *setupReader) floor() {
	floorType := s.read(16)
	if floorType == 0 {
		s.skip(8 + 16 + 16 + 6 + 8) // order, rate, bark map size, amplitude bits and offset
		s.repeat(4, func() { s.use(s.read(8)) })
		return
	}
	classOf := make([]int64, s.read(5)) // by partition
	var classes int64
	for i := range classOf {
		classOf[i] = s.read(4)
		classes = max(classes, classOf[i]+1)
	}
	s.require(classes > 0)
	dimensions := make([]int64, classes)
	for class := range dimensions {
		dimensions[class] = s.read(3) + 1
		subclassWidth := s.read(2)
		if subclassWidth > 0 {
			s.use(s.read(8))
		}
		for range 1 << subclassWidth {
			book := s.read(8)
			if book > 0 {
				s.use(book - 1)
			}
		}
	}
	s.skip(2) // the multiplier
	pointWidth := s.read(4)
	for _, class := range classOf {
		s.skip(dimensions[class] * pointWidth)
	}
}

func (s *setupReader) residue() {
	s.skip(16) // the type
	begin := s.read(24)
	end := s.read(24)
	s.require(begin <= end)
	s.skip(24) // the size of a partition
	classes := s.read(6) + 1
	s.use(s.read(8))
	books := 0
	for range classes {
		books += bits.OnesCount64(uint64(s.read(3)))
		if s.read(1) == 1 {
			books += bits.OnesCount64(uint64(s.read(5)))
		}
	}
	for range books {
		s.use(s.read(8))
	}
}
