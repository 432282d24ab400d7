package jsonio

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

func TestDecodedSizeBoundsWhatTheSmallestValuesTake(t *testing.T) {
	type event struct{ Channel, Time *float64 }
	type lists struct {
		Numbers []float64
		Texts   []string
		Events  []event
	}
	for field, item := range map[string]string{"Numbers": `0`, "Texts": `""`, "Events": `{"Channel":0,"Time":0}`} {
		text := []byte(`{"` + field + `":[` + strings.Repeat(item+",", 200_000) + item + `]}`)
		var (
			before, after runtime.MemStats
			decoded       lists
		)
		runtime.GC()
		runtime.ReadMemStats(&before)
		if err := Unmarshal(text, &decoded); err != nil {
			t.Fatal(err)
		}
		runtime.GC()
		runtime.ReadMemStats(&after)
		if took := int64(after.HeapAlloc) - int64(before.HeapAlloc); took > DecodedSize(text) {
			t.Errorf("%s took %d bytes, and the bound is %d", field, took, DecodedSize(text))
		}
		runtime.KeepAlive(decoded)
	}
}

func TestALineIsRefusedBeforeItIsDecodedAndGivesItsMemoryBack(t *testing.T) {
	line := func(values int) string { return "[" + strings.Repeat("0,", values-1) + "0]" }
	for _, end := range []string{"", "\n[0]"} {
		account := ram.NewAccount(8 << 20)
		ctx := ram.NewContext(t.Context(), account.NewHold())
		input := strings.Repeat(line(100_000)+"\n", 5) + line(400_000) + end
		var lengths []int
		err := Lines(ReserveLines(ctx, strings.NewReader(input)), func(values []int) error {
			lengths = append(lengths, len(values))
			return nil
		})
		if fault.KindOf(err) != fault.TooLarge || !slices.Equal(lengths, slices.Repeat([]int{100_000}, 5)) ||
			account.Held() != 0 {
			t.Errorf("%v, after lines of %v, with %d bytes held", err, lengths, account.Held())
		}
	}
}
