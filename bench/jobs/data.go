package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
)

const (
	network   = "/v1/networks/bench"
	hashBytes = 32
	width     = 384 // of an embedding
)

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// newHashes returns hashes that are not fair coins, so that the verdict has a
// kind to learn: each is a mix of two of a thousand parents, with an eighth of
// its bits flipped. One in five is instead a near copy of an earlier one.
func newHashes(random *rand.Rand, count int) [][]byte {
	const parents = 1_000
	draw := func() []byte { return flipped(random, make([]byte, hashBytes), 1) }
	hashes := make([][]byte, parents, parents+count)
	for i := range hashes {
		hashes[i] = flipped(random, make([]byte, hashBytes), 1+i%2)
	}
	for i := range count {
		if i%5 == 4 {
			hashes = append(hashes, flipped(random, hashes[parents+random.IntN(i)], 4))
			continue
		}
		first, second, mix := hashes[random.IntN(parents)], hashes[random.IntN(parents)], draw()
		for b, choice := range mix {
			mix[b] = first[b]&choice | second[b]&^choice
		}
		hashes = append(hashes, flipped(random, mix, 3))
	}
	return hashes[parents:]
}

// flipped returns a copy of a hash, in which each bit is flipped with a chance of 2^−halvings.
func flipped(random *rand.Rand, hash []byte, halvings int) []byte {
	copied := make([]byte, 0, len(hash))
	for word := range slices.Chunk(hash, 8) {
		flips := uint64(math.MaxUint64)
		for range halvings {
			flips &= random.Uint64()
		}
		copied = binary.BigEndian.AppendUint64(copied, binary.BigEndian.Uint64(word)^flips)
	}
	return copied
}

// newEmbeddings returns little-endian floats that lie round a hundred topics.
// One in five is instead a near copy of an earlier one.
func newEmbeddings(random *rand.Rand, count int) [][]byte {
	const topics = 100
	embeddings := make([][]byte, topics, topics+count)
	for i := range embeddings {
		embeddings[i] = jittered(random, make([]byte, 4*width), 1)
	}
	for i := range count {
		if i%5 == 4 {
			embeddings = append(embeddings, jittered(random, embeddings[topics+random.IntN(i)], 0.3))
		} else {
			embeddings = append(embeddings, jittered(random, embeddings[random.IntN(topics)], 1.5))
		}
	}
	return embeddings[topics:]
}

// jittered returns a copy of an embedding with even noise up to some size.
func jittered(random *rand.Rand, embedding []byte, size float32) []byte {
	copied := make([]byte, 0, len(embedding))
	for value := range slices.Chunk(embedding, 4) {
		noisy := float32Of(value) + size*(2*random.Float32()-1)
		copied = binary.LittleEndian.AppendUint32(copied, math.Float32bits(noisy))
	}
	return copied
}

func float32Of(value []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(value)) }

// npy returns some rows as numpy.save writes them.
func npy(kind string, columns int, rows [][]byte) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d)}\n", kind, len(rows), columns)
	start := append([]byte{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, byte(len(header)), 0}, header...)
	return slices.Concat(append([][]byte{start}, rows...)...)
}

// lines returns a header, and then what write appends for each row.
func lines(header string, count int, write func(dst []byte, row int) []byte) []byte {
	file := []byte(header)
	for row := range count {
		file = append(write(file, row), '\n')
	}
	return file
}

// upload replaces the network's codes by those of a file.
func upload(contentType string, file []byte) request {
	header := http.Header{"Content-Type": {contentType}}
	return request{method: http.MethodPut, path: network + "/codes", header: header, body: file}
}

// gzipped returns an upload with its body compressed.
func (s *session) gzipped(r request) request {
	var body bytes.Buffer
	writer, err := gzip.NewWriterLevel(&body, gzip.BestSpeed)
	s.check(err)
	_, err = writer.Write(r.body)
	s.check(err)
	s.check(writer.Close())
	r.body = body.Bytes()
	r.header = r.header.Clone()
	r.header.Set("Content-Encoding", "gzip")
	return r
}
