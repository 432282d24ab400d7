package bank

import (
	"bytes"
	"encoding/binary"
	"sort"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// postings is a segment's metadata inverted. A term is a key's number followed
// by the text of a value.
type postings struct {
	keys      map[string]uint32
	terms     column       // in ascending order
	starts    []uint32     // of each term's positions, and the end of the last
	positions []uint32     // of the codes that have a rare term
	common    map[int]mask // the codes that have any other, by its rank in terms
}

type lazyPostings struct {
	once  sync.Once
	built *postings
}

func (l *lazyPostings) of(s *segment) *postings {
	l.once.Do(func() { l.built = newPostings(s) })
	return l.built
}

func newPostings(s *segment) *postings {
	p := &postings{keys: map[string]uint32{}, starts: []uint32{0}, common: map[int]mask{}}
	terms, owners := p.occurrences(s)
	order := sortTexts(len(owners), terms.text)
	for start, end := 0, 0; start < len(order); start = end {
		term := terms.text(int(order[start]))
		for ; end < len(order) && terms.text(int(order[end])) == term; end++ {
			order[end] = owners[order[end]]
		}
		p.add(term, order[start:end], s)
	}
	p.terms.trim()
	p.starts, p.positions = trim(p.starts), trim(p.positions)
	return p
}

// occurrences lists every term of every code, and whose each is.
func (p *postings) occurrences(s *segment) (terms column, owners []uint32) {
	var (
		position int
		key      uint32
		term     []byte
		object   bytes.Buffer
	)
	field := func(text []byte) {
		var known bool
		if key, known = p.keys[string(text)]; !known {
			key = uint32(len(p.keys))
			p.keys[string(text)] = key
		}
	}
	scalar := func(text []byte) {
		term = appendTerm(term[:0], key, text)
		put(&terms, len(owners), term)
		owners = append(owners, uint32(position))
	}
	w := walker{decoder: jsontext.NewDecoder(&object)}
	for ; position < len(s.metadata.ends); position++ {
		object = *bytes.NewBuffer(s.metadata.at(position))
		w.decoder.Reset(&object, unchecked)
		if w.decoder.PeekKind() == '{' {
			_ = w.object(field, scalar, func() {}) // it was checked when it was stored
		}
	}
	return terms, owners
}

var unchecked = jsontext.AllowDuplicateNames(true)

func appendTerm[Text string | []byte](dst []byte, key uint32, text Text) []byte {
	return append(binary.AppendUvarint(dst, uint64(key)), text...)
}

// add keeps the next term's codes in whichever form is smaller.
func (p *postings) add(term string, positions []uint32, s *segment) {
	const maskHeaderWords = 16
	rank := len(p.terms.ends)
	put(&p.terms, rank, term)
	if len(positions)/2 > s.count/64+maskHeaderWords {
		p.common[rank] = s.newMask()
		p.common[rank].addEach(positions)
	} else {
		p.positions = append(p.positions, positions...)
	}
	p.starts = append(p.starts, uint32(len(p.positions)))
}

// matching returns the positions of the codes that pass a filter with a key.
func (p *postings) matching(f Filter, s *segment) mask {
	var passed mask
	for key, texts := range f {
		having := s.newMask()
		number, known := p.keys[key]
		if !known {
			return having
		}
		for _, text := range texts {
			var buffer [64]byte
			p.collect(having, appendTerm(buffer[:0], number, text))
		}
		if passed != nil {
			having.intersect(passed)
		}
		passed = having
	}
	return passed
}

// collect adds the codes that have a term to dst.
func (p *postings) collect(dst mask, term []byte) {
	rank := sort.Search(len(p.terms.ends), func(i int) bool { return p.terms.text(i) >= string(term) })
	if p.terms.text(rank) != string(term) {
		return
	}
	if codes, ok := p.common[rank]; ok {
		dst.unite(codes)
	}
	dst.addEach(p.positions[p.starts[rank]:p.starts[rank+1]])
}
