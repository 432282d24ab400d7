package memory

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/codebook"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// fewChannels is the widest gate whose labels are independent: no product of
// them is another, so the centre has no stable mixture at a low gain. Such
// labels double in length with each channel, so a wider gate takes its labels
// from a codebook.
const fewChannels = 8

// bitsPerChannel sets the load of a centre whose labels come from a codebook.
const bitsPerChannel = 4

var (
	// A mixture of independent labels is unstable below a gain of about 2.2.
	independentGains = gains{start: 4, final: 1.5}
	usualLabels      = independentLabels(defaultGate)
)

func labelLength(channels int) int {
	if channels <= fewChannels {
		return 1 << max(channels, defaultGate)
	}
	return codebook.LengthFrom(max(1<<fewChannels, bitsPerChannel*channels))
}

// labelsFor returns orthogonal labels for so many channels, and gains that suit them.
func labelsFor(ctx context.Context, cache *Cache, channels int) (filters, gains, error) {
	switch {
	case channels <= defaultGate:
		return usualLabels, independentGains, nil
	case channels <= fewChannels:
		// Longer labels have more rounding, in which a hard start would lose a near tie.
		return independentLabels(channels), gains{start: orthogonalGains.start, final: independentGains.final}, nil
	}
	length := labelLength(channels)
	bytes := 16 * channels * pattern.Words(length) // with the transpose
	set, err := cached(ctx, cache, cacheKey{labels: channels}, bytes, func() (*codeSet, error) {
		rows, err := codebook.New(ctx, length, channels)
		labels := newBitFilters(channels, length)
		for i, row := range rows {
			labels.set(i, row)
		}
		return &codeSet{filters: labels}, err
	})
	if err != nil {
		return nil, gains{}, err
	}
	return set.filters, orthogonalGains, nil
}

// independentLabels makes label i bit i of the position's number.
func independentLabels(count int) *bitFilters {
	labels := newBitFilters(count, 1<<count)
	for i := range count {
		label := pattern.NewBits(labels.length)
		for t := range labels.length {
			if t>>i&1 != 0 {
				label.Set(t)
			}
		}
		labels.set(i, label)
	}
	return labels
}
