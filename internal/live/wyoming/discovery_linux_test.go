package wyoming

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"testing"

	"github.com/engram/engram/internal/testenv"
)

const inNamespace = "ENGRAM_TEST_IN_NAMESPACE"

func TestABrowserThatHasStoppedAskingFindsTheRightAddress(t *testing.T) {
	if os.Getenv(inNamespace) != "" {
		advertiseUntilTheInputEnds(t)
		return
	}
	python := pythonWith(t, "zeroconf")
	for _, program := range []string{"unshare", "nsenter", "ip"} {
		testenv.Program(t, program)
	}
	trial := exec.CommandContext(t.Context(), "unshare", "-rn", "ip", "link", "add", "type", "veth")
	if output, err := trial.CombinedOutput(); err != nil {
		t.Skipf("needs network namespaces: %s", output)
	}
	for _, where := range []string{"here", "elsewhere"} {
		cmd := exec.CommandContext(t.Context(), "unshare", "-rn", "testdata/networks.sh", python, where,
			os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(cmd.Environ(), inNamespace+"=1")
		var complaints bytes.Buffer
		cmd.Stderr = &complaints
		if got, err := cmd.Output(); err != nil || string(got) != "added 192.0.2.7 10400\nremoved\n" {
			t.Errorf("a browser %s saw %q, %v\n%s", where, got, err, &complaints)
		}
	}
}

func advertiseUntilTheInputEnds(t *testing.T) {
	stop, err := Advertise(&net.TCPAddr{IP: net.IPv6unspecified, Port: 10400}, slog.Default())
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err := stop(); err != nil {
		t.Error(err)
	}
}
