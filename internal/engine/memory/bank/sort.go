package bank

import (
	"encoding/binary"
	"slices"

	"github.com/engram/engram/internal/engine/memory/flat"
)

// sortTexts returns the numbers below n in the order of their texts, equal
// texts in the order of their numbers. It is a radix sort that looks at each
// text once for every four bytes that matter, and so stays in the cache.
func sortTexts(n int, text func(int) string) []uint32 {
	keys := make([]uint64, n) // four bytes of a text, then its number
	for i := range keys {
		keys[i] = uint64(i)
	}
	sortFrom(0, keys, make([]uint64, n), text)
	order := make([]uint32, n)
	for i, key := range keys {
		order[i] = uint32(key)
	}
	return order
}

// sortFrom sorts keys whose texts, padded with zeros, agree before depth.
func sortFrom(depth int, keys, spare []uint64, text func(int) string) {
	longest := 0
	for i, key := range keys {
		s := text(int(uint32(key)))
		longest = max(longest, len(s))
		keys[i] = uint64(fourBytes(s, depth))<<32 | uint64(uint32(key))
	}
	if longest <= depth { // they differ at most in how many zeros they end with
		for i, key := range keys {
			keys[i] |= uint64(len(text(int(key)))) << 32
		}
		slices.Sort(keys)
		return
	}
	sortKeys(keys, spare, 56)
	for start, end := 0, 0; start < len(keys); start = end {
		for end++; end < len(keys) && keys[end]>>32 == keys[start]>>32; {
			end++
		}
		if end-start > 1 {
			sortFrom(depth+4, keys[start:end], spare, text)
		}
	}
}

func fourBytes(s string, from int) uint32 {
	if from+4 <= len(s) {
		return binary.BigEndian.Uint32([]byte(s[from : from+4]))
	}
	var padded uint32
	for i := from; i < len(s); i++ {
		padded |= uint32(s[i]) << (24 - 8*(i-from))
	}
	return padded
}

// sortKeys sorts keys that agree above the byte at shift, and whose lower
// halves ascend already.
func sortKeys(keys, spare []uint64, shift uint) {
	const fewKeys = 48
	if shift < 32 || slices.IsSorted(keys) {
		return
	}
	if len(keys) <= fewKeys {
		slices.Sort(keys)
		return
	}
	var next [256]uint32
	for _, key := range keys {
		next[byte(key>>shift)]++
	}
	flat.StartsFromCounts(next[:], 0)
	for _, key := range keys {
		spare[next[byte(key>>shift)]] = key
		next[byte(key>>shift)]++
	}
	copy(keys, spare)
	start := uint32(0)
	for _, end := range &next {
		if end-start > 1 {
			sortKeys(keys[start:end], spare, shift-8)
		}
		start = end
	}
}
