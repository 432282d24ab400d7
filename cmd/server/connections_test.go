package main

import (
	"errors"
	"io"
	"net"
	"testing"

	"github.com/engram/engram/internal/ram"
)

func TestAConnectionWithNoRoomIsClosedAndAClosedOneMakesRoom(t *testing.T) {
	plain, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer plain.Close()
	listener := reserveConnections(plain, ram.NewAccount(3<<20), 2<<20)
	accepted := make(chan net.Conn)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			accepted <- conn
		}
	}()
	dial := func() net.Conn {
		conn, err := net.Dial("tcp", plain.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return conn
	}

	dial()
	first := <-accepted
	if _, err := dial().Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the second connection gave %v", err)
	}
	first.Close()
	dial()
	(<-accepted).Close()
}
