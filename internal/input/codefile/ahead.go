package codefile

import (
	"errors"
	"io"
	"sync"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/table"
)

// readAhead passes the rows of source to use, up to the first error. A second goroutine
// reads on meanwhile, so a big file is split and stored on two cores.
func readAhead(source *table.Reader, use func(table.Row) error) error {
	// One run is in use and one is being filled, so the channel may hold only the others.
	var runs [4]run
	filled := make(chan *run, len(runs)-2)
	stop := make(chan struct{})
	var reading sync.WaitGroup
	defer reading.Wait() // nobody may read a request's body once it is answered
	defer close(stop)
	reading.Go(func() {
		for i, more := 0, true; more; i = (i + 1) % len(runs) {
			runs[i].fill(source)
			select {
			case filled <- &runs[i]:
				more = runs[i].err == nil
			case <-stop:
				return
			}
		}
	})

	for {
		r := <-filled
		for _, row := range r.rows {
			if err := use(row); err != nil {
				return fault.At(err, "line %d", row.Line)
			}
		}
		if errors.Is(r.err, io.EOF) {
			return nil
		}
		if r.err != nil {
			return r.err
		}
	}
}

// run is a batch of rows, with the error that followed them, if any.
type run struct {
	rows  []table.Row
	cells []string // of all the rows
	err   error
}

func (r *run) fill(source *table.Reader) {
	const mostRows, mostBytes, cellBytes = 1024, 256 << 10, 16
	*r = run{rows: r.rows[:0], cells: r.cells[:0]}
	for bytes := 0; len(r.rows) < mostRows && bytes < mostBytes; {
		row, err := source.Read()
		if err != nil {
			r.err = err
			return
		}
		r.cells = append(r.cells, row.Cells...)
		r.rows = append(r.rows, table.Row{Line: row.Line, Cells: r.cells[len(r.cells)-len(row.Cells):]})
		for _, cell := range row.Cells {
			bytes += cellBytes + len(cell)
		}
	}
}
