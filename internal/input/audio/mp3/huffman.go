package mp3

import "math"

const (
	longestWord = 19 // bits
	prefixBits  = 8
)

// code is a Huffman code. The next longestWord bits, read as a number, fall in the
// range of exactly one word, and their first prefixBits say where to start looking for
// it.
type code struct {
	words []uint16               // as in tables.go
	ends  []int32                // where each word's range ends
	first [1 << prefixBits]uint8 // by prefix, the first word whose range has it
}

func newCode(words ...uint16) *code {
	const shift = longestWord - prefixBits
	c := &code{words: words}
	var end, prefix int32
	for i, word := range words {
		end += 1 << (longestWord - word>>8)
		c.ends = append(c.ends, end)
		for ; prefix<<shift < end; prefix++ {
			c.first[prefix] = uint8(i)
		}
	}
	return c
}

// read returns the next word's value.
func (c *code) read(r *bitReader) int {
	next := int32(r.peek(longestWord))
	i := int(c.first[next>>(longestWord-prefixBits)])
	for c.ends[i] <= next {
		i++
	}
	r.position += int(c.words[i] >> 8)
	return int(c.words[i] & 0xff)
}

// pairTables are the codes for pairs of lines. A value of 15 is followed by
// extra bits to add to it. With no code, the lines are zero.
var pairTables = [32]struct {
	*code
	extraBits int
}{
	{}, {code1, 0}, {code2, 0}, {code3, 0}, {}, {code5, 0}, {code6, 0}, {code7, 0},
	{code8, 0}, {code9, 0}, {code10, 0}, {code11, 0}, {code12, 0}, {code13, 0}, {}, {code15, 0},
	{code16, 1}, {code16, 2}, {code16, 3}, {code16, 4}, {code16, 6}, {code16, 8}, {code16, 10}, {code16, 13},
	{code24, 4}, {code24, 5}, {code24, 6}, {code24, 7}, {code24, 8}, {code24, 9}, {code24, 11}, {code24, 13},
}

// requantised holds i^(4/3), which undoes the quantiser's power of 3/4.
var requantised = func() (table [15 + 1<<13]float32) {
	for i := range table {
		table[i] = float32(float64(i) * math.Cbrt(float64(i)))
	}
	return table
}()

// readLines decodes a granule's lines, whose bits stop at end.
func readLines(r *bitReader, g *granule, end int, s *spectrum) {
	*s = spectrum{}
	line := 0
	for region, regionEnd := range g.regionEnds {
		table := pairTables[g.tables[region]]
		for ; table.code != nil && line < regionEnd && r.position < end; line += 2 {
			pair := table.read(r)
			s[line] = readLine(r, pair>>4, table.extraBits)
			s[line+1] = readLine(r, pair&15, table.extraBits)
		}
		line = regionEnd
	}
	for ; line+4 <= lines && r.position < end; line += 4 {
		var quad int
		if g.fixedQuads {
			quad = ^r.read(4)
		} else {
			quad = codeA.read(r)
		}
		for i := range 4 {
			s[line+i] = readLine(r, quad>>(3-i)&1, 0)
		}
		if r.position > end { // those were stuffing bits
			clear(s[line : line+4])
		}
	}
}

// readLine reads what follows a line's size in the stream: extra bits and sign.
func readLine(r *bitReader, size, extraBits int) float32 {
	if size == 0 {
		return 0
	}
	if size == 15 {
		size += r.read(extraBits)
	}
	return requantised[size] * float32(1-2*r.read(1))
}
