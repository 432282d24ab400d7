package handlers

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/engram/engram/internal/fault"
)

// Access says who may use the API.
type Access struct {
	APIKey  string // may do everything
	ReadKey string // may recall, recognise and scrape
	// AnyHost lets a server with no key answer under a name that is not loopback's.
	AnyHost bool
	// Origins are those whose pages may call the API, as ParseOrigin gives them.
	Origins []string
}

// role is the least that a route asks of its caller.
type role int

const (
	owner  role = iota // the zero value, so a route that names no role is closed
	reader             // may ask questions, but not change or fetch what is stored
	anyone
)

// keyProtocol starts the WebSocket subprotocol that carries a key in base64url.
const keyProtocol = "engram.key."

// guard decides whether a request may use a route.
type guard struct {
	keys    []key
	anyHost bool
}

// key holds the digest of a secret, so that comparing takes the same time whatever the lengths.
type key struct {
	digest [sha256.Size]byte
	role   role
}

func newGuard(access Access) guard {
	g := guard{anyHost: access.AnyHost}
	for grants, secret := range map[role]string{owner: access.APIKey, reader: access.ReadKey} {
		if secret != "" {
			g.keys = append(g.keys, key{sha256.Sum256([]byte(secret)), grants})
		}
	}
	return g
}

func (g guard) check(r *http.Request, need role) error {
	if len(g.keys) == 0 {
		return g.checkBrowser(r)
	}
	secret := presentedKey(r)
	if secret == "" {
		return fault.New(fault.Unauthorised, "send a key in the header Authorization: Bearer KEY")
	}
	digest := sha256.Sum256([]byte(secret))
	granted := anyone
	for _, k := range g.keys {
		if subtle.ConstantTimeCompare(digest[:], k.digest[:]) == 1 {
			granted = min(granted, k.role)
		}
	}
	switch {
	case granted == anyone:
		return fault.New(fault.Unauthorised, "the key is wrong")
	case granted > need:
		return fault.New(fault.Forbidden, "the read key may not change or fetch what is stored")
	}
	return nil
}

func presentedKey(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	for offer := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
		if encoded, ok := strings.CutPrefix(strings.TrimSpace(offer), keyProtocol); ok {
			if secret, err := base64.RawURLEncoding.DecodeString(encoded); err == nil {
				return string(secret)
			}
		}
	}
	return ""
}

// checkBrowser keeps other sites' pages from a server that has no key, whether
// they call it directly or point a name of their own at it (DNS rebinding).
// http.CrossOriginProtection would not do: it lets every GET, and so every
// WebSocket, through.
func (g guard) checkBrowser(r *http.Request) error {
	if host := (&url.URL{Host: r.Host}).Hostname(); !g.anyHost && !IsLoopback(host) {
		return fault.New(fault.Forbidden, "a server with no key answers only as localhost, not as Host %.100q", r.Host)
	}
	site := r.Header.Get("Sec-Fetch-Site")
	origin := r.Header.Get("Origin")
	_, originHost, _ := strings.Cut(origin, "://")
	ownOrigin := origin == "" || strings.EqualFold(originHost, r.Host)
	if site == "same-origin" || site == "none" || site == "" && ownOrigin {
		return nil
	}
	return fault.New(fault.Forbidden, "a server with no key refuses cross-origin requests from other sites' pages")
}

// IsLoopback reports whether a host name or address can only mean this machine.
func IsLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
