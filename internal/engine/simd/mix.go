package simd

import "slices"

// Lanes is the unit of width for the vector kernels.
const Lanes = 16

// mixBlock is the widest stretch of a row whose sums fit in registers.
const mixBlock = 6 * Lanes

// Padded rounds a width up to whole Lanes.
func Padded(width int) int { return (width + Lanes - 1) &^ (Lanes - 1) }

// Rows is a matrix whose row r starts at Data[r*Stride].
type Rows struct {
	Data   []float32
	Stride int
}

// NewRows returns a matrix of zeros, with its rows padded to whole Lanes.
func NewRows(rows, width int) Rows { return Rows{make([]float32, rows*Padded(width)), Padded(width)} }

// Row returns row r.
func (m Rows) Row(r int) []float32 { return m.Data[r*m.Stride:][:m.Stride] }

// From returns the part of the matrix below and to the right of a place.
func (m Rows) From(row, column int) Rows { return Rows{m.Data[row*m.Stride+column:], m.Stride} }

// Tap takes a row of a matrix, from the column Shift on, times a weight.
type Tap struct {
	Row, Shift int32
	Weight     float32
}

// Mixer is a sparse matrix: a list of taps for each row of output.
type Mixer struct {
	taps []Tap
	ends []int32
}

// Add appends taps to the open row.
func (m *Mixer) Add(taps ...Tap) { m.taps = append(m.taps, taps...) }

// EndRow closes the open row and opens the next.
func (m *Mixer) EndRow() { m.ends = append(m.ends, int32(len(m.taps))) }

// AddRow adds a whole row that weighs the source's first rows, unshifted.
func (m *Mixer) AddRow(weights []float32) {
	first := len(m.taps)
	m.taps = slices.Grow(m.taps, len(weights))[:first+len(weights)]
	taps := m.taps[first:][:len(weights)]
	for r, w := range weights {
		taps[r] = Tap{Row: int32(r), Weight: w}
	}
	m.EndRow()
}

// Reset empties the mixer and keeps its memory.
func (m *Mixer) Reset() { m.taps, m.ends = m.taps[:0], m.ends[:0] }

// Len returns the number of closed rows.
func (m *Mixer) Len() int { return len(m.ends) }

// Taps returns the taps of row r.
func (m *Mixer) Taps(r int) []Tap {
	if r == 0 {
		return m.taps[:m.ends[0]]
	}
	return m.taps[m.ends[r-1]:m.ends[r]]
}

// Mix sets the first width columns of each row of dst to the sum of that
// row's taps on src. The width is a multiple of Lanes.
func (m *Mixer) Mix(dst, src Rows, width int) {
	if width%Lanes != 0 || dst.Stride < width {
		panic("simd: bad width for Mix")
	}
	if m.Len() == 0 {
		return
	}
	_ = dst.Data[: (m.Len()-1)*dst.Stride+width : len(dst.Data)]
	for at := 0; at < width; at += mixBlock {
		m.mix(dst.From(0, at), src.From(0, at), min(mixBlock, width-at))
	}
}

func (m *Mixer) mixGo(dst, src Rows, width int) {
	for r := range m.ends {
		taps := m.Taps(r)
		for at := 0; at < width; at += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for _, tap := range taps {
				x, w := (*[8]float32)(src.Data[int(tap.Row)*src.Stride+int(tap.Shift)+at:]), tap.Weight
				s0, s1, s2, s3 = s0+w*x[0], s1+w*x[1], s2+w*x[2], s3+w*x[3]
				s4, s5, s6, s7 = s4+w*x[4], s5+w*x[5], s6+w*x[6], s7+w*x[7]
			}
			*(*[8]float32)(dst.Data[r*dst.Stride+at:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}
