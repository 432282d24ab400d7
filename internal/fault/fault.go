// Package fault classifies the errors that a caller of the service may see.
//
// Any layer can say what went wrong and whose doing it was without knowing
// about HTTP. An error that is not a fault is internal: it is logged, and the
// caller learns nothing of it.
package fault

import (
	"errors"
	"fmt"
)

// Kind says what a caller can do about an error.
type Kind int

// The kinds of fault.
const (
	Internal     Kind = iota // a defect or an unexpected failure
	Invalid                  // the input is malformed or makes no sense
	Unauthorised             // the key is missing or wrong
	Forbidden                // the caller may not do this
	NotFound                 // the named thing does not exist
	WrongMethod              // the thing exists, but this cannot be done to it
	Conflict                 // the request contradicts what is stored
	TooLarge                 // the input is past a stated limit
	Unsupported              // the input is in a format that is not read
	Timeout                  // the caller went silent
	Overloaded               // too much work is waiting; try again
	Unavailable              // the store is away or the server is stopping; try again
	NoSpace                  // the memory budget or the disk is used up
)

// Error keeps the caller's message apart from the cause, which is only logged.
type Error struct {
	Kind    Kind
	Message string
	Cause   error
}

// New returns a fault whose formatted message is shown to the caller.
func New(kind Kind, format string, args ...any) error {
	return Wrap(nil, kind, format, args...)
}

// Invalidf is short for New with the commonest kind.
func Invalidf(format string, args ...any) error {
	return New(Invalid, format, args...)
}

// Wrap is New with a cause.
func Wrap(cause error, kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...), Cause: cause}
}

// At puts a place, such as a field or a line, in front of a fault's message.
// Other errors, and nil, pass unchanged.
func At(err error, format string, args ...any) error {
	f, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	return Wrap(f.Cause, f.Kind, "%s: %s", fmt.Sprintf(format, args...), f.Message)
}

// KindOf returns the kind of the first fault in err's chain, or Internal.
func KindOf(err error) Kind {
	if f, ok := errors.AsType[*Error](err); ok {
		return f.Kind
	}
	return Internal
}

// Message returns what the caller may be told of err, unless it is internal.
func Message(err error) (message string, public bool) {
	f, ok := errors.AsType[*Error](err)
	if !ok || f.Kind == Internal {
		return "", false
	}
	return f.Message, true
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return e.Message + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }
