package wyoming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/mdns"
	"github.com/miekg/dns"
	"golang.org/x/net/ipv4"
)

// serviceType is what Home Assistant browses for.
const serviceType = "_wyoming._tcp"

var mdnsGroup = &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}

// Advertise announces a listener on the local network by mDNS, and answers queries for it until stop is called.
func Advertise(address *net.TCPAddr, logger *slog.Logger) (stop func() error, _ error) {
	ip, link, err := reachableAt(address.IP)
	if err != nil {
		return nil, err
	}
	service, err := describeService(&net.TCPAddr{IP: ip, Port: address.Port})
	if err != nil {
		return nil, err
	}
	server, err := mdns.NewServer(&mdns.Config{
		Zone:   service,
		Iface:  link,
		Logger: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
	})
	if err != nil {
		return nil, err
	}
	// The library only answers, and a browser that has been running for long seldom asks.
	// So the records are sent unasked, at growing intervals (RFC 6762, section 8.3).
	records := service.Records(dns.Question{Name: serviceType + ".local.", Qtype: dns.TypePTR})
	ctx, cancel := context.WithCancel(context.Background())
	var announcing sync.WaitGroup
	announcing.Go(func() {
		for wait := time.Second; wait <= 4*time.Second && ctx.Err() == nil; wait *= 2 {
			if err := announce(link, records); err != nil {
				logger.Warn("cannot announce the Wyoming service", "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(wait):
			}
		}
	})
	return func() error {
		cancel()
		announcing.Wait()
		for _, record := range records {
			record.Header().Ttl = 0 // This says goodbye (section 10.1).
		}
		return errors.Join(server.Shutdown(), announce(link, records))
	}, nil
}

// announce multicasts records, from the port that a responder must use.
func announce(link *net.Interface, records []dns.RR) error {
	message := dns.Msg{MsgHdr: dns.MsgHdr{Response: true, Authoritative: true}, Answer: records, Compress: true}
	packet, err := message.Pack()
	if err != nil {
		return err
	}
	conn, err := net.ListenMulticastUDP("udp4", link, mdnsGroup)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Home Assistant may be on this machine.
	options := ipv4.NewPacketConn(conn)
	if err := errors.Join(options.SetMulticastLoopback(true), options.SetMulticastTTL(255)); err != nil {
		return err
	}
	_, err = conn.WriteToUDP(packet, mdnsGroup)
	return err
}

func describeService(address *net.TCPAddr) (*mdns.MDNSService, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	// Home Assistant tells services apart by name, so it has the machine and the port in it.
	host, _, _ = strings.Cut(host, ".")
	name := fmt.Sprintf("engram-%.48s-%d", host, address.Port)
	ips := []net.IP{address.IP}
	return mdns.NewMDNSService(name, serviceType, "local.", name+".local.", address.Port, ips, []string{"name=engram"})
}

// reachableAt returns the address at which other machines reach a listener, and its interface. For
// one that listens everywhere, that is where multicast is routed. Others may be Docker's bridges.
func reachableAt(ip net.IP) (net.IP, *net.Interface, error) {
	if ip.IsUnspecified() {
		route, err := net.DialUDP("udp4", nil, mdnsGroup) // This sends nothing.
		if err != nil {
			return nil, nil, fmt.Errorf("no route shows which network is the local one, so give --wyoming its address: %w", err)
		}
		defer route.Close()
		ip = route.LocalAddr().(*net.UDPAddr).IP
	}
	links, err := net.Interfaces()
	for _, link := range links {
		addresses, _ := link.Addrs() // An interface that has just gone has none.
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.Equal(ip) {
				return ip, &link, nil
			}
		}
	}
	return nil, nil, cmp.Or(err, fmt.Errorf("no interface has the address %v", ip))
}
