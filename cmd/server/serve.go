package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/engram/engram/internal/engine/simd"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/handlers"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/live/wyoming"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
)

// Run serves until ctx ends, and then drains.
func (c *serveCommand) Run(ctx context.Context) (err error) {
	// A key that came from a file often ends in a newline, which no header can carry.
	c.APIKey = strings.TrimSpace(c.APIKey)
	c.ReadKey = strings.TrimSpace(c.ReadKey)
	if err := c.check(); err != nil {
		return err
	}
	logs := &logBuffer{out: os.Stderr}
	defer logs.flush()
	logger := slog.New(slog.NewJSONHandler(logs, &slog.HandlerOptions{Level: c.LogLevel}))
	log.SetOutput(io.Discard) // the FLAC library writes a line there for every frame at some rates

	go followCores(ctx, logger)
	memory, err := claimMemory(int64(c.MemoryLimit), int64(c.MemoryBudget), logger)
	if err != nil {
		return err
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	measures := metrics.New(registry)

	stored, err := store.Open(ctx, store.Config{
		Location: c.Where.Store, MemoryBudget: memory.budget, Memory: memory.account,
		LocalReads: c.LocalReads, Logger: logger, Observer: measures,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.Close()) }()

	api := handlers.New(handlers.Config{
		Store: stored, Metrics: measures, Logger: logger, Version: buildVersion(),
		Access: c.access(), Memory: memory.account, Patience: limits.Patience, MaxStreams: c.MaxStreams,
		Speaker: c.TTS.speaker(),
	})
	defer api.Streams().Close()
	stopWyoming, err := c.Wyoming.start(ctx,
		wyoming.Server{Store: stored, Streams: api.Streams(), Memory: memory.account, Logger: logger})
	if err != nil {
		return err
	}
	defer stopWyoming()
	listener, url, err := c.listen(ctx, memory.account)
	if err != nil {
		return err
	}
	logger.Info("listening", "url", url, "version", buildVersion(), "kernels", simd.Level(),
		"memory_limit", memory.limit, "memory_budget", memory.budget)
	return serveUntil(ctx, listener, api, logger)
}

func (c *serveCommand) listen(ctx context.Context, memory *ram.Account) (listener net.Listener, url string, err error) {
	secure := &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	if c.TLSKey != "" {
		certificate, err := tls.LoadX509KeyPair(c.Address.TLSCert, c.TLSKey)
		if err != nil {
			return nil, "", fmt.Errorf("loading --tls-cert and --tls-key: %w", err)
		}
		secure.Certificates = []tls.Certificate{certificate}
	}
	listener, err = new(net.ListenConfig).Listen(ctx, "tcp", c.Address.Listen)
	if err != nil {
		return nil, "", err
	}
	if c.TLSKey == "" {
		return reserveConnections(listener, memory, plainConnectionBytes), "http://" + listener.Addr().String(), nil
	}
	listener = reserveConnections(listener, memory, tlsConnectionBytes)
	return tls.NewListener(listener, secure), "https://" + listener.Addr().String(), nil
}

// drainable is a handler that can be told to end its open-ended requests.
type drainable interface {
	http.Handler
	Drain()
}

func serveUntil(ctx context.Context, listener net.Listener, api drainable, logger *slog.Logger) error {
	requests, cancelRequests := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancelRequests(nil)
	server := &http.Server{
		BaseContext:       func(net.Listener) context.Context { return requests },
		Handler:           api,
		MaxHeaderBytes:    limits.HeaderBytes,
		ReadHeaderTimeout: limits.HeaderWait,
		ReadTimeout:       limits.Patience, // for a body that nobody reads: handlers extend it as they read
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	logger.Info("draining")
	api.Drain()
	// Work that would outlast the wait is stopped just before, so that it can say why.
	defer time.AfterFunc(limits.DrainWait-time.Second, func() {
		cancelRequests(fault.New(fault.Unavailable, "the server is shutting down"))
	}).Stop()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), limits.DrainWait)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		logger.Warn("cutting off the requests that are still under way")
		return server.Close()
	}
	return nil
}
