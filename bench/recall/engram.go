package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/engram/engram/bench/internal/harness"
)

const network = "/v1/networks/bench"

// engram is a server that holds a dataset's codes.
type engram struct {
	*harness.Server
	*dataset
}

func startEngram(ctx context.Context, d *dataset, cores int) (engram, error) {
	server, err := harness.Start(ctx, cores)
	if err != nil {
		return engram{}, err
	}
	e := engram{server, d}
	if err := e.load(ctx); err != nil {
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
	if _, err := e.JSON(ctx, http.MethodPut, network, fmt.Sprintf(`{"length":%d,"kind":%q}`, e.length, kind)); err != nil {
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
			line = append(appendValues(line, row(e.codeValues, e.length, i), 32), '}')
		} else {
			line = hex.AppendEncode(append(appendID(line[:0], i), ','), row(e.codeBits, e.length/8, i))
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

func appendValues(dst []byte, values []float32, precision int) []byte {
	dst = append(dst, `"values":[`...)
	for _, v := range values {
		dst = append(strconv.AppendFloat(dst, float64(v), 'g', -1, precision), ',')
	}
	return append(dst[:len(dst)-1], ']')
}

// appendProbe writes values with all of a float64's digits, as Python would.
func (e engram) appendProbe(dst []byte, i int) []byte {
	if e.hasValues() {
		return append(appendValues(append(dst, '{'), row(e.probeValues, e.length, i), 64), '}')
	}
	return fmt.Appendf(dst, `{"hex":"%x"}`, row(e.probeBits, e.length/8, i))
}

// request returns the path and the body that ask for the probes [from, to).
func (e engram) request(from, to int) (path string, body []byte) {
	if body = fmt.Appendf(nil, `{"top_k":%d`, e.topK); e.radius > 0 {
		body = fmt.Appendf(nil, `{"max_distance":%d`, e.radius)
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
	const timePerCode = 300 * time.Nanosecond
	for start := time.Now(); time.Since(start) < time.Duration(e.count)*timePerCode; {
		if _, err := e.play(ctx, turn{To: batchProbes, Size: batchProbes}); err != nil {
			return err
		}
	}
	return nil
}

// play times each request from its first byte sent to the last received.
func (e engram) play(ctx context.Context, t turn) (outcome, error) {
	type result struct {
		Candidates []candidate `json:"candidates"`
		Results    []result    `json:"results"`
	}
	var o outcome
	for from := t.From; from < t.To; from += t.Size {
		path, body := e.request(from, from+t.Size)
		start := time.Now()
		answer, err := e.Do(ctx, http.MethodPost, path, "application/json", bytes.NewReader(body))
		o.Seconds = append(o.Seconds, time.Since(start).Seconds())
		whole, err := harness.Decode[result](answer, err)
		if err != nil {
			return o, err
		}
		if t.Size == 1 {
			whole.Results = []result{whole}
		}
		for _, r := range whole.Results {
			o.Candidates = append(o.Candidates, r.Candidates)
		}
	}
	return o, nil
}
