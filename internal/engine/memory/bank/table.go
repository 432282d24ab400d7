package bank

import (
	"slices"
	"unsafe"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// texts is a list of byte strings in two allocations that hold no pointers.
// Empty items at its end take no space.
type texts struct {
	data []byte
	ends []uint32
}

func newTexts(items, bytes int) texts {
	if bytes == 0 {
		return texts{}
	}
	return texts{data: make([]byte, 0, bytes), ends: make([]uint32, 0, items)}
}

// put sets item i, which comes after all that have been set.
func put[Text string | []byte](c *texts, i int, item Text) {
	if len(item) == 0 {
		return
	}
	for len(c.ends) < i {
		c.ends = append(c.ends, uint32(len(c.data)))
	}
	c.data = append(c.data, item...)
	c.ends = append(c.ends, uint32(len(c.data)))
}

// at returns item i, or nil if it is empty.
func (c *texts) at(i int) []byte {
	if i >= len(c.ends) {
		return nil
	}
	start := uint32(0)
	end := c.ends[i]
	if i > 0 {
		start = c.ends[i-1]
	}
	if start == end {
		return nil
	}
	return c.data[start:end:end]
}

// text returns item i without copying it: the bytes never change.
func (c *texts) text(i int) string {
	item := c.at(i)
	return unsafe.String(unsafe.SliceData(item), len(item))
}

func (c *texts) trim() { c.data, c.ends = trim(c.data), trim(c.ends) }

// trim gives back a slice's spare capacity, if there is much of it.
func trim[T any](s []T) []T {
	if cap(s)-len(s) <= len(s)/16 {
		return s
	}
	return slices.Clone(s)
}

// table holds codes field by field.
type table struct {
	shape                  pattern.Shape
	count                  int
	ids, outputs, metadata texts
	rows                   []uint64  // binary patterns, end to end
	values                 valueRows // analogue patterns
}

// newTable returns an empty table with room for so much, and for so many patterns.
func newTable(shape pattern.Shape, room extent, patterns int) table {
	t := table{
		shape:    shape,
		ids:      newTexts(room.codes, room.idBytes),
		outputs:  newTexts(room.codes, room.outputBytes),
		metadata: newTexts(room.codes, room.metadataBytes),
	}
	if shape.Kind == pattern.Analogue {
		t.values = newValueRows(shape.Length, room)
	} else {
		t.rows = make([]uint64, 0, patterns*pattern.Words(shape.Length))
	}
	return t
}

func (t *table) append(c *Code) {
	put(&t.ids, t.count, c.ID)
	put(&t.outputs, t.count, c.Output)
	put(&t.metadata, t.count, c.Metadata)
	if t.shape.Kind == pattern.Analogue {
		t.values.append(c.Values)
	} else {
		t.rows = append(t.rows, c.Bits...)
	}
	t.count++
}

// read sets c to code i. It leaves c.Bits alone if the table has no rows.
// The buffer is as for valueRows.at.
func (t *table) read(c *Code, i int, buffer *[]float64) {
	c.ID = t.ids.text(i)
	c.Output = t.outputs.at(i)
	c.Metadata = t.metadata.at(i)
	if t.shape.Kind == pattern.Analogue {
		c.Values = t.values.at(i, buffer)
	} else if t.rows != nil {
		c.Bits = flat.Row(t.rows, pattern.Words(t.shape.Length), i)
	}
}

func (t *table) extent() extent {
	return extent{t.count, t.values.wideCodes(), len(t.ids.data), len(t.outputs.data), len(t.metadata.data)}
}

// extentOf is that of code i alone.
func (t *table) extentOf(i int) extent {
	return extent{1, flat.Bit(t.values.isWide(i)), len(t.ids.at(i)), len(t.outputs.at(i)), len(t.metadata.at(i))}
}

// extent is the size of some codes.
type extent struct {
	codes                               int
	wideCodes                           int // the analogue codes that need 64 bits a value
	idBytes, outputBytes, metadataBytes int
}

func (t extent) plus(u extent) extent {
	t.codes += u.codes
	t.wideCodes += u.wideCodes
	t.idBytes += u.idBytes
	t.outputBytes += u.outputBytes
	t.metadataBytes += u.metadataBytes
	return t
}

func (t extent) minus(u extent) extent {
	return t.plus(extent{-u.codes, -u.wideCodes, -u.idBytes, -u.outputBytes, -u.metadataBytes})
}

// share returns the largest of n even shares.
func (t extent) share(n int) extent {
	return extent{
		codes:         flat.CeilDiv(t.codes, n),
		wideCodes:     flat.CeilDiv(t.wideCodes, n),
		idBytes:       flat.CeilDiv(t.idBytes, n),
		outputBytes:   flat.CeilDiv(t.outputBytes, n),
		metadataBytes: flat.CeilDiv(t.metadataBytes, n),
	}
}

// weight is the size in bytes of the codes as they were given.
func (t extent) weight(shape pattern.Shape) int64 { return t.patternBytes(shape) + t.textBytes() }

func (t extent) patternBytes(shape pattern.Shape) int64 {
	return int64(t.codes+t.wideCodes) * int64(patternBytes(shape))
}

func (t extent) textBytes() int64 { return int64(t.idBytes + t.outputBytes + t.metadataBytes) }

// patternBytes is the size of one pattern, or half that of a wide one.
func patternBytes(shape pattern.Shape) int {
	if shape.Kind == pattern.Analogue {
		return 4 * shape.Length
	}
	return 8 * pattern.Words(shape.Length)
}
