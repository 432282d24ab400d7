// Package multiply writes the sums of products of bytes that the panel and
// dense kernels share, in each of the three ways that x86 has.
package multiply

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	. "github.com/mmcloughlin/avo/reg"
)

// Unit is a way to multiply bytes.
type Unit struct {
	Name   string
	Bytes  int // of a vector
	Vector func() VecVirtual
	vnni   bool
}

// The units. A program that uses AVXVNNI ends with [GenerateVEX].
var (
	AVX2    = Unit{"AVX2", 32, YMM, false}
	AVXVNNI = Unit{"AVXVNNI", 32, YMM, true}
	AVX512  = Unit{"AVX512", 64, ZMM, true}
)

// Adder returns what adds four products of bytes to each lane of sum.
func (u Unit) Adder() func(signed, unsigned, sum VecVirtual) {
	if u.vnni {
		return func(signed, unsigned, sum VecVirtual) { VPDPBUSD(signed, unsigned, sum) }
	}
	ones := YMM()
	VPCMPEQW(ones, ones, ones)
	VPSRLW(U8(15), ones, ones)
	return func(signed, unsigned, sum VecVirtual) {
		products := YMM()
		VPMADDUBSW(signed, unsigned, products)
		VPMADDWD(ones, products, products)
		VPADDD(products, sum, sum)
	}
}

// GenerateVEX is avo's Generate, but spells out each VPDPBUSD on Y registers
// in its VEX encoding. Go's assembler knows only the one that needs AVX-512.
func GenerateVEX() {
	pass.Compile = pass.Concat(pass.Compile, pass.FunctionPass(spellVEX))
	Generate()
}

func spellVEX(f *ir.Function) error {
	var nodes []ir.Node
	for _, node := range f.Nodes {
		in, ok := node.(*ir.Instruction)
		if !ok || in.Opcode != "VPDPBUSD" || !IsYMM(in.Operands[0]) {
			nodes = append(nodes, node)
			continue
		}
		number := func(operand int) uint32 {
			return uint32(ToPhysical(in.Operands[operand].(Register)).PhysicalIndex())
		}
		signed, unsigned, sum := number(0), number(1), number(2)
		if max(signed, unsigned, sum) > 15 {
			return fmt.Errorf("%s needs more than 16 registers", f.Name)
		}
		// This is VEX.256.66.0F38.W0 50 /r. The prefix holds its bits of the registers inverted.
		prefix := 0x05_42_c4 | (^sum&8)<<12 | (^signed&8)<<10 | (^unsigned&15)<<19
		nodes = append(nodes,
			ir.NewComment(fmt.Sprintf("VPDPBUSD Y%d, Y%d, Y%d", signed, unsigned, sum)),
			&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0x50<<24 | prefix)}},
			&ir.Instruction{Opcode: "BYTE", Operands: []Op{U8(0xc0 | sum&7<<3 | signed&7)}})
	}
	f.Nodes = nodes
	return nil
}
