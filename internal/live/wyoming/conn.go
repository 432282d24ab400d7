package wyoming

import (
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/live"
)

// errHungUp is no failure: Home Assistant hangs up as soon as it has a detection.
var errHungUp = errors.New("the client hung up")

// timeoutConn gives up on a client that neither sends nor takes anything.
type timeoutConn struct {
	net.Conn
	patience    time.Duration
	interrupted atomic.Bool
}

// Setting a deadline fails only on a closed connection, as the call after it then does.

func (c *timeoutConn) Read(p []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(c.patience))
	if c.interrupted.Load() {
		return 0, live.ErrShutdown
	}
	n, err := c.Conn.Read(p)
	switch {
	case err == nil:
		return n, nil
	case c.interrupted.Load():
		return n, live.ErrShutdown
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, fault.New(fault.Timeout, "nothing came for %v", c.patience)
	}
	return n, errHungUp
}

func (c *timeoutConn) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(limits.Patience))
	n, err := c.Conn.Write(p)
	if err != nil {
		return n, errHungUp
	}
	return n, nil
}

// Interrupt makes a Read on another goroutine, now or later, fail.
func (c *timeoutConn) Interrupt() {
	c.interrupted.Store(true)
	_ = c.SetReadDeadline(time.Now())
}

// linger lets the client read what it was sent last. Closing with input unread
// resets the connection, and that can destroy it.
func (c *timeoutConn) linger() {
	tcp, ok := c.Conn.(*net.TCPConn)
	if !ok {
		return
	}
	if err := tcp.CloseWrite(); err == nil {
		_ = tcp.SetReadDeadline(time.Now().Add(time.Second))
		_, _ = io.Copy(io.Discard, tcp)
	}
}
