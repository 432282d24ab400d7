package main

// A group is the most vectors that one instruction loads or stores.
const (
	vectorBytes = 16
	group       = 4
	groupBytes  = group * vectorBytes
	groupFloats = groupBytes / 4
)

// read loads vs from where r points, and moves r past them.
func read(vs []vector, r scalar) { emit("VLD1.P %d(%v), %s", len(vs)*vectorBytes, r, list(vs, "B16")) }

// write stores vs where r points, and moves r past them.
func write(vs []vector, r scalar) { emit("VST1.P %s, %d(%v)", list(vs, "B16"), len(vs)*vectorBytes, r) }

// next reads a group into new registers.
func next(r scalar) []vector {
	vs := newVectors(group)
	read(vs, r)
	return vs
}

// peek is next, but leaves r as it is.
func peek(r scalar) []vector {
	vs := newVectors(group)
	emit("VLD1 (%v), %s", r, list(vs, "B16"))
	return vs
}

// vectorAt loads the vector at an offset from r.
func vectorAt(r scalar, offset int) vector {
	v := newVector()
	emit("FMOVQ %d(%v), %s", offset, r, v.f())
	return v
}

// broadcast returns a vector with 32 bits from memory in each lane.
func broadcast(source string) vector {
	v := newVector()
	emit("FMOVS %s, %s", source, v.f())
	emit("VDUP %v.S[0], %[1]v.S4", v)
	return v
}

func zeros(n int) []vector {
	vs := newVectors(n)
	for _, v := range vs {
		emit("VMOVI $0, %v.B16", v)
	}
	return vs
}

// each sets ds[i] = op(ds[i], ms[i]).
func each(op func(d, n, m vector), ds, ms []vector) {
	for i, d := range ds {
		op(d, d, ms[i])
	}
}

// eachWith sets ds[i] = op(ds[i], m).
func eachWith(op func(d, n, m vector), ds []vector, m vector) {
	for _, d := range ds {
		op(d, d, m)
	}
}

// fold combines vs, which it spoils, pair by pair.
func fold(op func(d, n, m vector), vs []vector) vector {
	if len(vs) == 1 {
		return vs[0]
	}
	left, right := fold(op, vs[:len(vs)/2]), fold(op, vs[len(vs)/2:])
	op(left, left, right)
	return left
}

// lowBytes packs the low byte of each 32-bit lane of a group, which it spoils.
func lowBytes(vs []vector) vector {
	uzp1Halves(vs[0], vs[0], vs[1])
	uzp1Halves(vs[2], vs[2], vs[3])
	uzp1Bytes(vs[0], vs[0], vs[2])
	return vs[0]
}

// bitPlaces returns what bitmask needs: in byte i, bit i%8.
func bitPlaces() vector {
	v := newVector()
	scoped(func() { emit("VDUP %v, %v.D2", fetch("MOVD", "$0x8040201008040201"), v) })
	return v
}

// bitmask returns a bit for each byte of a comparison's result, which it spoils.
func bitmask(compared, places vector) scalar {
	and(compared, compared, places)
	for range 3 {
		addpBytes(compared, compared, compared)
	}
	return fetch("VMOV", compared.String()+".H[0]")
}
