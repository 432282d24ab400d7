package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// unit is the bitwise logic of one width of vector.
type unit struct {
	name         string
	bytes        int
	vector       func() VecVirtual
	move         func(src, dst Op)
	and, or, xor func(a, b, dst Op)
}

var (
	avx2 = unit{
		name: "AVX2", bytes: 32, vector: YMM, move: VMOVDQU,
		and: VPAND, or: VPOR, xor: VPXOR,
	}
	avx512 = unit{
		name: "AVX512", bytes: 64, vector: ZMM, move: func(src, dst Op) { VMOVDQU64(src, dst) },
		and: threeOperands(VPANDQ), or: threeOperands(VPORQ), xor: threeOperands(VPXORQ),
	}
)

func threeOperands(instruction func(...Op)) func(a, b, dst Op) {
	return func(a, b, dst Op) { instruction(a, b, dst) }
}

// Truth tables for VPTERNLOGQ, whose destination is the most significant input.
const (
	parityTable   = U8(0x96)
	majorityTable = U8(0xe8)
	// carryTable takes two addends and the new sum bit, least significant: the
	// carry is the addends' bit where they agree, and otherwise not the sum's.
	carryTable = U8(0xd4)
)

func (u unit) ternary() bool { return u.bytes == avx512.bytes }

func (u unit) zero() VecVirtual {
	v := u.vector()
	u.xor(v, v, v)
	return v
}

func (u unit) load(src Op) VecVirtual {
	v := u.vector()
	u.move(src, v)
	return v
}

func (u unit) broadcast(r Register) VecVirtual {
	v := u.vector()
	VMOVQ(r, v.AsX())
	VPBROADCASTQ(v.AsX(), v)
	return v
}

// fullAdd adds a and b, which it overwrites, to sum and returns the carry.
func (u unit) fullAdd(sum, a, b VecVirtual) VecVirtual {
	if u.ternary() {
		VPTERNLOGQ(parityTable, a, b, sum)
		VPTERNLOGQ(carryTable, sum, b, a)
		return a
	}
	u.xor(a, b, b)
	return u.addPair(sum, pair{first: a, differ: b})
}

// pair is two bits to be added, as one of them and their exclusive or. Without ternary
// logic, adders that pass on pairs need a tenth fewer operations (Demenkov and others, 2010).
type pair struct{ first, differ VecVirtual }

// addPair adds a pair, which it overwrites, to sum and returns the carry.
func (u unit) addPair(sum VecVirtual, p pair) VecVirtual {
	u.xor(sum, p.first, p.first)
	u.or(p.differ, p.first, p.first)
	u.xor(p.differ, sum, sum)
	u.xor(sum, p.first, p.first)
	return p.first
}

// addPairs adds two pairs, which it overwrites, to sum and returns the pair of carries.
func (u unit) addPairs(sum VecVirtual, a, b pair) pair {
	u.xor(sum, a.first, a.first)
	u.or(a.differ, a.first, a.first)
	u.xor(a.differ, sum, sum)
	u.xor(sum, a.first, a.differ)
	u.xor(sum, b.first, b.first)
	VPANDN(b.first, b.differ, b.first)
	u.xor(b.differ, sum, sum)
	u.xor(a.first, b.first, b.first)
	return pair{first: a.differ, differ: b.first}
}

// halfAdd adds a to sum and returns the carry.
func (u unit) halfAdd(sum, a VecVirtual) VecVirtual {
	carry := u.vector()
	u.and(a, sum, carry)
	u.xor(a, sum, sum)
	return carry
}

// majority sets c to the bits that at least two of a, b and c have.
func (u unit) majority(a, b, c VecVirtual) {
	if u.ternary() {
		VPTERNLOGQ(majorityTable, a, b, c)
		return
	}
	both := u.vector()
	u.and(a, c, both)
	u.or(a, c, c)
	u.and(b, c, c)
	u.or(both, c, c)
}

// test sets the zero flag if v is empty.
func (u unit) test(v VecVirtual) {
	if !u.ternary() {
		VPTEST(v, v)
		return
	}
	lanes := K()
	VPTESTMQ(v, v, lanes)
	KORTESTB(lanes, lanes)
}
