package handlers

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/engram/engram/internal/engine/parallel"

	"github.com/engram/engram/internal/fault"
)

func TestWorkWaitsOnlyBehindItsOwnSize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Server{lanes: newLanes()}
		ask := func(ctx context.Context) *request {
			return &request{ctx: ctx, server: s}
		}
		var holder *request
		for range laneCores(parallel.Cores()) {
			holder = ask(t.Context())
			if err := holder.admit(time.Minute); err != nil {
				t.Fatal(err)
			}
		}
		if err := errors.Join(ask(t.Context()).admit(smallWork), ask(t.Context()).admit(longWork)); err != nil {
			t.Errorf("smaller work: %v", err)
		}
		if err := ask(t.Context()).admit(time.Minute); fault.KindOf(err) != fault.Overloaded {
			t.Errorf("after the longest wait: %v", err)
		}
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := ask(impatient).admit(time.Minute); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("after hanging up: %v", err)
		}
		time.AfterFunc(time.Second, holder.finish)
		if err := ask(t.Context()).admit(time.Minute); err != nil {
			t.Errorf("after the others finished: %v", err)
		}
	})
}

func TestAStalledClientHoldsNoLane(t *testing.T) {
	const lineCount = 512
	line := status{strings.Repeat("x", 64<<10)}
	for name, respond := range map[string]response{
		"whole": ok(slices.Repeat([]status{line}, lineCount)),
		"streamed": streamed(func(lines *lineWriter) error {
			for range lineCount {
				if err := sendLine(lines, line); err != nil {
					return err
				}
			}
			return nil
		}),
	} {
		t.Run(name, func(t *testing.T) {
			s := withHandler(t, func(r *request) (response, error) { return respond, r.admit(time.Minute) })
			var stalled []io.Reader
			for range laneCores(parallel.Cores()) + 1 {
				answer, err := http.Get(s.url)
				if err != nil {
					t.Fatal(err)
				}
				defer answer.Body.Close()
				if answer.StatusCode != http.StatusOK {
					t.Fatalf("behind %d stalled clients: %s", len(stalled), answer.Status)
				}
				stalled = append(stalled, answer.Body)
			}
			for _, body := range stalled {
				if n, err := io.Copy(io.Discard, body); err != nil || n < lineCount*int64(len(line.Status)) {
					t.Errorf("after its stall a client read %d bytes: %v", n, err)
				}
			}
		})
	}
}
