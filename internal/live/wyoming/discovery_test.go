package wyoming

import (
	"net"
	"strings"
	"testing"
)

// The test sends nothing, since a query or an answer would go to the whole local network.
func TestTheServiceIsDescribedAsHomeAssistantSeeksIt(t *testing.T) {
	address := &net.TCPAddr{IP: net.IPv4(192, 0, 2, 7), Port: 10400}
	got, err := describeService(address)
	if err != nil {
		t.Fatal(err)
	}
	if got.Service+"."+got.Domain != "_wyoming._tcp.local." || got.Port != address.Port || len(got.IPs) != 1 ||
		!got.IPs[0].Equal(address.IP) {
		t.Errorf("the service is %+v", got)
	}
	const longestLabel = 63
	name := got.Instance
	if !strings.HasSuffix(name, "-10400") || strings.Contains(name, ".") || len(name) > longestLabel ||
		got.HostName != name+".local." {
		t.Errorf("%q on %q is not one DNS label that tells ports apart", name, got.HostName)
	}
}
