package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram/engram/internal/store/journal"
)

// salvagedCodes salvages a store in which row 1 made the network and each later row added a code.
func salvagedCodes(t *testing.T, damaged string, acknowledged int) int {
	t.Helper()
	file := newFile(t)
	salvaged, err := Salvage(t.Context(), file, damaged)
	succeed(t, err)
	codes := len(contentsOf(t, openAt(t, file))["n"])
	if salvaged.Acknowledged != int64(acknowledged)+1 || max(salvaged.Kept-1, 0) != int64(codes) {
		t.Errorf("%d of %d codes were salvaged, which is reported as %+v", codes, acknowledged, salvaged)
	}
	return codes
}

func TestAStoreIsWholeOrRefusedWhateverBefallsItsWriteAheadLog(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	mishaps := map[string]func(wal string){
		"left behind": func(wal string) { succeed(t, os.Remove(wal)) },
		"emptied":     func(wal string) { succeed(t, os.Truncate(wal, 0)) },
		"cut": func(wal string) {
			rewrite(t, wal, func(b []byte) []byte { return b[:random.IntN(len(b)+1)] })
		},
		"flipped bit": func(wal string) {
			rewrite(t, wal, func(b []byte) []byte {
				if len(b) > 0 { // upkeep may just have emptied it
					b[random.IntN(len(b))] ^= 1
				}
				return b
			})
		},
	}
	s := openAt(t, newFile(t))
	refusals := 0
	for written := 1; written <= 300; written++ { // past two checkpoints
		putCodes(t, s, written, 1, 1)
		if written%60 != 0 {
			continue
		}
		for _, name := range []string{"left behind", "emptied", "cut", "flipped bit"} {
			file := crashed(t, s)
			mishaps[name](file + "-wal")
			before := digests(t, filepath.Dir(file))
			copied, err := Open(t.Context(), Config{Location: file})
			if err == nil {
				wantContents(t, copied, contentsOf(t, s))
				succeed(t, copied.Close())
				continue
			}
			refusals++
			if !errors.Is(err, journal.ErrDamaged) || !strings.Contains(err.Error(), "engram salvage") {
				t.Fatalf("%s after %d writes: %v", name, written, err)
			}
			salvagedCodes(t, file, written)
			after := digests(t, filepath.Dir(file))
			if before["engram.db"] != after["engram.db"] || before["engram.db-wal"] != after["engram.db-wal"] {
				t.Errorf("%s after %d writes: the refused files were changed", name, written)
			}
		}
	}
	if refusals == 0 {
		t.Error("no mishap lost a write")
	}
}

func TestAClosedStoreIsWholeInOneFile(t *testing.T) {
	file := closedStore(t, newFile(t))
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 || countCodes(t, openAt(t, file)) != 3_000 {
		t.Errorf("the store is %v", entries)
	}
}

func TestSalvageKeepsTheWritesBeforeTheDamage(t *testing.T) {
	file := newFile(t)
	s := openAt(t, file)
	for i := range 10 {
		putCodes(t, s, i, 1, 1)
	}
	succeed(t, s.Close())
	rewrite(t, file, func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("0000007"), []byte("0000008")) })
	if codes := salvagedCodes(t, file, 10); codes != 7 {
		t.Errorf("%d codes", codes)
	}
}
