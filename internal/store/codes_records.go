package store

import (
	"math"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/store/record"
)

// savedBatchBytes is about the size of the upserts that a network is saved as,
// and so of the extra RAM that loading it takes.
const savedBatchBytes = 16 << 20

// Binary codes are logged as they were in format 1, and analogue ones with their width.
var (
	upsertKinds      = map[pattern.Kind]kind{pattern.Binary: kindUpsertCodes, pattern.Analogue: kindUpsertValues}
	replacementKinds = map[pattern.Kind]kind{pattern.Binary: kindReplaceCodes, pattern.Analogue: kindReplaceValues}
)

func (c *upsert) encode(w *record.Writer) {
	writeBatch(w, upsertKinds[c.batch.Shape().Kind], c.name, c.batch)
}

func decodeUpsert(read valuesReader) decoder {
	return func(r *record.Reader) (change, error) {
		name, batch, err := readBatch(r, read)
		return &upsert{name: name, batch: batch}, err
	}
}

func (c *replacement) encode(w *record.Writer) {
	writeBatch(w, replacementKinds[c.batch.Shape().Kind], c.name, c.batch)
}

func decodeReplacement(read valuesReader) decoder {
	return func(r *record.Reader) (change, error) {
		name, batch, err := readBatch(r, read)
		return &replacement{name: name, batch: batch}, err
	}
}

func (c *codeDeletion) encode(w *record.Writer) {
	kindDeleteCodes.write(w)
	w.Text(c.name)
	w.Texts(c.ids)
}

func decodeCodeDeletion(r *record.Reader) (change, error) {
	return &codeDeletion{name: r.Text(), ids: r.Texts()}, nil
}

// savedBytes returns about how much saveCodes writes.
func savedBytes(codes *bank.Snapshot) int64 {
	const lengths = 3 // of the id, the output and the metadata
	return int64(codes.Len())*lengths + codes.PatternBytes() + codes.TextBytes()
}

// saveCodes writes codes as a series of upserts.
func saveCodes(w *record.Writer, name string, codes *bank.Snapshot) {
	batches := 1 + int(savedBytes(codes)/savedBatchBytes)
	perBatch := 1 + codes.Len()/batches
	written := 0
	for code := range codes.All() {
		if written%perBatch == 0 {
			// Ending the chunk lets a reader apply the batch before it.
			if w.Flush() != nil {
				return
			}
			count := min(perBatch, codes.Len()-written)
			writeBatchHeader(w, upsertKinds[codes.Shape().Kind], name, codes.Shape(), count)
		}
		writeCode(w, codes.Shape(), code)
		written++
	}
}

func writeBatch(w *record.Writer, k kind, name string, batch *bank.Batch) {
	writeBatchHeader(w, k, name, batch.Shape(), batch.Len())
	for code := range batch.All() {
		writeCode(w, batch.Shape(), code)
	}
}

func writeBatchHeader(w *record.Writer, k kind, name string, shape pattern.Shape, count int) {
	k.write(w)
	w.Text(name)
	writeShape(w, shape)
	w.Int(count)
}

func writeCode(w *record.Writer, shape pattern.Shape, code bank.Code) {
	w.Text(code.ID)
	if shape.Kind == pattern.Binary {
		w.Words(code.Bits)
	} else {
		writeValues(w, code.Values)
	}
	w.Bytes(code.Output)
	w.Bytes(code.Metadata)
}

// writeValues writes 1 and then 32 bits a value if that loses nothing, and otherwise 0 and 64.
func writeValues(w *record.Writer, values []float64) {
	if bank.FitFloat32(values) {
		w.Int(1)
		w.Float32s(values)
		return
	}
	w.Int(0)
	for _, value := range values {
		w.Float(value)
	}
}

// valuesReader fills in an analogue code as one kind of record has it.
type valuesReader func(r *record.Reader, dst []float64)

func readValues(r *record.Reader, dst []float64) {
	if r.Int(1) == 1 {
		r.Float32s(dst)
	} else {
		readWideValues(r, dst)
	}
}

func readWideValues(r *record.Reader, dst []float64) {
	for t := range dst {
		dst[t] = r.Float()
	}
}

func readBatch(r *record.Reader, read valuesReader) (name string, batch *bank.Batch, err error) {
	name = r.Text()
	shape, err := readShape(r)
	if err != nil {
		return "", nil, err
	}
	var code bank.Code // reused, since Add copies
	if shape.Kind == pattern.Binary {
		code.Bits = pattern.NewBits(shape.Length)
	} else {
		code.Values = make([]float64, shape.Length)
	}
	batch = bank.NewBatch(shape)
	for count := r.Int(math.MaxInt32); count > 0 && r.Err() == nil && err == nil; count-- {
		code.ID = r.Text()
		if shape.Kind == pattern.Binary {
			r.Words(code.Bits)
		} else {
			read(r, code.Values)
		}
		code.Output = r.View()
		code.Metadata = r.View()
		err = batch.Add(code)
	}
	return name, batch, err
}
