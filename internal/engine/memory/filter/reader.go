package filter

import "github.com/go-json-experiment/json/jsontext"

// Reader finds what metadata has under a key. The zero value is ready, for one
// goroutine. Whatever it passes to a visit lasts until that returns.
type Reader struct {
	scanner
	name   []byte
	term   []byte
	number []byte
}

// Values visits each scalar under a key, or in an array there, and reports
// whether the key is present. A dot in the key may be part of a name, or lead
// into an object or an array of objects.
func (r *Reader) Values(metadata []byte, key string, visit func(scalar jsontext.Value)) (present bool) {
	r.rest = metadata
	return r.inObject(key, visit)
}

// inObject reads the next value, and looks for a key in it if it is an object.
func (r *Reader) inObject(key string, visit func(jsontext.Value)) (present bool) {
	if !r.enter('{') {
		r.read()
		return false
	}
	for r.more() {
		r.name = spell(r.name[:0], r.read())
		rest := key[min(len(key), len(r.name)):]
		begins := key[:len(key)-len(rest)] == string(r.name)
		switch {
		case begins && rest == "":
			present = true
			r.each(func() { r.scalar(visit) })
		case begins && rest[0] == '.':
			r.each(func() { present = r.inObject(rest[1:], visit) || present })
		default:
			r.read()
		}
	}
	return present
}

// each calls read for the next value, or for each element if it is an array.
func (r *Reader) each(read func()) {
	if !r.enter('[') {
		read()
		return
	}
	for r.more() {
		read()
	}
}

func (r *Reader) scalar(visit func(jsontext.Value)) {
	value := r.read()
	if len(value) > 0 && value.Kind() != '{' && value.Kind() != '[' {
		visit(value)
	}
}

// Terms visits each term under a key, and returns how many scalars they came from.
func (r *Reader) Terms(metadata []byte, key string, visit func(term []byte)) (scalars int) {
	present := r.Values(metadata, key, func(scalar jsontext.Value) {
		scalars++
		r.term = append(r.term[:0], byte(literal))
		r.term = spell(r.term, scalar)
		text := r.term[1:]
		switch scalar.Kind() {
		case '0':
			r.visitNumber(numeric, text, visit)
		case '"':
			r.term[0] = byte(textual)
			visit(r.term)
			if c := classOfText(text); c != textual {
				r.visitNumber(c, text, visit)
			} else if p, ok := parsePeriod(text); ok {
				r.number = appendInstant(append(r.number[:0], byte(instant)), p.start)
				visit(r.number)
			}
		default:
			visit(r.term)
		}
	})
	if present {
		r.term = append(r.term[:0], byte(presence))
		visit(r.term)
	}
	return scalars
}

func (r *Reader) visitNumber(c class, text []byte, visit func(term []byte)) {
	r.number = append(r.number[:0], byte(c))
	r.number = appendNumber(r.number, text)
	visit(r.number)
}

// AppendIdentity appends bytes that are the same for scalars that spell the
// same, and for numbers that are equal.
func AppendIdentity(dst []byte, scalar jsontext.Value) []byte {
	if scalar.Kind() == '0' {
		return appendNumber(append(dst, byte(numeric)), scalar)
	}
	return spell(append(dst, byte(textual)), scalar)
}
