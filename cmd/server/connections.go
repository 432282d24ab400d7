package main

import (
	"net"

	"github.com/engram/engram/internal/ram"
)

// These are about what an open connection takes, even when idle: a stack and buffers.
const (
	plainConnectionBytes = 24 << 10
	tlsConnectionBytes   = 64 << 10
)

// reserveConnections returns a listener whose connections each hold bytes of
// the account. One for which there is no room is closed at once.
func reserveConnections(listener net.Listener, memory *ram.Account, bytes int64) net.Listener {
	return &reservingListener{Listener: listener, memory: memory, bytes: bytes}
}

type reservingListener struct {
	net.Listener
	memory *ram.Account
	bytes  int64
}

func (l *reservingListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		hold := l.memory.NewHold()
		if err := hold.Grow(l.bytes); err == nil {
			return &reservedConn{TCPConn: conn.(*net.TCPConn), hold: hold}, nil
		}
		_ = conn.Close() // nothing was written that could be lost
	}
}

// reservedConn keeps TCPConn's methods, since net/http looks for CloseWrite.
type reservedConn struct {
	*net.TCPConn
	hold *ram.Hold
}

func (c *reservedConn) Close() error {
	c.hold.Release()
	return c.TCPConn.Close()
}
