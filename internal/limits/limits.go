// Package limits holds the bounds that the service states in docs/limits.md.
package limits

import "time"

// Requests.
const (
	NameBytes     = 128       // of a network's, a recogniser's or a word's name
	JSONBodyBytes = 256 << 20 // of a request that is one JSON document
	HeaderBytes   = 64 << 10
)

// Load, and slow clients.
const (
	RequestsInFlight     = 4_096
	QueuedPerCore        = 32 // big jobs of one size that wait their turn
	QueueWait            = 30 * time.Second
	HeaderWait           = 10 * time.Second
	Patience             = 30 * time.Second // with a client that neither sends nor takes anything
	UploadBytesPerSecond = 4 << 10          // the least, on average, once Patience is used up
	DiscardWait          = 10 * time.Second // for the rest of a body that has been refused
	DrainWait            = 25 * time.Second // for requests under way at shutdown
)

// MetricNames is how many networks, and how many recognisers, have series of their own.
const MetricNames = 200

// Networks and their codes.
const (
	Length        = 65_536      // positions in a pattern
	Codes         = 200_000_000 // in a network
	IDBytes       = 1_024
	MetadataBytes = 64 << 10 // of one code, as JSON
	CodeFileBytes = 16 << 30
	LineBytes     = 8 << 20   // of a line of NDJSON
	RowBytes      = 256 << 10 // of a row of a table
	PageSize      = 10_000    // codes in one page of a listing
	PageBytes     = 16 << 20  // after which a page ends early
)

// Recall.
const (
	BatchProbes = 10_000
	TopK        = 1_000
)
