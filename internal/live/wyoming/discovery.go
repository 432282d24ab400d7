package wyoming

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/hashicorp/mdns"
)

// serviceType is what Home Assistant browses for.
const serviceType = "_wyoming._tcp"

// Advertise answers mDNS queries for a listener, on the local network, until stop is called.
func Advertise(address *net.TCPAddr, logger *slog.Logger) (stop func() error, _ error) {
	service, err := describeService(address)
	if err != nil {
		return nil, err
	}
	server, err := mdns.NewServer(&mdns.Config{
		Zone:   service,
		Logger: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
	})
	if err != nil {
		return nil, err
	}
	return server.Shutdown, nil
}

func describeService(address *net.TCPAddr) (*mdns.MDNSService, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	ips, err := reachableAt(address.IP)
	if err != nil {
		return nil, err
	}
	// Home Assistant tells services apart by name, so it has the machine and the port in it.
	host, _, _ = strings.Cut(host, ".")
	name := fmt.Sprintf("engram-%.48s-%d", host, address.Port)
	return mdns.NewMDNSService(name, serviceType, "local.", name+".local.", address.Port, ips, []string{"name=engram"})
}

// reachableAt returns the addresses at which other machines reach a listener.
func reachableAt(listening net.IP) (ips []net.IP, _ error) {
	if !listening.IsUnspecified() {
		return []net.IP{listening}, nil
	}
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			ips = append(ips, network.IP)
		}
	}
	if len(ips) == 0 {
		return nil, errors.New("this machine has no address on a network")
	}
	return ips, nil
}
