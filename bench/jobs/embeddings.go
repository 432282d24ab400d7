package main

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/testenv/launch"
)

const embeddingSettings = `{"length":384,"kind":"analogue"}`

func asFloat32(embedding []byte) string {
	return `"float32":"` + base64.StdEncoding.EncodeToString(embedding) + `"`
}

func timeEmbeddings(s *session, count int) {
	random := newRandom()
	embeddings := newEmbeddings(random, count)
	timeStorage(s, npy("<f4", width, embeddings))

	probes := make([]string, probeCount)
	for i := range probes {
		probes[i] = "{" + asFloat32(jittered(random, embeddings[i], 0.5)) + "}"
	}
	timeRecallAfterWrites(s, probes, func(i int) string { return asFloat32(jittered(random, embeddings[i], 1.5)) })
	timeTextFormats(s, embeddings[:count/5])
}

// timeStorage leaves a server that has the array.
func timeStorage(s *session, array []byte) {
	s.start("--store", s.path("engram.db"))
	s.send(put(network, embeddingSettings))
	loaded := s.send(upload("application/x-npy", array))
	s.report("Load a `.npy` into SQLite", loaded, "Writing and syncing it", s.syncedWrite("array", array))
	s.report("Restart", s.start("--store", s.path("engram.db")), "Reading the file", s.fileRead("engram.db"))

	written := s.syncedWrite("backup", s.download("A backup", get("/v1/backup")))
	program, err := launch.Build(s.folder)
	s.check(err)
	restore := harness.Pinned(s.ctx, 1, program, "restore", "--store", s.path("restored.db"), s.path("backup"))
	restored := s.time(restore.Run)
	s.report("Restore it", restored, "Writing and syncing it", written)
}

func timeTextFormats(s *session, embeddings [][]byte) {
	documents := lines("", len(embeddings), func(dst []byte, i int) []byte {
		return fmt.Appendf(dst, `{"id":"%d",%s}`, i, asFloat32(embeddings[i]))
	})
	table := lines("", len(embeddings), func(dst []byte, i int) []byte {
		dst = strconv.AppendInt(dst, int64(i), 10)
		for value := range slices.Chunk(embeddings[i], 4) {
			dst = strconv.AppendFloat(append(dst, ','), float64(float32Of(value)), 'g', -1, 32)
		}
		return dst
	})
	s.start()
	s.send(put(network, embeddingSettings))
	array := s.send(upload("application/x-npy", npy("<f4", width, embeddings)))
	asLines := s.send(upload("application/x-ndjson", documents))
	s.report("Load a fifth as `float32`, in memory", asLines, "As `.npy`", array)
	s.report("The same as a table of numbers", s.send(upload("text/csv", table)), "As `.npy`", array)
}
