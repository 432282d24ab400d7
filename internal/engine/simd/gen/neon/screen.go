package main

import "fmt"

const (
	tilePlaneSize    = 128 // in bytes
	screenGroupDepth = 5   // a group is 1<<screenGroupDepth planes
	countDepth       = 9   // bits in the count of a whole tile
)

func loadTile() {
	function("loadTileNEON", "(dst, src *uint64, planes, stride int)",
		"is loadTileGo for one or more planes of a tile's whole width.")
	dst, src, gap := load("dst"), load("src"), load("stride")
	emit("SUB $%d, %v", tilePlaneSize, gap)
	countDown(load("planes"), 1, func() {
		for range tilePlaneSize / groupBytes {
			write(next(src), dst)
		}
		emit("ADD %v, %v", gap, src)
	})
	emit("RET")
}

func screen() {
	function("screenNEON",
		"(tile *uint64, depth int, tallies *byte, first, end int, "+
			"ahead *uint64, planes, stride, share int) (probe int)",
		"is screenGo. Tally i also prefetches the i-th share of the planes ahead.")
	probe := load("first")
	tally := fetch("MOVD", "$tally__size")
	emit("MADD %v, %v, %v, %[3]v", probe, load("tallies"), tally)

	place("tally")
	emit("CMP %v, %v", load("end"), probe)
	emit("BGE done")
	scoped(func() { prefetchShare(probe) })
	at, found := fetch("MOVD", "$0"), fetch("MOVD", "$0")
	countDown(fetch("MOVD", fmt.Sprint("$", tilePlaneSize)), adderBytes, func() {
		selected := total(count(tally, at), tally, at)
		emit("ORR %v, %v", anySet(selected), found)
		emit("ADD $%d, %v", adderBytes, at)
	})
	emit("CBNZ %v, done", found)
	emit("ADD $tally__size, %v", tally)
	emit("ADD $1, %v", probe)
	emit("B tally")

	place("done")
	emit("MOVD %v, %s", probe, argument("probe"))
	emit("RET")
}

func prefetchShare(probe scalar) {
	share := load("share")
	left := load("planes")
	stride := load("stride")
	ahead := load("ahead")
	first := newScalar()
	emit("MUL %v, %v, %v", share, probe, first)
	emit("SUBS %v, %v", first, left)
	emit("BLE prefetched")
	emit("CMP %v, %v", share, left)
	emit("CSEL GT, %v, %v, %[2]v", share, left)
	emit("MADD %v, %v, %v, %[2]v", stride, ahead, first)
	countDown(left, 1, func() {
		for line := 0; line < tilePlaneSize; line += lineBytes {
			emit("PRFM %d(%v), PLDL2KEEP", line, ahead)
		}
		emit("ADD %v, %v", stride, ahead)
	})
	place("prefetched")
}

// count sums a tally's planes, in the vectors at an offset.
func count(tally, at scalar) (counts [][]vector) {
	for range countDepth {
		counts = append(counts, zeros(adderWidth))
	}
	tile := loadPlus("tile", at)
	offsets := fetch("MOVD", tally.at("tally_offsets"))
	countDown(fetch("MOVD", tally.at("tally_groups")), 1, func() {
		carry := newVectors(adderWidth)
		plane := newScalar()
		done := 0
		adderTree(counts[:screenGroupDepth], carry, func(dst []vector) {
			emit("MOVHU %d(%v), %v", 2*done, offsets, plane)
			emit("ADD %v, %v", tile, plane)
			emit("VLD1 (%v), %s", plane, list(dst, "B16"))
			done++
		})
		for _, bits := range counts[screenGroupDepth : countDepth-1] {
			halfAdd(bits, carry)
		}
		each(orr, counts[countDepth-1], carry)
		emit("ADD $%d, %v", 2*done, offsets)
	})
	return counts
}

// total adds twice the counts to a tally's totals, and returns the codes that its bound selects in any of the vectors.
func total(counts [][]vector, tally, at scalar) vector {
	from, to := fetch("MOVD", tally.at("tally_from")), fetch("MOVD", tally.at("tally_to"))
	emit("ADD %v, %v", at, from)
	emit("ADD %v, %v", at, to)
	limit := fetch("MOVD", tally.at("tally_limit"))
	greater := zeros(adderWidth)
	bits := newVectors(adderWidth)
	carry := counts[0]
	// level has add work on the bits of one plane of the totals, and goes on to the next.
	level := func(add func()) {
		emit("FLDPQ.P %d(%v), (%s, %s)", tilePlaneSize, from, bits[0].f(), bits[1].f())
		add()
		emit("FSTPQ.P (%s, %s), %d(%v)", bits[0].f(), bits[1].f(), tilePlaneSize, to)
		compareLevel(greater, bits, limit)
	}
	addCarry := func() { halfAdd(bits, carry) }
	level(func() {})
	level(addCarry)
	for _, count := range counts[1:] {
		level(func() { fullAdd(bits, count, carry) })
	}
	left := load("depth")
	emit("SUBS $%d, %v", 1+countDepth, left)
	emit("BEQ totalled")
	countDown(left, 1, func() { level(addCarry) })
	place("totalled")
	eachWith(eor, greater, broadcast(tally.at("tally_flip")))
	return fold(orr, greater)
}
