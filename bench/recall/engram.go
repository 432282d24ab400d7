package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/engram/engram/bench/internal/harness"
)

const network = "/v1/networks/bench"

// engram is a server that holds a dataset's codes.
type engram struct {
	*harness.Server
	*dataset
}

// startEngram runs the build at a path, or if that is empty this one.
func startEngram(ctx context.Context, d *dataset, build string) (e engram, err error) {
	var server *harness.Server
	if build == "" {
		server, err = harness.Start(ctx, *cores)
	} else {
		server, err = harness.StartBuild(ctx, build, *cores)
	}
	if err != nil {
		return e, err
	}
	e = engram{server, d}
	if err := cmp.Or(e.load(ctx), e.warm(ctx)); err != nil {
		server.Stop()
		return engram{}, err
	}
	return e, nil
}

func (e engram) load(ctx context.Context) error {
	kind, contentType := "binary", "text/csv"
	if e.analogue() {
		kind, contentType = "analogue", "application/x-ndjson"
	}
	settings := fmt.Sprintf(`{"length":%d,"kind":%q}`, e.length, kind)
	if e.codes == fingerprints {
		settings = fmt.Sprintf(`{"length":%d,"measure":"tanimoto"}`, e.length)
	}
	if _, err := e.JSON(ctx, http.MethodPut, network, settings); err != nil {
		return err
	}
	file, writer := io.Pipe()
	go func() { writer.CloseWithError(e.writeCodes(writer)) }()
	_, err := e.Do(ctx, http.MethodPost, network+"/codes", contentType, file)
	return err
}

func (e engram) writeCodes(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<20)
	var line []byte
	for i := range e.count {
		if e.analogue() {
			line = append(appendID(append(line[:0], `{"id":"`...), i), `",`...)
			line = append(appendValues(line, row(e.codeValues, e.length, i)), '}')
		} else {
			line = hex.AppendEncode(append(appendID(line[:0], i), ','), row(e.codeBits, e.length/8, i))
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

func appendValues(dst []byte, values []float32) []byte {
	packed, _ := binary.Append(nil, binary.LittleEndian, values) // they have a fixed size
	return append(base64.StdEncoding.AppendEncode(append(dst, `"float32":"`...), packed), '"')
}

func (e engram) appendProbe(dst []byte, i int) []byte {
	if e.hasValues() {
		return append(appendValues(append(dst, '{'), row(e.probeValues, e.length, i)), '}')
	}
	return fmt.Appendf(dst, `{"hex":"%x"}`, row(e.probeBits, e.length/8, i))
}

// request returns the path and the body that ask for the probes [from, to).
func (e engram) request(from, to int) (path string, body []byte) {
	body = fmt.Appendf(nil, `{"top_k":%d`, e.topK)
	if e.radius > 0 {
		body = fmt.Appendf(nil, `{"max_distance":%d`, e.radius)
	}
	if e.least > 0 {
		body = fmt.Appendf(nil, `{"min_correlation":%v`, e.least)
	}
	if to-from == 1 {
		return network + "/recall", append(e.appendProbe(append(body, `,"probe":`...), from), '}')
	}
	body = append(body, `,"probes":[`...)
	for i := from; i < to; i++ {
		body = append(e.appendProbe(body, i), ',')
	}
	return network + "/recall/batch", append(body[:len(body)-1], "]}"...)
}

// warm keeps the server busy for long enough to build any index that it wants.
func (e engram) warm(ctx context.Context) error {
	timePerCode := 800 * time.Nanosecond
	if e.analogue() {
		timePerCode = time.Duration(e.length) * 20 * time.Nanosecond
	}
	for start := time.Now(); time.Since(start) < time.Duration(e.count)*timePerCode; {
		if _, err := e.play(ctx, turn{To: batchProbes, Size: batchProbes}, 1); err != nil {
			return err
		}
		if _, err := e.play(ctx, turn{To: singleProbes, Size: 1}, 1); err != nil {
			return err
		}
	}
	return nil
}

// exchange is a request, and then its answer.
type exchange struct {
	path         string
	body, answer []byte
	took         time.Duration
	err          error
}

// play has so many clients send a turn's requests. It times each from its first
// byte sent to the last received, and leaves writing and reading JSON out.
func (e engram) play(ctx context.Context, t turn, clients int) (outcome, error) {
	var exchanges []exchange
	for from := t.From; from < t.To; from += t.Size {
		path, body := e.request(from, from+t.Size)
		exchanges = append(exchanges, exchange{path: path, body: body})
	}
	var sending sync.WaitGroup
	began := time.Now()
	for client := range clients {
		sending.Go(func() {
			for i := client; i < len(exchanges); i += clients {
				x, start := &exchanges[i], time.Now()
				x.answer, x.err = e.Do(ctx, http.MethodPost, x.path, "application/json", bytes.NewReader(x.body))
				x.took = time.Since(start)
			}
		})
	}
	sending.Wait()
	o := outcome{whole: time.Since(began)}
	var failed error
	for _, x := range exchanges {
		failed = errors.Join(failed, o.add(x))
	}
	return o, failed
}

func (o *outcome) add(x exchange) error {
	type result struct {
		Candidates []candidate `json:"candidates"`
		Results    []result    `json:"results"`
	}
	whole, err := harness.Decode[result](x.answer, x.err)
	if whole.Results == nil {
		whole.Results = []result{whole}
	}
	o.Seconds = append(o.Seconds, x.took.Seconds())
	for _, r := range whole.Results {
		o.Candidates = append(o.Candidates, r.Candidates)
	}
	return err
}
