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

	"github.com/engram/engram/bench/internal/harness"
)

// peer is FAISS, in peer.py, holding a dataset's codes.
type peer struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *jsontext.Decoder
}

// setup precedes the dataset's four arrays, whose lengths it gives.
type setup struct {
	Length  int    `json:"length"`
	TopK    int    `json:"top_k"`
	Radius  int    `json:"radius"`
	Lengths [4]int `json:"lengths"`
}

func startPeer(ctx context.Context, d *dataset, cores int) (*peer, error) {
	process := harness.Python(ctx, cores, "recall/peer.py")
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	p := &peer{process, in, jsontext.NewDecoder(out)}
	err := errors.Join(
		send(in, setup{d.length, d.topK, d.radius, [4]int{len(d.codeBits), len(d.probeBits), len(d.codeValues), len(d.probeValues)}}),
		binary.Write(in, binary.NativeEndian, d.codeBits), binary.Write(in, binary.NativeEndian, d.probeBits),
		binary.Write(in, binary.NativeEndian, d.codeValues), binary.Write(in, binary.NativeEndian, d.probeValues))
	if err == nil {
		_, err = p.play(turn{To: 1, Size: 1}) // returns once the index is built
	}
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("starting FAISS: %w", err)
	}
	return p, nil
}

func send[T setup | turn](w io.Writer, message T) error {
	return json.MarshalEncode(jsontext.NewEncoder(w), message) // an encoder ends the line
}

func (p *peer) play(t turn) (o outcome, err error) {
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
