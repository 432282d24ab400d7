package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/store/journal"
	"github.com/engram/engram/internal/store/record"
)

// The fixture of a format is a SQLite file, a backup of it and a list of what
// they hold. Once the format is released these files never change.
var writeFixture = flag.Bool("write-fixture", false, "write testdata's files for the current format")

func fixturePath(format int, extension string) string {
	return fmt.Sprintf("testdata/v%d.%s", format, extension)
}

func readFixture(t failer, format int, extension string) []byte {
	data, err := os.ReadFile(fixturePath(format, extension))
	succeed(t, err)
	return data
}

func copyOfFixture(t *testing.T, format int) string {
	file := newFile(t)
	succeed(t, os.WriteFile(file, readFixture(t, format, "db"), 0o600))
	return file
}

// inventory lists all that users gave a store, and checks that it can be used.
func inventory(t *testing.T, s *Store) string {
	var list strings.Builder
	for _, n := range networks.list(s.state.Load()) {
		fmt.Fprintf(&list, "network %q %d %s%s %s\n", n.Name, n.Shape.Length, n.Shape.Kind, string(n.Shape.Measure), n.defaultsJSON)
		for code := range n.Codes.All() {
			fmt.Fprintf(&list, "  code %q %016x %v output=%s metadata=%s\n",
				code.ID, []uint64(code.Bits), code.Values, code.Output, code.Metadata)
		}
	}
	for _, r := range recognisers.list(s.state.Load()) {
		fmt.Fprintf(&list, "recogniser %q %d %v", r.Name, r.Settings.Channels, r.Settings.Resolution)
		if r.Settings.Samples() {
			fmt.Fprintf(&list, " rate=%v columns=%q", r.Settings.Rate, r.Columns)
		}
		if r.Rules.Threshold != nil {
			fmt.Fprint(&list, " threshold=", *r.Rules.Threshold)
		}
		fmt.Fprintln(&list)
		listRules(&list, r.Rules)
		for _, e := range r.Examples {
			fmt.Fprintf(&list, "  example %s %q %v %x\n", e.ID, e.Word, e.Clip.Raw, sha256.Sum256(e.Clip.Data))
		}
		vocabulary, err := r.Vocabulary()
		succeed(t, err)
		if vocabulary.Len() != len(r.Examples) {
			t.Errorf("recogniser %q hears %d of its %d examples", r.Name, vocabulary.Len(), len(r.Examples))
		}
	}
	return list.String()
}

func listRules(list io.Writer, rules recogniser.Rules) {
	for _, name := range rules.Phrases.Names() {
		fmt.Fprintf(list, "  phrase %q", name)
		for _, step := range rules.Phrases[name] {
			fmt.Fprintf(list, " %q{%d,%d}", step.Words, step.Min, step.Max)
		}
		fmt.Fprintln(list)
	}
	if len(rules.Wake.Words) > 0 {
		fmt.Fprintf(list, "  wake %q %v\n", rules.Wake.Words, rules.Wake.Seconds)
	}
	for _, word := range slices.Sorted(maps.Keys(rules.Words)) {
		own := rules.Words[word]
		fmt.Fprintf(list, "  word %q metadata=%s", word, own.Metadata)
		if own.Threshold != nil {
			fmt.Fprint(list, " threshold=", *own.Threshold)
		}
		fmt.Fprintln(list)
	}
}

func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	if *writeFixture {
		makeFixture(t)
	}
	for format := 1; format <= journal.Format; format++ {
		restored := newFile(t)
		succeed(t, Restore(t.Context(), restored, bytes.NewReader(readFixture(t, format, "backup"))))
		for _, file := range []string{copyOfFixture(t, format), restored} {
			s := openAt(t, file)
			if got, want := inventory(t, s), string(readFixture(t, format, "txt")); got != want {
				t.Errorf("format %d holds\n%swant\n%s", format, got, want)
			}
			putCodes(t, s, 0, 1, 1)
		}
	}
}

func TestFixturesHaveSnapshotsAndEveryKindOfRecord(t *testing.T) {
	missing := maps.Clone(decoders)
	for format := 1; format <= journal.Format; format++ {
		strikeOffKinds(t, format, missing)
	}
	if len(missing) > 0 {
		t.Errorf("the fixtures lack the kinds %v: add them to fillFixture, and run with -write-fixture",
			slices.Sorted(maps.Keys(missing)))
	}
}

// strikeOffKinds removes from missing the kinds of record in a fixture's log.
func strikeOffKinds(t *testing.T, format int, missing map[kind]decoder) {
	j, err := journal.Open(t.Context(), copyOfFixture(t, format), defaultTimeout,
		func(_ *journal.Journal, view journal.View) error {
			if view.SnapshotEnd.Row == 0 {
				return errors.New("it has no snapshot")
			}
			r := record.NewReader(view.ReadLog(view.Base).Next)
			for r.More() {
				k := kind(r.Int(127))
				if _, err := decoders[k](r); err != nil {
					return err
				}
				delete(missing, k)
			}
			return r.Err()
		})
	succeed(t, err)
	succeed(t, j.Close())
}

func makeFixture(t *testing.T) {
	s := openAt(t, newFile(t))
	fillFixture(t, s, "in the snapshot")
	putCodes(t, s, 0, 20_000, 1)
	succeed(t, s.DeleteNetwork(t.Context(), "n"))
	eventually(t, "the log is compacted", func() bool {
		return headOf(t, s).Snapshot != 0 && folderBytes(t, s.config.Location) < 200<<10
	})
	fillFixture(t, s, "in the log")

	files := map[string][]byte{"txt": []byte(inventory(t, s)), "backup": backupOf(t, s)}
	succeed(t, s.Close())
	var err error
	files["db"], err = os.ReadFile(s.config.Location)
	succeed(t, errors.Join(err, os.MkdirAll("testdata", 0o755)))
	for extension, data := range files {
		succeed(t, os.WriteFile(fixturePath(journal.Format, extension), data, 0o644))
	}
}

// fillFixture makes every kind of change, to things whose names end in suffix.
func fillFixture(t *testing.T, s *Store, suffix string) {
	ctx := t.Context()
	batchOf := func(shape pattern.Shape, codes ...bank.Code) *bank.Batch {
		batch := bank.NewBatch(shape)
		for _, code := range codes {
			succeed(t, batch.Add(code))
		}
		return batch
	}

	name := "binary " + suffix
	shape := pattern.Shape{Length: 65, Kind: pattern.Binary}
	makeNetwork(t, s, name, shape)
	_, _, err := s.PutNetwork(ctx, name, NetworkSettings{Defaults: &memory.Options{TopK: new(5), MaxDistance: new(7)}})
	succeed(t, err)
	_, err = s.UpsertCodes(ctx, name, batchOf(shape,
		bank.Code{ID: "plain", Bits: pattern.Bits{0x0123456789abcdef, 1 << 63}},
		bank.Code{
			ID:       "déjà vu",
			Bits:     pattern.Bits{1, 0},
			Output:   []byte(`{"values":[0.5,1]}`),
			Metadata: []byte(`{"source":["a",3]}`),
		},
		bank.Code{ID: "deleted", Bits: pattern.Bits{2, 0}}))
	succeed(t, err)
	_, err = s.DeleteCodes(ctx, name, []string{"deleted"})
	succeed(t, err)
	succeed(t, s.noteIndexed(ctx, name))

	makeNetwork(t, s, name+" replaced", shape)
	_, err = s.ReplaceCodes(ctx, name+" replaced", batchOf(shape, bank.Code{ID: "kept", Bits: pattern.Bits{3, 0}}))
	succeed(t, err)
	var recent filter.Filter
	succeed(t, json.Unmarshal([]byte(`{"year":{"gte":2000}}`), &recent))
	_, _, err = s.PutNetwork(ctx, name+" replaced", NetworkSettings{
		Defaults: &memory.Options{MaxShift: new(2), Filter: recent},
	})
	succeed(t, err)

	name = "tanimoto " + suffix
	shape.Measure = pattern.Tanimoto
	_, _, err = s.PutNetwork(ctx, name, NetworkSettings{
		Length: &shape.Length, Measure: &shape.Measure, Defaults: &memory.Options{MinSimilarity: new(0.5)},
	})
	succeed(t, err)
	_, err = s.UpsertCodes(ctx, name, batchOf(shape, bank.Code{ID: "sparse", Bits: pattern.Bits{5, 0}}))
	succeed(t, err)

	name = "analogue " + suffix
	shape = pattern.Shape{Length: 3, Kind: pattern.Analogue}
	makeNetwork(t, s, name, shape)
	for _, id := range []string{"replaced", "kept"} {
		_, err = s.ReplaceCodes(ctx, name, batchOf(shape, bank.Code{ID: id, Values: []float64{0.1, 0, -1e-7}}))
		succeed(t, err)
	}
	_, err = s.UpsertCodes(ctx, name,
		batchOf(shape, bank.Code{ID: "32 bits", Values: []float64{float64(float32(0.1)), 0, -255}}))
	succeed(t, err)
	makeNetwork(t, s, "deleted", shape)
	succeed(t, s.DeleteNetwork(ctx, "deleted"))

	name = "events " + suffix
	putRecogniser(t, s, name, RecogniserSettings{Channels: new(4), Resolution: new(0.02), Threshold: new(0.25)})
	taught := teach(t, s, name, "tap", eventsClip(0), eventsClip(1), eventsClip(2))
	teach(t, s, name, "", eventsClip(3))
	succeed(t, s.DeleteExample(ctx, name, "tap", taught[1].ID))

	name = "samples " + suffix
	putRecogniser(t, s, name, RecogniserSettings{Rate: new(12.5), Columns: &[]string{"x", "y"}})
	teach(t, s, name, "circle", circleClip())
	putRecogniser(t, s, name, RecogniserSettings{Wake: &recogniser.Wake{Words: []string{"circle"}, Seconds: 2}})

	name = "audio " + suffix
	putRecogniser(t, s, name, RecogniserSettings{})
	teach(t, s, name, "rise", glide(1))
	teach(t, s, name, "fall", glide(-1))
	putRecogniser(t, s, name, RecogniserSettings{
		Phrases: &phrase.Set{
			"falls":  {{Words: []string{"fall"}, Min: 2, Max: 3}},
			"either": {{Words: []string{"rise", "fall"}, Min: 0, Max: 1}, {Words: []string{"fall"}, Min: 1, Max: 1}},
		},
		Wake: &recogniser.Wake{Words: []string{"rise"}, Seconds: 2.5},
	})
	_, err = s.ChangeWord(ctx, name, "rise", func(w *recogniser.WordRules) error {
		w.Threshold = new(0.75)
		return nil
	})
	succeed(t, err)
	_, err = s.ChangeWord(ctx, name, "fall", func(w *recogniser.WordRules) error {
		w.Metadata = []byte(`{"action":"dim"}`)
		return nil
	})
	succeed(t, err)
	putRecogniser(t, s, "deleted", RecogniserSettings{})
	succeed(t, s.DeleteRecogniser(ctx, "deleted"))
}

// glide returns a sawtooth whose pitch rises or falls, between two silences.
func glide(slope int) clip.Clip {
	const rate, silence, sound = 8_000, 800, 3_200
	data := make([]byte, 2*(silence+sound+silence))
	for i, phase := 0, 0; i < sound; i++ {
		phase += 3_000 + slope*i/2
		data[2*(silence+i)+1] = byte(int8(phase>>8) / 4)
	}
	return clip.Clip{Data: data, Raw: &audio.Raw{Encoding: "s16le", Rate: rate, Channels: 1}}
}
