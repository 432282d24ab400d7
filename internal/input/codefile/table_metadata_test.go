package codefile

import (
	"bytes"
	"encoding/csv"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/property"
)

// A code's generated id depends on these bytes, so a table and JSON must give the same.
func TestATablesMetadataIsNormal(t *testing.T) {
	// The last two sort one way in UTF-8, and the other in UTF-16.
	text := rapid.StringMatching(`x[ab"\\<&/\x01\x7fé\x{2028}\x{ff5e}\x{1f600}]{0,3}y`)
	property.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(text, 1, 6, rapid.ID).Draw(t, "names")
		cells := rapid.SliceOfN(text, len(names), len(names)).Draw(t, "cells")
		var file bytes.Buffer
		records := [][]string{append([]string{"hex"}, names...), append([]string{"f0"}, cells...)}
		err := csv.NewWriter(&file).WriteAll(records)
		if err != nil {
			t.Fatal(err)
		}
		object := map[string]string{}
		for i, name := range names {
			object[name] = cells[i]
		}
		want, err := json.Marshal(object)
		if err == nil {
			want, err = NormalMetadata(want)
		}
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		err = ReadTable(&file, "", Codes(pattern.Shape{Kind: pattern.Binary, Length: 8}, func(code bank.Code) error {
			got = bytes.Clone(code.Metadata)
			return nil
		}))
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %s and %v, want %s", got, err, want)
		}
	})
}
