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

func (c *upsert) encode(w *record.Writer) { writeBatch(w, kindUpsertCodes, c.name, c.batch) }

func decodeUpsert(r *record.Reader) (change, error) {
	name, batch, err := readBatch(r)
	return &upsert{name: name, batch: batch}, err
}

func (c *replacement) encode(w *record.Writer) { writeBatch(w, kindReplaceCodes, c.name, c.batch) }

func decodeReplacement(r *record.Reader) (change, error) {
	name, batch, err := readBatch(r)
	return &replacement{name: name, batch: batch}, err
}

func (c *codeDeletion) encode(w *record.Writer) {
	kindDeleteCodes.write(w)
	w.Text(c.name)
	writeIDs(w, c.ids)
}

func decodeCodeDeletion(r *record.Reader) (change, error) {
	return &codeDeletion{name: r.Text(), ids: readIDs(r)}, nil
}

// savedBytes returns about how much saveCodes writes.
func savedBytes(codes *bank.Snapshot) int64 {
	const lengths = 3 // of the id, the output and the metadata
	words := pattern.Words(codes.Shape().Length)
	if codes.Shape().Kind == pattern.Analogue {
		words = codes.Shape().Length
	}
	return int64(codes.Len())*int64(8*words+lengths) + codes.TextBytes()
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
			writeBatchHeader(w, kindUpsertCodes, name, codes.Shape(), min(perBatch, codes.Len()-written))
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
		for _, value := range code.Values {
			w.Float(value)
		}
	}
	w.Bytes(code.Output)
	w.Bytes(code.Metadata)
}

func readBatch(r *record.Reader) (name string, batch *bank.Batch, err error) {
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
		r.Words(code.Bits)
		for t := range code.Values {
			code.Values[t] = r.Float()
		}
		code.Output, code.Metadata = r.View(), r.View()
		err = batch.Add(code)
	}
	return name, batch, err
}
