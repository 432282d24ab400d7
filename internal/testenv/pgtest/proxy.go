package pgtest

import (
	"bytes"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Failure is a way for the network to fail.
type Failure int

// The failures of a Proxy.
const (
	None      Failure = iota // everything is passed on
	BlackHole                // nothing is, not even a close; connections that meet this stay dead
	LoseReply                // the statement is passed on, and the connection cut in place of the reply
	Cut                      // the connection is cut in place of the statement
)

// Proxy stands between one client and a cluster.
type Proxy struct {
	URL string // of the database, by way of the proxy

	rule          atomic.Pointer[rule]
	target        atomic.Pointer[Cluster]
	bitsPerSecond atomic.Int64
	mu            sync.Mutex
	servers       []net.Conn
}

type rule struct {
	failure Failure
	text    []byte
}

// Proxy starts a proxy to one of the cluster's databases, for as long as the test.
func (c *Cluster) Proxy(tb testing.TB, url string) *Proxy {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Require(tb, err)
	p := &Proxy{URL: strings.Replace(url, c.Address(), listener.Addr().String(), 1)}
	p.Heal()
	p.target.Store(c)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(client, p.target.Load().Address())
		}
	}()
	tb.Cleanup(func() {
		listener.Close()
		p.Disconnect()
	})
	return p
}

// Disconnect cuts the connections that are open.
func (p *Proxy) Disconnect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, server := range p.servers {
		server.Close()
	}
}

// Redirect sends new connections to another cluster, as a name does after a failover.
func (p *Proxy) Redirect(to *Cluster) { p.target.Store(to) }

// Throttle limits each direction of each connection.
func (p *Proxy) Throttle(bitsPerSecond int64) { p.bitsPerSecond.Store(bitsPerSecond) }

// Fail makes a connection fail when its client sends text. Everything holds
// the empty text.
func (p *Proxy) Fail(failure Failure, text string) { p.rule.Store(&rule{failure, []byte(text)}) }

// Heal ends the failure.
func (p *Proxy) Heal() { p.Fail(None, "") }

func (p *Proxy) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	p.mu.Lock()
	p.servers = append(p.servers, server)
	p.mu.Unlock()

	var met atomic.Int64
	failed := func(f Failure) bool { return Failure(met.Load()) == f }
	go func() {
		p.relay(server, func(reply []byte) bool {
			return failed(BlackHole) || !failed(LoseReply) && send(client, reply)
		})
		if !failed(BlackHole) {
			client.Close()
		}
	}()
	p.relay(client, func(request []byte) bool {
		if r := p.rule.Load(); failed(None) && bytes.Contains(request, r.text) {
			met.Store(int64(r.failure))
		}
		return failed(BlackHole) || !failed(Cut) && send(server, request)
	})
	if !failed(BlackHole) {
		server.Close()
	}
}

// relay hands what arrives to pass, until either fails.
func (p *Proxy) relay(from net.Conn, pass func([]byte) bool) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if rate := p.bitsPerSecond.Load(); rate > 0 {
			time.Sleep(time.Duration(8*n) * time.Second / time.Duration(rate))
		}
		if err != nil || !pass(buffer[:n]) {
			return
		}
	}
}

func send(to net.Conn, data []byte) bool {
	_, err := to.Write(data)
	return err == nil
}
