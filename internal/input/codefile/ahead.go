package codefile

import (
	"errors"
	"io"
	"iter"
	"sync"

	"github.com/engram/engram/internal/input/table"
)

// A run is passed on when it has runRows rows or runBytes bytes.
const (
	runRows  = 1024
	runBytes = 256 << 10
)

// run is a batch of rows, with the error that followed them, if any.
type run struct {
	rows  []table.Row
	cells []string // of all the rows
	bytes int
	err   error
}

// readAhead yields the rows of source, up to its first error. A second goroutine reads
// on meanwhile, so a big file is split and stored on two cores.
func readAhead(source *table.Reader) iter.Seq2[table.Row, error] {
	return func(yield func(table.Row, error) bool) {
		const inFlight = 3
		filled := make(chan *run, inFlight)
		spent := make(chan *run, inFlight)
		stop := make(chan struct{})
		for range inFlight {
			spent <- &run{}
		}
		var reading sync.WaitGroup
		defer reading.Wait() // nobody may read a request's body once it is answered
		defer close(stop)
		reading.Go(func() { fillRuns(source, spent, filled, stop) })

		for r := range filled {
			for _, next := range r.rows {
				if !yield(next, nil) {
					return
				}
			}
			if r.err != nil {
				yield(table.Row{}, r.err)
				return
			}
			*r = run{rows: r.rows[:0], cells: r.cells[:0]}
			spent <- r
		}
	}
}

// fillRuns takes empty runs from spent, fills them from source and sends them to
// filled, until the source ends or stop is closed.
func fillRuns(source *table.Reader, spent <-chan *run, filled chan<- *run, stop <-chan struct{}) {
	defer close(filled)
	r := <-spent
	for {
		next, err := source.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			r.err = err
			break
		}
		r.add(next)
		if len(r.rows) < runRows && r.bytes < runBytes {
			continue
		}
		filled <- r
		select {
		case r = <-spent:
		case <-stop:
			return
		}
	}
	filled <- r
}

func (r *run) add(next table.Row) {
	r.cells = append(r.cells, next.Cells...)
	r.rows = append(r.rows, table.Row{Line: next.Line, Cells: r.cells[len(r.cells)-len(next.Cells):]})
	const headerBytes = 16
	for _, cell := range next.Cells {
		r.bytes += len(cell) + headerBytes
	}
}
