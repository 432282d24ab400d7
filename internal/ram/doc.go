// Package ram keeps the process within its memory limit, with one account.
//
// The account counts what is stored, and what each request, stream and cache
// holds. Whatever grows with a request reserves its bytes before it allocates
// them, or works in constant memory. A request never waits for memory: it is
// granted, or refused with a fault that tells the caller whether to try again.
//
// A request's [Hold] travels in its context and is released when the response
// has been written, so most code needs only [Reserve]. A context with no hold
// grants everything, as suits tests and the replay of the log.
package ram
