package main

import (
	"fmt"
	"slices"
)

const maxMixGroups = 6

func mix() {
	function("mixNEON",
		"(dst *float32, dstStride int, src *float32, srcStride, limit int, "+
			"taps, ends *int32, rows, groups int) (inside bool)",
		"is mixGo for one or more rows. It stops at a tap that starts past limit.")
	groups := load("groups")
	for g := 2; g <= maxMixGroups; g++ {
		emit("CMP $%d, %v", g, groups)
		emit("BEQ groups%d", g)
	}
	for g := 1; g <= maxMixGroups; g++ {
		place(fmt.Sprint("groups", g))
		scoped(func() { mixRows(g) })
	}
	place("outside")
	emit("MOVB ZR, %s", argument("inside"))
	emit("RET")
}

func mixRows(groups int) {
	dst, dstStride, src, srcStride := load("dst"), load("dstStride"), load("src"), load("srcStride")
	limit := load("limit")
	tap := load("taps")
	ends := load("ends")
	done := fetch("MOVD", "$0")
	countDown(load("rows"), 1, func() {
		sums := zeros(groups * group)
		end := newScalar()
		left := newScalar()
		store := newLabel("store")
		emit("MOVW.P 4(%v), %v", ends, end)
		emit("SUB %v, %v, %v", done, end, left)
		emit("MOVD %v, %v", end, done)
		emit("CBZ %v, %s", left, store)
		countDown(left, 1, func() {
			at := newScalar()
			shift := newScalar()
			weight := newVector()
			xs := newVectors(group)
			emit("LDPSW.P 8(%v), (%v, %v)", tap, at, shift)
			emit("FMOVS.P 4(%v), %s", tap, weight.f())
			emit("MADD %v, %v, %v, %[3]v", srcStride, shift, at)
			emit("CMP %v, %v", limit, at)
			emit("BHI outside")
			emit("ADD %v<<2, %v, %[1]v", at, src)
			for sums := range slices.Chunk(sums, group) {
				read(xs, at)
				for i, sum := range sums {
					fmlaLane(sum, xs[i], weight, 0)
				}
			}
		})
		place(store)
		row := fetch("MOVD", dst.String())
		for sums := range slices.Chunk(sums, group) {
			write(sums, row)
		}
		emit("ADD %v<<2, %v", dstStride, dst)
	})
	emit("MOVB %v, %s", fetch("MOVD", "$1"), argument("inside"))
	emit("RET")
}
