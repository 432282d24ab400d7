package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/bench/internal/codes"
	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// lab is a client that keeps its first error, so that an experiment reads as
// its steps alone. After an error, its calls return zero values.
type lab struct {
	ctx      context.Context
	server   *harness.Server
	networks int
	plots    []plot
	err      error
}

type network struct {
	name, path string
	codes      []string
	length     int
}

// The dynamics that experiments compare, as the inside of a JSON object.
const (
	threeLayer = `"model":"three_layer"`
	hard       = `"model":"hopfield"`
	hollow     = hard + `,"self_connections":false`
	soft       = hard + `,"threshold":"soft"`
	annealed   = hard + `,"threshold":"annealed"`
	hardStart  = annealed + `,"start_gain":30`
	projection = `"model":"projection"`
	dense      = `"model":"dense"`
)

const trials = 1000

func (l *lab) post(path, body string) []byte {
	if l.err != nil {
		return nil
	}
	answer, err := l.server.JSON(l.ctx, http.MethodPost, path, body)
	l.err = err
	return answer
}

func decode[T any](l *lab, text []byte) T {
	value, err := harness.Decode[T](text, l.err)
	l.err = err
	return value
}

// decodeLines returns all lines of a stream but the last, which ends it.
func decodeLines[T any](l *lab, stream []byte) (values []T) {
	lines := bytes.Split(bytes.TrimSpace(stream), []byte("\n"))
	if last := lines[len(lines)-1]; bytes.HasPrefix(last, []byte(`{"type":"error"`)) {
		l.err = fmt.Errorf("the stream failed: %s", last)
	}
	for _, line := range lines[:len(lines)-1] {
		values = append(values, decode[T](l, line))
	}
	return values
}

func (l *lab) store(kind string, hex []string) network {
	l.networks++
	n := network{
		name:   fmt.Sprintf("%d %s of %d bits", len(hex), kind, 4*len(hex[0])),
		codes:  hex,
		length: 4 * len(hex[0]),
	}
	if l.err == nil {
		n.path, l.err = codes.Store(l.ctx, l.server, strconv.Itoa(l.networks), hex)
	}
	return n
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func (l *lab) random(count, length int) network {
	return l.store("random codes", codes.Random(seeded(count), count, length))
}

func (l *lab) codebook(count, length int) network {
	book := decode[map[string][]pattern.Spelling](l,
		l.post("/v1/codebooks", fmt.Sprintf(`{"length":%d,"count":%d}`, length, count)))
	hex := make([]string, count)
	for i, code := range book["codes"] {
		hex[i] = code.Hex
	}
	return l.store("codebook codes", hex)
}

// walsh returns the first rows of Sylvester's matrix, which codebooks avoid.
func (l *lab) walsh(count, length int) network {
	hex := make([]string, count)
	for i := range hex {
		row := pattern.NewBits(length)
		for t := range length {
			if bits.OnesCount(uint(i&t))%2 == 0 {
				row.Set(t)
			}
		}
		hex[i] = pattern.Spell(length, row, nil).Hex
	}
	return l.store("Walsh rows", hex)
}

// levelLine is the part of a simulation's line that the tables show.
type levelLine struct {
	Trials     int                    `json:"trials"`
	Recalled   float64                `json:"recalled"`
	Outcomes   map[memory.Outcome]int `json:"outcomes"`
	Iterations struct {
		Median int `json:"median"`
	} `json:"iterations"`
}

// flips simulates one level of bit flips.
func (l *lab) flips(n network, share float64, trials int, dynamics string) levelLine {
	body := fmt.Sprintf(`{"levels":[%v],"trials":%d,"dynamics":{%s}}`, share, trials, dynamics)
	return append(decodeLines[levelLine](l, l.post(n.path+"/simulations", body)), levelLine{})[0]
}

func shareOf(level levelLine, outcomes ...memory.Outcome) string {
	count := 0
	for _, outcome := range outcomes {
		count += level.Outcomes[outcome]
	}
	return fmt.Sprintf("%.1f%%", 100*float64(count)/float64(level.Trials))
}

type result struct {
	Outcome    memory.Outcome   `json:"outcome"`
	Iterations int              `json:"iterations"`
	State      pattern.Spelling `json:"state"`
}

func (l *lab) recall(n network, probes []pattern.Spelling, dynamics string) []result {
	body := fmt.Sprintf(`{"probes":%s,"dynamics":{%s}}`, encode(l, probes), dynamics)
	return decode[map[string][]result](l, l.post(n.path+"/recall/batch", body))["results"]
}

// iterationLine is the part of a trace's line that the tables show.
type iterationLine struct {
	Iteration     int     `json:"iteration"`
	Flips         int     `json:"flips"`
	Energy        float64 `json:"energy"`
	IOCorrelation float64 `json:"io_correlation"`
	Spectrum      []struct {
		Overlap float64 `json:"overlap"`
	} `json:"spectrum"`
}

func (l *lab) trace(n network, probe pattern.Spelling, dynamics string) []iterationLine {
	body := fmt.Sprintf(`{"probe":%s,"include":["spectrum"],"dynamics":{%s}}`, encode(l, probe), dynamics)
	return decodeLines[iterationLine](l, l.post(n.path+"/recall/trace", body))
}

func encode[T any](l *lab, value T) []byte {
	text, err := json.Marshal(value)
	l.err = cmp.Or(l.err, err)
	return text
}

// values returns a pattern as numbers.
func (l *lab) values(n network, spelling pattern.Spelling) []float64 {
	if spelling.Values != nil {
		return spelling.Values
	}
	_, values, err := spelling.Code(pattern.Shape{Length: n.length, Kind: pattern.Analogue})
	l.err = cmp.Or(l.err, err)
	if err != nil {
		return make([]float64, n.length)
	}
	return values
}
