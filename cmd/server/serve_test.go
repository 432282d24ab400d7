package main

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func parseServe(t *testing.T, flags string) *serveCommand {
	t.Helper()
	var parsed commands
	if _, err := kong.Must(&parsed).Parse(strings.Fields(flags)); err != nil {
		t.Fatal(err)
	}
	return &parsed.Serve
}

func TestUnsafeFlagsAreRefused(t *testing.T) {
	for flags, want := range map[string]string{
		"":                                         "",
		"--listen [::1]:80":                        "",
		"--listen :80 --api-key k":                 "",
		"--listen :80 --no-auth":                   "",
		"--listen :80":                             "set --api-key",
		"--listen 0.0.0.0:80":                      "set --api-key",
		"--listen engram.example:80":               "set --api-key",
		"--listen 8080":                            "--listen must be like",
		"--cors-origins https://a.example":         "needs --api-key",
		"--memory-limit 100MB":                     "at least 128 MiB",
		"--memory-limit 1GiB --memory-budget 1GiB": "less than --memory-limit",
		"--api-key k --no-auth":                    "cannot go with",
		"--api-key k --read-key k":                 "must differ",
		"--tls-cert c --memory-budget 1GiB":        "go together",
	} {
		err := parseServe(t, flags).check()
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", flags, err, want)
		}
	}
}

// certificateFiles writes the test certificate of net/http, and returns a client that trusts it.
func certificateFiles(t *testing.T) (flags string, client *http.Client) {
	t.Helper()
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	for flag, block := range map[string]*pem.Block{
		"tls-cert": {Type: "CERTIFICATE", Bytes: donor.Certificate().Raw},
		"tls-key":  {Type: "PRIVATE KEY", Bytes: key},
	} {
		path := filepath.Join(t.TempDir(), flag)
		if err := os.WriteFile(path, pem.EncodeToMemory(block), 0o600); err != nil {
			t.Fatal(err)
		}
		flags += " --" + flag + " " + path
	}
	return flags, donor.Client()
}

func TestARequestUnderWayOutlivesTheSignal(t *testing.T) {
	tlsFlags, client := certificateFiles(t)
	command := parseServe(t, "--listen 127.0.0.1:0"+tlsFlags)
	listener, url, err := command.listen(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	running, signal := context.WithCancel(t.Context())
	api := &slowAPI{signal: signal, draining: make(chan struct{})}
	stopped := make(chan error)
	go func() { stopped <- serveUntil(running, listener, api, slog.New(slog.DiscardHandler)) }()

	address := addressFlags{Listen: listener.Addr().String(), TLSCert: command.Address.TLSCert}
	check := healthcheckCommand{Address: address}
	if err := check.Run(t.Context()); err != nil {
		t.Errorf("health check: %v", err)
	}
	answer, err := client.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if body, err := io.ReadAll(answer.Body); err != nil || string(body) != "finished" {
		t.Errorf("got %q, %v", body, err)
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
	if check.Run(t.Context()) == nil {
		t.Error("the health check passes a server that has stopped")
	}
}

// slowAPI gives the signal to stop in the middle of a request.
type slowAPI struct {
	signal   func()
	draining chan struct{}
}

func (a *slowAPI) Drain() { close(a.draining) }

func (a *slowAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/readyz" {
		return
	}
	a.signal()
	<-a.draining
	_, _ = io.WriteString(w, "finished")
}
