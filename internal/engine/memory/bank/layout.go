package bank

import (
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/population"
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

	// Where a filter passes under one code in so many, each is scored by itself.
	sparseRatio = 64

	// Up to this size a binary segment keeps its rows beside its planes, for
	// the models that read every code.
	maxKeptRowBytes = 1 << 20
)

// layout says in which forms a segment holds its patterns.
type layout struct {
	blockCodes   int
	stripColumns int  // of a block of planes, which fit the cache
	packed       bool // it has blocks of planes or panels, for the kernels
	keepsRows    bool // it has the patterns as they were given
}

// layoutFor packs only enough codes to be worth padding to a column or a panel.
func layoutFor(shape pattern.Shape, codes int) layout {
	codeBytes := scannedBytes(shape)
	cached := min(cachedCodes, cachedBytes/codeBytes)
	if shape.Kind == pattern.Analogue {
		return layout{
			blockCodes: max(1, cached/simd.PanelCodes) * simd.PanelCodes,
			packed:     codes >= simd.PanelCodes/2,
			keepsRows:  true,
		}
	}
	const leastStrip = 4
	packed := codes >= simd.ColumnCodes/2 || codes >= simd.ColumnCodes/16 && shape.Length <= 1024
	return layout{
		blockCodes:   planeCodes,
		stripColumns: max(leastStrip, cached/simd.ColumnCodes),
		packed:       packed,
		keepsRows:    !packed || codes*codeBytes <= maxKeptRowBytes,
	}
}

// scannedBytes is the size of a code in the form that a scan reads.
func scannedBytes(shape pattern.Shape) int {
	if shape.Kind == pattern.Analogue {
		return shape.Length
	}
	return patternBytes(shape)
}

// locate splits a position in a segment into a block and a position in that.
func (l layout) locate(position int) (block, i int) {
	return position / l.blockCodes, position % l.blockCodes
}

// footprint is the memory in bytes that one segment with these codes takes.
func footprint(shape pattern.Shape, t measure) int64 {
	const (
		headerBytes = 512
		offsetBytes = 4
	)
	if t.codes == 0 {
		return 0
	}
	codes := int64(t.codes)
	total := headerBytes + codes*bloomBits/8 + codes/8
	total += offsetBytes*min(codes, shortlistCodes) + population.Bytes(shape, t.codes)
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
		return panelsBytes(shape.Length, codes)
	}
	return planesBytes(shape.Length, codes)
}
