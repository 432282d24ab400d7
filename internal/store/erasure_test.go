package store

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/pgtest"
)

// onDisk reports whether a text is in a SQLite store's files, or in those of a PostgreSQL store's table.
func onDisk(t *testing.T, location, text string) bool {
	if !strings.HasPrefix(location, "postgres") {
		file, err := os.ReadFile(location)
		succeed(t, err)
		writeAhead, _ := os.ReadFile(location + "-wal") // which may not exist
		return bytes.Contains(append(file, writeAhead...), []byte(text))
	}
	succeed(t, pgtest.Exec(location, `CHECKPOINT`))
	err := pgtest.Exec(location, `SELECT 1/(count(*) = 0)::int
		FROM pg_class, unnest(ARRAY[oid, reltoastrelid]) AS part
		WHERE oid = 'engram_rows'::regclass
		AND position('`+text+`'::bytea IN pg_read_binary_file(pg_relation_filepath(part))) > 0`)
	return err != nil
}

// putSecret stores a code whose metadata repeats a text so many times.
func putSecret(t *testing.T, s *Store, network, secret string, times int) {
	id := secret
	if network == "patched" {
		id = "id" // which outlives the secret
	}
	makeNetwork(t, s, network, shape256)
	batch := bank.NewBatch(shape256)
	metadata := fmt.Appendf(nil, `{"k":%q}`, strings.Repeat(secret, times))
	succeed(t, batch.Add(bank.Code{ID: id, Bits: pattern.NewBits(256), Metadata: metadata}))
	_, err := s.UpsertCodes(t.Context(), network, batch)
	succeed(t, err)
}

func TestWhatIsDeletedLeavesTheDisk(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		s := openWith(t, Config{Location: location, ErasureInterval: time.Millisecond})
		random := rand.New(rand.NewPCG(1, 2))
		putCodes(t, s, 0, 20_000, 1) // so that no compaction is due to garbage
		for how, remove := range map[string]func(secret string) error{
			"code": func(secret string) error {
				_, err := s.DeleteCodes(t.Context(), "code", []string{secret})
				return err
			},
			"patched": func(string) error {
				_, _, err := s.ChangeMetadata(t.Context(), "patched", "id", func([]byte) ([]byte, error) { return nil, nil })
				return err
			},
			"network": func(string) error { return s.DeleteNetwork(t.Context(), "network") },
			"replaced": func(string) error {
				_, err := s.ReplaceCodes(t.Context(), "replaced", bank.NewBatch(shape256))
				return err
			},
		} {
			secret := "secret-of-" + how
			for i := range 20 {
				putSecret(t, s, "kept", fmt.Sprint("kept", how, i), 1+random.IntN(100))
				putSecret(t, s, how, secret, 1+random.IntN(1<<random.IntN(11)))
			}
			if !onDisk(t, location, secret) {
				t.Fatalf("%s was never on the disk", secret)
			}
			succeed(t, remove(secret))
			eventually(t, secret+" is gone", func() bool { return !onDisk(t, location, secret) })
		}
		want := contentsOf(t, s)
		wantContents(t, restart(t, s), want)
	})
}

func TestErasingSurvivesARestartAndThenRests(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		s := openAt(t, location)
		putSecret(t, s, "first", "first-secret", 1)
		putSecret(t, s, "second", "second-secret", 1)
		succeed(t, s.DeleteNetwork(t.Context(), "first"))
		s = restart(t, s)
		eventually(t, "the secret is gone", func() bool { return !onDisk(t, location, "first-secret") })

		succeed(t, s.DeleteNetwork(t.Context(), "second"))
		s = restart(t, s)
		head := headOf(t, s)
		succeed(t, s.Close())
		if !s.upkeep.erasure.pending(head) || s.upkeep.erasure.due(head) {
			t.Error("the second deletion does not wait its turn")
		}
		head.DraftSeen -= int64(defaultErasureInterval.Seconds())
		if !s.upkeep.erasure.due(head) {
			t.Error("the second deletion is never erased")
		}
	})
}

func TestADeletedRecordingLeavesTheDisk(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		s := openWith(t, Config{Location: location, ErasureInterval: time.Millisecond})
		putRecogniser(t, s, "r", RecogniserSettings{})
		private := sampleClip(t, "lights-1")
		const secret = "recorded-secret"
		copy(private.Data[len(private.Data)/2:], secret)
		examples := teach(t, s, "r", "lights", private, sampleClip(t, "lights-2"))
		if !onDisk(t, location, secret) {
			t.Fatal("the recording was never on the disk")
		}
		succeed(t, s.DeleteExample(t.Context(), "r", "lights", examples[0].ID))
		eventually(t, "the recording is gone", func() bool { return !onDisk(t, location, secret) })
	})
}

func TestErasingOutlastsAnOlderTransaction(t *testing.T) {
	location := newDatabase(t)
	s := openWith(t, Config{Location: location, ErasureInterval: time.Millisecond})
	putSecret(t, s, "gone", "a-secret", 1)
	older, err := pgx.Connect(t.Context(), location)
	succeed(t, err)
	_, err = older.Exec(t.Context(), `BEGIN; SELECT txid_current()`)
	succeed(t, err)
	before := headOf(t, s).Snapshot
	succeed(t, s.DeleteNetwork(t.Context(), "gone"))
	eventually(t, "the log is compacted", func() bool { return headOf(t, s).Snapshot != before })
	time.Sleep(1500 * time.Millisecond) // for the first scrub
	if !onDisk(t, location, "a-secret") {
		t.Fatal("the older transaction has not kept the rows")
	}
	succeed(t, older.Close(t.Context()))
	eventually(t, "the secret is gone", func() bool { return !onDisk(t, location, "a-secret") })
}
