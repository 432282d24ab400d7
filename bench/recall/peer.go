package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sys/cpu"

	"github.com/engram/engram/bench/internal/harness"
)

// peer is the libraries in peers.py, holding a dataset's codes.
type peer struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *jsontext.Decoder
}

// setup precedes the dataset's four arrays, whose lengths it gives.
type setup struct {
	Length   int     `json:"length"`
	TopK     int     `json:"top_k"`
	Radius   int     `json:"radius"`
	Least    float64 `json:"least"`
	Tanimoto bool    `json:"tanimoto"`
	HNSW     bool    `json:"hnsw"`
	Cores    int     `json:"cores"`
	Batch    int     `json:"batch"`
	Lengths  [4]int  `json:"lengths"`
}

func startPeer(ctx context.Context, d *dataset) (*peer, error) {
	process := harness.Python(ctx, *cores, "recall/peers.py")
	if cpu.X86.HasAVX512F {
		// The OpenBLAS in FAISS's wheel takes a processor that it does not know for a very old one.
		process.Env = append(process.Env, "OPENBLAS_CORETYPE=SkylakeX")
	}
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	p := &peer{process, in, jsontext.NewDecoder(out)}
	lengths := [4]int{len(d.codeBits), len(d.probeBits), len(d.codeValues), len(d.probeValues)}
	err := errors.Join(
		send(in, setup{d.length, d.topK, d.radius, d.least, d.codes == fingerprints, *hnsw, *cores, batchProbes, lengths}),
		binary.Write(in, binary.NativeEndian, d.codeBits), binary.Write(in, binary.NativeEndian, d.probeBits),
		binary.Write(in, binary.NativeEndian, d.codeValues), binary.Write(in, binary.NativeEndian, d.probeValues))
	if err == nil {
		_, err = p.play(ctx, turn{To: 1, Size: 1}) // returns once the indexes are built
	}
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("starting the peers: %w", err)
	}
	return p, nil
}

func send[T setup | turn](w io.Writer, message T) error {
	return json.MarshalEncode(jsontext.NewEncoder(w), message) // an encoder ends the line
}

func (p *peer) play(_ context.Context, t turn) (o map[string]outcome, err error) {
	if err := send(p.in, t); err != nil {
		return o, err
	}
	err = json.UnmarshalDecode(p.out, &o)
	return o, err
}

func (p *peer) stop() {
	_ = p.in.Close()
	_ = p.process.Wait() // a failure has shown already
}
