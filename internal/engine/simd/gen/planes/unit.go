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

func (u unit) load(src Mem) VecVirtual {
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
	u.xor(sum, a, a)
	u.xor(b, sum, sum)
	u.or(b, a, a)
	u.xor(sum, a, a)
	return a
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
