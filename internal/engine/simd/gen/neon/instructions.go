package main

import "fmt"

// Go's assembler lacks these, so they are written as words. Each word's comment
// is the instruction in Arm's syntax, which a test gives to another assembler.
var (
	fadd  = binary(0x4e20d400, "fadd v%d.4s, v%d.4s, v%d.4s")
	faddp = binary(0x6e20d400, "faddp v%d.4s, v%d.4s, v%d.4s")
	fsub  = binary(0x4ea0d400, "fsub v%d.4s, v%d.4s, v%d.4s")
	fmul  = binary(0x6e20dc00, "fmul v%d.4s, v%d.4s, v%d.4s")
	fmax  = binary(0x4e20f400, "fmax v%d.4s, v%d.4s, v%d.4s")
	fmin  = binary(0x4ea0f400, "fmin v%d.4s, v%d.4s, v%d.4s")
	fcmge = binary(0x6e20e400, "fcmge v%d.4s, v%d.4s, v%d.4s")
	fcmgt = binary(0x6ea0e400, "fcmgt v%d.4s, v%d.4s, v%d.4s")
	cmhs  = binary(0x6e203c00, "cmhs v%d.16b, v%d.16b, v%d.16b")
	bic   = binary(0x4e601c00, "bic v%d.16b, v%d.16b, v%d.16b")

	smull  = binary(0x0e20c000, "smull v%d.8h, v%d.8b, v%d.8b")
	smull2 = binary(0x4e20c000, "smull2 v%d.8h, v%d.16b, v%d.16b")
	smlal  = binary(0x0e208000, "smlal v%d.8h, v%d.8b, v%d.8b")
	smlal2 = binary(0x4e208000, "smlal2 v%d.8h, v%d.16b, v%d.16b")

	saddlpBytes  = unary(0x4e202800, "saddlp v%d.8h, v%d.16b")
	sadalpHalves = unary(0x4e606800, "sadalp v%d.4s, v%d.8h")
	uadalpBytes  = unary(0x6e206800, "uadalp v%d.8h, v%d.16b")
	uaddlpHalves = unary(0x6e602800, "uaddlp v%d.4s, v%d.8h")

	scvtf  = unary(0x4e21d800, "scvtf v%d.4s, v%d.4s")
	fcvtzu = unary(0x6ea1b800, "fcvtzu v%d.4s, v%d.4s")
	fmaxv  = unary(0x6e30f800, "fmaxv s%d, v%d.4s")
	fminv  = unary(0x6eb0f800, "fminv s%d, v%d.4s")

	fmulLane = byLane(0x4f809000, "fmul v%d.4s, v%d.4s, v%d.s[%d]")
	fmlaLane = byLane(0x4f801000, "fmla v%d.4s, v%d.4s, v%d.s[%d]")
	sdotLane = byLane(0x4f80e000, "sdot v%d.4s, v%d.16b, v%d.4b[%d]")
)

// Go's assembler has these.
var (
	and        = native("VAND", "B16")
	eor        = native("VEOR", "B16")
	orr        = native("VORR", "B16")
	bit        = native("VBIT", "B16") // d takes n's bits where m's are set
	fmla       = native("VFMLA", "S4")
	fmls       = native("VFMLS", "S4")
	addpBytes  = native("VADDP", "B16")
	addpWords  = native("VADDP", "S4")
	uzp1Bytes  = native("VUZP1", "B16")
	uzp1Halves = native("VUZP1", "H8")
)

func cnt(d, n vector) { emit("VCNT %v.B16, %v.B16", n, d) }

func word(bits int, text string) { emit("WORD $0x%08x // %s", bits, text) }

func unary(bits int, format string) func(d, n vector) {
	return func(d, n vector) { word(bits|int(n<<5|d), fmt.Sprintf(format, d, n)) }
}

func binary(bits int, format string) func(d, n, m vector) {
	return func(d, n, m vector) { word(bits|int(m<<16|n<<5|d), fmt.Sprintf(format, d, n, m)) }
}

// byLane is for an instruction that takes one of m's four lanes.
func byLane(bits int, format string) func(d, n, m vector, lane int) {
	return func(d, n, m vector, lane int) {
		word(bits|lane&1<<21|lane>>1<<11|int(m<<16|n<<5|d), fmt.Sprintf(format, d, n, m, lane))
	}
}

func native(mnemonic, lanes string) func(d, n, m vector) {
	return func(d, n, m vector) { emit("%s %v.%s, %v.%[3]s, %[5]v.%[3]s", mnemonic, m, lanes, n, d) }
}
