package main

import (
	"fmt"
	"slices"
)

const quadBytes = 256 // four positions of each of a panel's 64 columns

// multiplier is a way to sum products of signed bytes.
type multiplier string

const (
	widening multiplier = "NEON"
	dotProd  multiplier = "DotProd"
)

var multipliers = []multiplier{widening, dotProd}

// products is the product of a few rows of bytes with a strip of a panel.
type products struct {
	multiplier
	sums     [][]vector // for each row, one group or the panel's whole width
	rows     []scalar   // These and strip are moved on.
	strip    scalar
	toSigned bool   // The rows are unsigned, and 128 is taken from each byte.
	eachQuad func() // It may be nil.
}

// eachLoad goes along rows, as far as the parameter quads says. It gives body
// a vector of each, which holds four quads, or at the end one and then zeros.
func eachLoad(rows []scalar, body func(loaded []vector, quads int)) {
	scoped(func() {
		left := load("quads")
		loaded := newVectors(len(rows))
		for _, quads := range []int{4, 1} {
			loop, done := newLabel("quads"), newLabel("done")
			emit("SUBS $%d, %v", quads, left)
			emit("BLT %s", done)
			place(loop)
			for i, row := range rows {
				move := map[int]string{4: "FMOVQ", 1: "FMOVS"}[quads]
				emit("%s.P %d(%v), %s", move, 4*quads, row, loaded[i].f())
			}
			scoped(func() { body(loaded, quads) })
			emit("SUBS $%d, %v", quads, left)
			emit("BGE %s", loop)
			place(done)
			emit("ADD $%d, %v", quads, left)
		}
	})
}

// add adds the products to the sums.
func (p products) add() {
	scoped(func() {
		// Each quad's last load also skips the columns outside the strip.
		loadBytes := map[multiplier]int{widening: 2 * vectorBytes, dotProd: groupBytes}[p.multiplier]
		skip := fetch("MOVD", fmt.Sprint("$", quadBytes-len(p.sums[0])*vectorBytes+loadBytes))
		signBits := newVector()
		if p.toSigned {
			emit("VMOVI $128, %v.B16", signBits)
		}
		eachLoad(p.rows, func(loaded []vector, quads int) {
			if p.toSigned {
				eachWith(eor, loaded, signBits)
			}
			for quad := range quads {
				if p.eachQuad != nil {
					p.eachQuad()
				}
				if p.multiplier == dotProd {
					scoped(func() { p.dotQuad(loaded, quad, skip) })
				} else {
					scoped(func() { p.widenQuad(loaded, quad, skip) })
				}
			}
		})
	})
}

// loadColumns loads the strip's vectors from the first on.
func (p products) loadColumns(mnemonic string, vs []vector, first int, skip scalar) {
	if first+len(vs) < len(p.sums[0]) {
		emit("%s.P %d(%v), %s", mnemonic, len(vs)*vectorBytes, p.strip, list(vs, "H8"))
	} else {
		emit("%s.P (%v)(%v), %s", mnemonic, p.strip, skip, list(vs, "H8"))
	}
}

func (p products) dotQuad(loaded []vector, quad int, skip scalar) {
	columns := newVectors(group)
	for first := 0; first < len(p.sums[0]); first += group {
		p.loadColumns("VLD1", columns, first, skip)
		for row, sums := range p.sums {
			for i, column := range columns {
				sdotLane(sums[first+i], column, loaded[row], quad)
			}
		}
	}
}

// widenQuad loads the first two positions of eight columns into one vector and
// the last two into another. Two products of a signed byte and one within ±127
// fit 16 bits, and then adjacent lanes belong to one column.
func (p products) widenQuad(loaded []vector, quad int, skip scalar) {
	columns, halves, partial := newVectors(group), newVectors(2), newVectors(group)
	for first := 0; first < len(p.sums[0]); first += group {
		for i, pair := range slices.Collect(slices.Chunk(columns, 2)) {
			p.loadColumns("VLD2", pair, first+2*i, skip)
		}
		for row, sums := range p.sums {
			if first == 0 || len(p.sums) > 1 {
				for i, half := range halves {
					emit("VDUP %v.H[%d], %v.H8", loaded[row], 2*quad+i, half)
				}
			}
			for i := 0; i < group; i += 2 {
				smull(partial[i], columns[i], halves[0])
				smull2(partial[i+1], columns[i], halves[0])
			}
			for i := 0; i < group; i += 2 {
				smlal(partial[i], columns[i+1], halves[1])
				smlal2(partial[i+1], columns[i+1], halves[1])
			}
			for i, v := range partial {
				sadalpHalves(sums[first+i], v)
			}
		}
	}
}

// eachStrip emits body for each strip of so many groups, with its offset in a quad.
func eachStrip(groups int, body func(offset scalar)) {
	offset := fetch("MOVD", "$0")
	loop := newLabel("strip")
	place(loop)
	scoped(func() { body(offset) })
	emit("ADD $%d, %v", groups*groupBytes, offset)
	emit("CMP $%d, %v", quadBytes, offset)
	emit("BLT %s", loop)
}

// loadPlus returns a register that holds a pointer parameter plus an offset.
func loadPlus(name string, offset scalar) scalar {
	r := load(name)
	emit("ADD %v, %v", offset, r)
	return r
}

// term loads a group from a row of a panel's terms.
func term(terms scalar, row int) []vector {
	vs := newVectors(group)
	for i := 0; i < group; i += 2 {
		emit("FLDPQ %d(%v), (%s, %s)", row*quadBytes+i*vectorBytes, terms, vs[i].f(), vs[i+1].f())
	}
	return vs
}
