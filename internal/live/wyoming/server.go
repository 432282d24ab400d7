// Package wyoming offers wake words and speech to text over Wyoming, the protocol
// of Home Assistant's voice services.
//
// The protocol has no authentication. So a client learns the words of the
// recognisers that are served, and whether its audio holds them, and no more.
package wyoming

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/live"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
)

const homepage = "https://github.com/engram/engram"

// Server answers Wyoming clients.
type Server struct {
	Store   *store.Store
	Streams *live.Hub
	Memory  *ram.Account // Each connection reserves from it, unless it is nil.
	Logger  *slog.Logger
	Version string
	// Recognisers are served while they exist and take audio.
	Recognisers []string
	// Languages are those that speech to text is offered for. They change nothing that is heard.
	Languages []string
	// Patience is how long a client may send nothing.
	Patience time.Duration
}

// Serve answers the listener's connections until ctx ends. Then it closes the
// listener, lets each connection report its last word, and returns.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	stop := context.AfterFunc(ctx, func() { _ = listener.Close() })
	defer stop()
	var sessions sync.WaitGroup
	defer sessions.Wait()
	var handovers handovers
	places := make(chan struct{}, limits.WyomingConnections)
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of file descriptors, most likely
			s.Logger.Warn("cannot accept a Wyoming connection", "error", err)
			time.Sleep(time.Second)
			continue
		}
		select {
		case places <- struct{}{}:
			sessions.Go(func() {
				defer func() { <-places }()
				s.serve(ctx, conn, &handovers)
			})
		default:
			_ = conn.Close()
		}
	}
}
