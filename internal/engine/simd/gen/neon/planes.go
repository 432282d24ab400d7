package main

import "fmt"

const (
	groupDepth = 4   // a group is 1<<groupDepth planes
	lookAhead  = 256 // bytes along a plane
	lineBytes  = 64

	// An adder tree has registers for two adjacent vectors of each plane.
	adderWidth = 2
	adderBytes = adderWidth * vectorBytes
)

// fullAdd adds a and b to sum, and leaves the carry in b: that is b's bit where a agrees with it, and otherwise sum's.
func fullAdd(sum, a, b []vector) {
	each(eor, a, b)
	for i := range sum {
		bit(b[i], sum[i], a[i])
		eor(sum[i], sum[i], a[i])
	}
}

// halfAdd adds carry to sum, and leaves the new carry in it.
func halfAdd(sum, carry []vector) {
	each(eor, sum, carry)
	each(bic, carry, sum)
}

// adderTree adds 2^len(sum) planes, which readPlane loads, to the levels of sum, and sets carry to what
// goes out of them.
func adderTree(sum [][]vector, carry []vector, readPlane func(dst []vector)) {
	if len(sum) == 0 {
		readPlane(carry)
		return
	}
	top := len(sum) - 1
	adderTree(sum[:top], carry, readPlane)
	scoped(func() {
		other := newVectors(adderWidth)
		adderTree(sum[:top], other, readPlane)
		fullAdd(sum[top], other, carry)
	})
}

// spread returns a vector with a parameter of 64 bits in each half.
func spread(name string) vector {
	v := newVector()
	scoped(func() { emit("VDUP %v, %v.D2", load(name), v) })
	return v
}

func addPlanes() {
	function("addPlanesNEON",
		"(sum *uint64, depth, sumStride int, src *uint64, last, srcStride, width int, "+
			"list *uint32, listed int, flip uint64)",
		"is addPlanesGo for one or more groups. Widths and strides are in bytes.")
	entries := load("list")
	stride := load("sumStride")
	flip := spread("flip")
	countDown(load("listed"), 1<<groupDepth, func() {
		planes := listedPlanes(entries)
		sum := load("sum")
		countDown(load("width"), lineBytes, func() {
			for _, plane := range planes {
				emit("PRFM %d(%v), PLDL1KEEP", lookAhead, plane)
			}
			for range lineBytes / adderBytes {
				scoped(func() { addGroup(sum, stride, planes, flip) })
				emit("ADD $%d, %v", adderBytes, sum)
			}
		})
	})
	emit("RET")
}

// listedPlanes returns where each plane of the list's next group starts.
func listedPlanes(entries scalar) (planes []scalar) {
	for range 1 << groupDepth {
		planes = append(planes, fetch("MOVWU.P", fmt.Sprintf("4(%v)", entries)))
	}
	scoped(func() {
		src, last, stride := load("src"), load("last"), load("srcStride")
		for _, plane := range planes {
			emit("CMP %v, %v", last, plane)
			emit("CSEL HI, %v, %v, %[2]v", last, plane)
			emit("MADD %v, %v, %v, %[3]v", stride, src, plane)
		}
	})
	return planes
}

func addGroup(sum, stride scalar, planes []scalar, flip vector) {
	held := make([][]vector, groupDepth)
	level := fetch("MOVD", sum.String())
	for i := range held {
		held[i] = newVectors(adderWidth)
		emit("VLD1.P (%v)(%v), %s", level, stride, list(held[i], "B16"))
		eachWith(eor, held[i], flip)
	}
	carry := newVectors(adderWidth)
	adderTree(held, carry, func(dst []vector) {
		read(dst, planes[0])
		planes = planes[1:]
	})
	emit("MOVD %v, %v", sum, level)
	for _, bits := range held {
		eachWith(eor, bits, flip)
		emit("VST1.P %s, (%v)(%v)", list(bits, "B16"), level, stride)
	}
	left := load("depth")
	emit("SUB $%d, %v", groupDepth, left)
	countDown(left, 1, func() {
		bits := newVectors(adderWidth)
		emit("VLD1 (%v), %s", level, list(bits, "B16"))
		each(eor, bits, carry)
		emit("VST1.P %s, (%v)(%v)", list(bits, "B16"), level, stride)
		eachWith(eor, bits, flip)
		each(bic, carry, bits)
	})
}

// compareLevel takes the next level of numbers, and of a limit, into account
// in which are greater: where the two differ, the number's bit decides.
func compareLevel(greater, bits []vector, limit scalar) {
	scoped(func() {
		lowest := newScalar()
		limitBit := newVector()
		differ := newVector()
		emit("SBFX $0, %v, $1, %v", limit, lowest)
		emit("LSR $1, %v", limit)
		emit("VDUP %v, %v.D2", lowest, limitBit)
		for i, b := range bits {
			eor(differ, b, limitBit)
			bit(greater[i], b, differ)
		}
	})
}

// anySet returns a register that is zero only if v is.
func anySet(v vector) scalar {
	low, high := fetch("VMOV", v.String()+".D[0]"), fetch("VMOV", v.String()+".D[1]")
	emit("ORR %v, %v", high, low)
	return low
}

func exceeding() {
	function("exceedingNEON",
		"(dst, among, numbers *uint64, depth, stride, width int, limit, flip uint64) (found uint64)",
		"is exceedingGo, with a result that is zero for none. The stride and the width are in bytes.")
	dst, among, numbers, stride := load("dst"), load("among"), load("numbers"), load("stride")
	flip := spread("flip")
	found := zeros(group)
	countDown(load("width"), groupBytes, func() {
		greater := zeros(group)
		limit := load("limit")
		level := fetch("MOVD", numbers.String())
		countDown(load("depth"), 1, func() {
			bits := newVectors(group)
			emit("VLD1.P (%v)(%v), %s", level, stride, list(bits, "B16"))
			compareLevel(greater, bits, limit)
		})
		eachWith(eor, greater, flip)
		each(and, greater, next(among))
		write(greater, dst)
		each(orr, found, greater)
		emit("ADD $%d, %v", groupBytes, numbers)
	})
	emit("MOVD %v, %s", anySet(fold(orr, found)), argument("found"))
	emit("RET")
}
