// Package limits holds the bounds that the service states in docs/limits.md.
package limits

// Requests.
const (
	NameBytes     = 128       // of a network's, a recogniser's or a word's name
	JSONBodyBytes = 256 << 20 // of a request that is one JSON document
)

// Networks and their codes.
const (
	Length        = 65_536      // positions in a pattern
	Codes         = 200_000_000 // in a network
	IDBytes       = 1_024
	MetadataBytes = 64 << 10 // of one code, as JSON
	CodeFileBytes = 16 << 30
	LineBytes     = 8 << 20 // of a line in a code file or an NDJSON stream
	PageSize      = 10_000  // codes in one page of a listing
)

// Recall.
const (
	BatchProbes = 10_000
	TopK        = 1_000
)
