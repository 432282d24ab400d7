package main

import (
	"fmt"
	"log"
	"strings"
)

type (
	scalar int
	vector int
)

func (r scalar) String() string { return fmt.Sprint("R", int(r)) }
func (v vector) String() string { return fmt.Sprint("V", int(v)) }

// f names the register as scalar instructions and plain loads do.
func (v vector) f() string { return fmt.Sprint("F", int(v)) }

// at returns the memory at an offset, which may be an expression over go_asm.h.
func (r scalar) at(offset string) string { return fmt.Sprintf("(%s)(%v)", offset, r) }

// registers counts those in use. They are given out in order, and back as a scope ends.
type registers struct{ scalars, vectors int }

var inUse registers

func scoped(body func()) {
	before := inUse
	body()
	inUse = before
}

func newScalar() scalar {
	const platform, last = 18, 26 // Go reserves the first, and those after the second
	if inUse.scalars == platform {
		inUse.scalars++
	}
	if inUse.scalars > last {
		log.Panic("out of scalar registers")
	}
	inUse.scalars++
	return scalar(inUse.scalars - 1)
}

func newVector() vector {
	if inUse.vectors == 32 {
		log.Panic("out of vector registers")
	}
	inUse.vectors++
	return vector(inUse.vectors - 1)
}

// newVectors returns adjacent registers, as a list of them must be.
func newVectors(n int) []vector {
	vs := make([]vector, n)
	for i := range vs {
		vs[i] = newVector()
	}
	return vs
}

func list(vs []vector, lanes string) string {
	names := make([]string, len(vs))
	for i, v := range vs {
		names[i] = v.String() + "." + lanes
	}
	return "[" + strings.Join(names, ", ") + "]"
}
