package samplefile

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// BenchmarkRead reads five seconds of a phone's six sensors.
func BenchmarkRead(b *testing.B) {
	const rows, channels = 250, 6
	values := make([]float64, rows*channels)
	for i := range values {
		values[i] = math.Round(1e3*math.Sin(float64(i))) / 100
	}
	document, _ := Marshal(b.Context(), values, channels)
	table := strings.ReplaceAll(strings.Trim(strings.TrimPrefix(string(document), `{"samples":`), "[]}"), "],[", "\n")
	for name, data := range map[string][]byte{
		"JSON":  document,
		"table": []byte(table),
		"array": []byte(arrayOf(fmt.Sprint(rows, ",", channels), false, values...)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(b.Context(), data, Shape{Channels: channels}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
