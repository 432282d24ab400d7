package codefile

import (
	"math"
	"slices"
	"strconv"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

// Target says what the rows of a table or an array become: [Codes] or [Probes].
type Target struct {
	// FirstID is added to each id that is only a row's number.
	FirstID int
	// Numbered is set once there has been such an id.
	Numbered bool

	shape         pattern.Shape
	allowsUnknown bool
	taker
}

// taker is given slices that are reused for the next row.
type taker interface {
	takeBits(id string, bits pattern.Bits, metadata []byte) error
	takeSpelling(id string, spelling pattern.Spelling, metadata []byte) error
}

// BufferBytes returns about the memory that reading a table or an array takes,
// however few rows it has.
func (t *Target) BufferBytes() int64 {
	const (
		fixed       = 3 << 19
		perPosition = 96
	)
	return int64(fixed + perPosition*t.shape.Length)
}

func (t *Target) rowID(number int) string {
	t.Numbered = true
	return strconv.Itoa(t.FirstID + number)
}

// Codes makes a code of each row.
func Codes(shape pattern.Shape, sink Sink) *Target {
	return &Target{shape: shape, taker: &intake{shape: shape, sink: sink}}
}

func (in *intake) takeBits(id string, bits pattern.Bits, metadata []byte) error {
	if in.shape.Kind == pattern.Analogue {
		values := pattern.Probe{Signs: bits}.Numbers(in.shape.Length)
		return in.take(bank.Code{ID: id, Values: values, Metadata: metadata})
	}
	return in.take(bank.Code{ID: id, Bits: bits, Metadata: metadata})
}

func (in *intake) takeSpelling(id string, spelling pattern.Spelling, metadata []byte) (err error) {
	code := bank.Code{ID: id, Metadata: metadata}
	if in.shape.Kind == pattern.Analogue && len(spelling.Values) == in.shape.Length {
		code.Values = spelling.Values // which saves a copy of every row of a big file
		return in.take(code)
	}
	code.Bits, code.Values, err = spelling.Code(in.shape)
	if err != nil {
		return err
	}
	return in.take(code)
}

// Probes makes a probe of each row, and passes it to use with the row's id, which may be empty.
func Probes(shape pattern.Shape, use func(name string, probe pattern.Probe) error) *Target {
	return &Target{shape: shape, allowsUnknown: true, taker: &probeIntake{shape: shape, use: use}}
}

type probeIntake struct {
	shape pattern.Shape
	use   func(name string, probe pattern.Probe) error

	zeroIsBit   bool // some row of 0s and 1s has been read as bits
	sawNegative bool
}

func (in *probeIntake) takeBits(name string, bits pattern.Bits, _ []byte) error {
	probe := pattern.Probe{Signs: slices.Clone(bits)}
	if in.shape.Kind == pattern.Analogue {
		probe.Values = probe.Numbers(in.shape.Length)
	}
	return in.use(name, probe)
}

func (in *probeIntake) takeSpelling(name string, spelling pattern.Spelling, _ []byte) error {
	if in.shape.Kind == pattern.Binary {
		if err := in.readZeros(spelling.Values); err != nil {
			return err
		}
	}
	probe, err := spelling.Probe(in.shape)
	if err != nil {
		return err
	}
	return in.use(name, probe)
}

// readZeros turns a row of 0s and 1s into bits, as it would be for a code.
// Beside negative numbers 0 means unknown, so a file may not have both.
func (in *probeIntake) readZeros(values []float64) error {
	isBits := !slices.ContainsFunc(values, func(v float64) bool { return v != 0 && v != 1 && !math.IsNaN(v) })
	for t, value := range values {
		in.sawNegative = in.sawNegative || value < 0
		if isBits && value == 0 {
			values[t] = -1
			in.zeroIsBit = true
		}
	}
	if in.zeroIsBit && in.sawNegative {
		return fault.Invalidf("the file has both negative numbers and a row of only 0s and 1s, " +
			"so 0 could mean −1 or unknown: write −1 for the first, and null for the second")
	}
	return nil
}
