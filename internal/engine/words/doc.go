// Package words recognises taught words by the coincidence of their events.
package words
