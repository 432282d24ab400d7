package main

import (
	"io"
	"sync"
	"time"
)

const (
	logDelay = 10 * time.Millisecond
	logBytes = 64 << 10
)

// logBuffer gathers the log lines of a busy moment into one write, since a
// system call costs as much as a small recall. A line is never split.
type logBuffer struct {
	out   io.Writer
	mu    sync.Mutex
	lines []byte
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	if len(b.lines) == 0 {
		time.AfterFunc(logDelay, b.flush)
	}
	b.lines = append(b.lines, line...)
	full := len(b.lines) >= logBytes
	b.mu.Unlock()
	if full {
		b.flush()
	}
	return len(line), nil
}

func (b *logBuffer) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.lines) > 0 {
		_, _ = b.out.Write(b.lines) // a log that cannot be written has nowhere to say so
		b.lines = b.lines[:0]
	}
}
