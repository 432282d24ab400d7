package handlers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

const requestIDHeader = "X-Request-Id"

// request is one exchange with a client.
type request struct {
	*http.Request
	server   *Server
	id       string
	began    time.Time
	resource string // the network or the recogniser that the path names, if any
	query    url.Values
	reader   clientReader
	writer   clientWriter
	transfer transfer

	ctx    context.Context
	memory *ram.Hold

	answerReserved bool
	failureSent    bool     // a stream has told the client of its error
	cleanups       []func() // run when the response has been written
}

func (s *Server) newRequest(w http.ResponseWriter, raw *http.Request) *request {
	r := &request{Request: raw, server: s, id: raw.Header.Get(requestIDHeader), began: time.Now()}
	if !isValidRequestID(r.id) {
		r.id = uuid.NewString()
	}
	r.memory = s.memory.NewHold()
	r.ctx = ram.NewContext(raw.Context(), r.memory)
	r.transfer.turns = s.transfers
	r.writer = clientWriter{
		transfer:       &r.transfer,
		ResponseWriter: w,
		control:        *http.NewResponseController(w),
		patience:       s.patience,
	}
	r.reader = clientReader{body: raw.Body, transfer: &r.transfer, control: &r.writer.control, patience: s.patience}
	w.Header()[requestIDHeader] = []string{r.id}
	return r
}

// isValidRequestID reports whether a caller's id is fit for a header and the log.
func isValidRequestID(id string) bool {
	unprintable := func(c rune) bool { return c <= ' ' || c > '~' }
	return id != "" && len(id) <= limits.NameBytes && !strings.ContainsFunc(id, unprintable)
}

// Context returns the request's context, which carries its hold on memory.
func (r *request) Context() context.Context { return r.ctx }

// atEnd arranges for cleanup to run once the response has been written.
func (r *request) atEnd(cleanup func()) { r.cleanups = append(r.cleanups, cleanup) }

func (r *request) finish() {
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
	r.cleanups = nil
	r.writer.turn.end()
	r.memory.Release()
}

// withCause replaces a cancellation with its cause, such as the server's stopping.
func (r *request) withCause(err error) error {
	if errors.Is(err, context.Canceled) {
		return cmp.Or(context.Cause(r.Context()), err)
	}
	return err
}

// hungUp reports whether err only means that the client has gone.
func (r *request) hungUp(err error) bool {
	return r.writer.failed || r.Context().Err() != nil && errors.Is(err, context.Canceled)
}

// param returns a path parameter.
func (r *request) param(key string) string {
	value, _ := url.PathUnescape(chi.URLParam(r.Request, key)) // EscapedPath is always well formed
	return value
}

// name returns a path parameter that names a network, a recogniser or a word.
func (r *request) name(key string) (string, error) {
	name, err := cleanName(r.param(key))
	if err != nil {
		return "", fault.At(err, "%s", key)
	}
	return name, nil
}

// cleanName checks a name, and composes its accents so that it is the same
// name from every keyboard.
func cleanName(text string) (string, error) {
	name := norm.NFC.String(text)
	switch {
	case name == "" || len(name) > limits.NameBytes:
		return "", fault.Invalidf("must have 1 to %d bytes", limits.NameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.Invalidf("must be UTF-8 text without control characters")
	case name != strings.TrimSpace(name) || name == "." || name == "..":
		return "", fault.Invalidf("may not be . or .., nor start or end with a space")
	}
	return name, nil
}

func (r *request) parseQuery(allowed []string) (err error) {
	if r.URL.RawQuery == "" {
		return nil
	}
	r.query, err = url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return fault.Invalidf("the query is malformed: %v", err)
	}
	for _, key := range slices.Sorted(maps.Keys(r.query)) {
		switch known := slices.Contains(allowed, key); {
		case !known && len(allowed) == 0:
			return fault.Invalidf("unknown query parameter %.64q: this route takes none", key)
		case !known:
			return fault.Invalidf("unknown query parameter %.64q: this route takes %s",
				key, strings.Join(allowed, ", "))
		case len(r.query[key]) > 1:
			return fault.Invalidf("query parameter %s: is given twice", key)
		}
	}
	return nil
}

// queryInt returns a query parameter in [low, high], or absent if there is none.
func (r *request) queryInt(key string, absent, low, high int) (int, error) {
	if !r.query.Has(key) {
		return absent, nil
	}
	value, err := strconv.Atoi(r.query.Get(key))
	if err != nil || value < low || value > high {
		return 0, fault.Invalidf("query parameter %s: must be a whole number from %d to %d", key, low, high)
	}
	return value, nil
}

// queryFloat returns a query parameter that is a finite number, or nil if there is none.
func (r *request) queryFloat(key string) (*float64, error) {
	if !r.query.Has(key) {
		return nil, nil
	}
	value, err := strconv.ParseFloat(r.query.Get(key), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return nil, fault.Invalidf("query parameter %s: must be a number", key)
	}
	return &value, nil
}

// mediaType returns the body's type in lower case, without its parameters.
func (r *request) mediaType() string {
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// isNDJSON reports whether the body is declared to be one JSON value a line.
func (r *request) isNDJSON() bool {
	names := []string{mediaNDJSON, "application/ndjson", "application/jsonl", "application/x-jsonlines"}
	return slices.Contains(names, r.mediaType())
}

// accepts reports whether the client asks for a media type by name.
func (r *request) accepts(mediaType string) bool {
	return strings.Contains(strings.ToLower(strings.Join(r.Header.Values("Accept"), ",")), mediaType)
}
