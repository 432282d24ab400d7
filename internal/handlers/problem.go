package handlers

import (
	"errors"
	"net/http"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store"
)

// problem is an error as RFC 9457 writes it.
type problem struct {
	Type      string `json:"type"`
	Title     string `json:"title"`
	Status    int    `json:"status"`
	Detail    string `json:"detail"`
	RequestID string `json:"request_id"`

	NextFirstID int `json:"next_first_id,omitzero"`
}

var statuses = map[fault.Kind]int{
	fault.Internal:     http.StatusInternalServerError,
	fault.Invalid:      http.StatusBadRequest,
	fault.Unauthorised: http.StatusUnauthorized,
	fault.Forbidden:    http.StatusForbidden,
	fault.NotFound:     http.StatusNotFound,
	fault.WrongMethod:  http.StatusMethodNotAllowed,
	fault.Conflict:     http.StatusConflict,
	fault.TooLarge:     http.StatusRequestEntityTooLarge,
	fault.Unsupported:  http.StatusUnsupportedMediaType,
	fault.Timeout:      http.StatusRequestTimeout,
	fault.Overloaded:   http.StatusTooManyRequests,
	fault.Unavailable:  http.StatusServiceUnavailable,
	fault.NoSpace:      http.StatusInsufficientStorage,
}

func statusOf(err error) int { return statuses[fault.KindOf(err)] }

func (r *request) newProblem(err error) problem {
	status := statusOf(err)
	detail, public := fault.Message(err)
	if !public {
		detail = "the server failed; its log has the cause under request id " + r.id
	}
	p := problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail, RequestID: r.id}
	if taken, ok := errors.AsType[store.NumbersTakenError](err); ok {
		p.NextFirstID = taken.Next
	}
	return p
}

func (r *request) writeProblem(err error) {
	p := r.newProblem(err)
	header := r.writer.Header()
	header.Del("Content-Disposition")
	switch p.Status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	_ = writeJSON(r, p.Status, mediaProblem, &p) // the client has gone, and the first error is the one to log
}
