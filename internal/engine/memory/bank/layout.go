package bank

import (
	"github.com/engram/engram/internal/engine/memory/bitslice"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/quantise"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	// A segment is rewritten whole, so its size bounds a write's longest stall,
	// and the memory that it needs beyond the codes' own.
	maxSegmentCodes  = 1 << 20
	maxSegmentWeight = 48 << 20

	// So many bytes of codes stay in the second-level cache while probes visit them.
	cachedBytes = 512 << 10
	cachedCodes = 8 << 10
	// Memory delivers a plane at full speed once it is two pages long. An odd
	// number of screens spreads a column of the planes over all the cache's sets.
	planeCodes = 65 * simd.ScreenColumns * simd.ColumnCodes

	// Up to this size a binary segment keeps its rows beside its planes, for
	// the models that read every code.
	maxKeptRowBytes = 1 << 20
)

// layout says in which forms a segment holds its patterns.
type layout struct {
	blockCodes int
	packed     bool // it has blocks of planes or panels, for the kernels
	keepsRows  bool // it has the patterns as they were given
}

// layoutFor packs only enough codes to be worth padding to a column or a panel.
func layoutFor(shape pattern.Shape, codes int) layout {
	if shape.Kind == pattern.Analogue {
		cached := min(cachedCodes, cachedBytes/shape.Length)
		return layout{
			blockCodes: max(1, cached/simd.PanelCodes) * simd.PanelCodes,
			packed:     codes >= simd.PanelCodes/2,
			keepsRows:  true,
		}
	}
	packed := codes >= simd.ColumnCodes/2 || codes >= simd.ColumnCodes/16 && shape.Length <= 1024
	return layout{
		blockCodes: planeCodes,
		packed:     packed,
		keepsRows:  !packed || codes*patternBytes(shape) <= maxKeptRowBytes,
	}
}

// locate splits a position in a segment into a block and a position in that.
func (l layout) locate(position int) (block, i int) {
	return position / l.blockCodes, position % l.blockCodes
}

// footprint is the memory in bytes that one segment with these codes takes.
func footprint(shape pattern.Shape, t extent) int64 {
	const (
		headerBytes = 512
		offsetBytes = 4
		hashBytes   = 4
	)
	if t.codes == 0 {
		return 0
	}
	codes := int64(t.codes)
	total := headerBytes + codes*bloomBits/8 + codes/8
	total += hashBytes*codes + offsetBytes*min(codes, shortlistCodes)
	for _, size := range []int{t.idBytes, t.outputBytes, t.metadataBytes} {
		if size > 0 {
			total += int64(size) + codes*offsetBytes
		}
	}
	if t.metadataBytes > 0 {
		total += codes * rememberedFilters / 8
	}
	l := layoutFor(shape, t.codes)
	if l.keepsRows {
		total += t.patternBytes(shape)
	}
	if shape.Kind == pattern.Analogue {
		total += codes * offsetBytes
	}
	if l.packed {
		full, rest := l.locate(t.codes)
		total += int64(full)*packedBytes(shape, l.blockCodes) + packedBytes(shape, rest)
	}
	return total
}

func packedBytes(shape pattern.Shape, codes int) int64 {
	if shape.Kind == pattern.Analogue {
		return quantise.Bytes(shape.Length, codes)
	}
	return bitslice.BlockBytes(shape.Length, codes)
}
